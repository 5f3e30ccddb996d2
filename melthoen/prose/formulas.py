"""A formula as a phrase, and a condition as a clause."""

from collections.abc import Container, Iterable, Sequence

from melthoen.core.api import Record, Type, listed, marked, tr
from melthoen.core.api.packs import ENGINE
from melthoen.core.api.reading import ROUTE_VALUES, Node, Reading, unquote
from melthoen.prose import built_ins
from melthoen.prose.marks import linked
from melthoen.prose.predicates import is_mark, is_noun, is_verb, predicate

_SIGNS = {"plus": "+", "minus": "−", "times": "×", "over": "÷"}
_CONDITIONS = {"or", "and", "not", "is", "is_not", "in", "not_in", "has", "has_no", "exists"}
_CONDITIONS |= {"compare"}
_LOOSE = {*_SIGNS, *_CONDITIONS, "conditional", "where", "sorted", "otherwise", "each"}
"""These take brackets inside another phrase."""
_COMPARISONS = {
    "<": marked("{a} is less than {b}"),
    "<=": marked("{a} is at most {b}"),
    ">": marked("{a} is more than {b}"),
    ">=": marked("{a} is at least {b}"),
}
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_WORDS = {
    "yes": marked("yes"),
    "no": marked("no"),
    "nothing": marked("nothing"),
    "never": marked("infinite"),
}


def the(noun: str) -> str:
    return tr("the {noun}", noun=noun)


def quoted(words: str) -> str:
    return tr("“{words}”", words=words)


def _placed(arguments: Iterable[Node]) -> int:
    return sum(node.kind != "named" for node in arguments)


class Formulas:
    """Words the formulas of one declaration or, given its `record`, of one field of code."""

    def __init__(self, reading: Reading, record: Record | None = None) -> None:
        self.reading, self.content, self.word = reading, reading.content, reading.word
        self.record = record
        self.uses: dict[str, None] = {}
        """All that has been named, as in "value-defence" or "field-terrain-cost"."""
        self._it = ""

    def link(self, kind: str, name: str, text: str = "") -> str:
        return linked(text or self.word(name), self.use(kind, name))

    def use(self, *path: str) -> str:
        self.uses[target := "-".join(path)] = None
        return target

    def kind_of(self, name: Node) -> str:
        use = self.reading.use(name) if name.kind == "NAME" else None
        return use.kind if use else ""

    def is_engines(self, kind: str, name: str) -> bool:
        found = self.reading.rules.declarations.get(kind, {}).get(name)
        return found is not None and found.original.pack.id == ENGINE

    def is_many(self, node: Node) -> bool:
        return self.reading.type(node).name in ("list", "area")

    def is_flag(self, node: Node) -> bool:
        return node.kind in _CONDITIONS or self.reading.type(node).name == "flag"

    def local(self, name: str, type: Type) -> str:
        words = self.word(name)
        is_figure = type.name in ("number", "flag", "text") or not is_noun(name)
        return linked(words) if is_figure else the(words)

    def figure(self, value: object, type: Type) -> str:
        return self.reading.text(value, type)

    def part(self, node: Node) -> str:
        """As it stands inside another phrase."""
        return f"({self.phrase(node)})" if self._is_loose(node) else self.phrase(node)

    def _is_loose(self, node: Node) -> bool:
        if node.kind == "call" and self.kind_of(node[0]) == "function":
            return any(map(self._is_loose, node[1]))
        return node.kind in _LOOSE

    def phrase(self, node: Node) -> str:
        kind = node.kind
        if kind in _WORDS:
            return tr(_WORDS[kind])
        if self.is_flag(node) and kind != "conditional":
            return tr("whether {condition}", condition=self.clause(node))
        if kind in _SIGNS:
            return self._arithmetic(node)
        if plural := self._plural(node):
            return the(plural)
        form = getattr(self, f"_{kind.lower()}", None)
        return str(form(node)) if form else node.phrase

    def _plural(self, node: Node) -> str:
        """A list without its article, if it can be said so."""
        if not self.is_many(node):
            return ""
        if node.kind == "NAME" and node.text != "it":
            kind = self.kind_of(node)
            if kind == "function" and node.text in built_ins.PLURALS:
                return tr(built_ins.PLURALS[node.text])
            if kind == "kind":
                return self.link("kind", node.text)
            return self.word(node.text) if kind == "local" and node.text.endswith("s") else ""
        if node.kind == "where" and (things := self._plural(node[0])):
            return self._narrowed(things, node)
        if node.kind == "with" and (things := self._plural(node[0])):
            return tr("{things} with {what}", things=things, what=self.word(node[1].text))
        if node.kind == "field":
            template = built_ins.MEMBERS.get((self.reading.type(node[0]).name, node[1].text))
            return tr(template, a=self.part(node[0])) if template else ""
        if node.kind == "call" and self.kind_of(node[0]) == "function":
            template = built_ins.HEXES.get((node[0].text, _placed(node[1])))
            if node[0].text == "area" and node[1][0].kind == "each":
                return tr("hexes of {a}", a=self.phrase(node[1][0]))
            return self.filled(template, node[1].parts) if template else ""
        if node.kind == "call" and self._is_plain_engine_call(node, built_ins.ENGINE_VALUES):
            self.use("value", node[0].text)
            if node[0].text == "enemy_hexes" and node[1][0].phrase == "my side":
                return tr("enemy-held hexes")
            return self.filled(built_ins.ENGINE_VALUES[node[0].text], node[1].parts)
        return ""

    def _is_plain_engine_call(self, node: Node, known: Container[str]) -> bool:
        is_plain = not any(argument.kind == "named" for argument in node[1])
        return node[0].text in known and is_plain and self.is_engines("value", node[0].text)

    def filled(self, template: str, arguments: Sequence[Node]) -> str:
        named = [self._named(node) for node in arguments if node.kind == "named"]
        text = tr(template, **dict(zip("abc", map(self.part, arguments), strict=False)))
        return text + f" ({'; '.join(named)})" * bool(named)

    def _named(self, node: Node) -> str:
        id = node[0].text
        name = tr(built_ins.OPTIONS[id]) if id in built_ins.OPTIONS else self.word(id)
        return f"{name}: {self.phrase(node[1])}"

    def _name(self, node: Node) -> str:
        name, kind = node.text, self.kind_of(node)
        if kind == "local":
            return self._it if name == "it" else self.local(name, self.reading.type(node))
        if kind == "constant":
            constant = self.content.constants[name]
            if constant.type.name in ("table", "per"):
                return the(self.link(kind, name))
            return f"{self.figure(constant.value, constant.type)} ({self.link(kind, name)})"
        if kind == "table":
            title = self.link(kind, name, self.content.tables[name].name)
            return (
                tr("the table “{title}”", title=title)
                if self.content.tables[name].name
                else the(title)
            )
        if kind in ("value", "procedure"):
            return self._called(node, [])
        if kind == "function" and name in built_ins.NAMES:
            return tr(built_ins.NAMES[name])
        if kind in ("game variable", "region"):
            return the(self.word(name)) if is_noun(name) else quoted(self.word(name))
        if record := self.content.records.get(kind, {}).get(name):
            return record.name
        return name if kind == "piece" or name.isupper() else self.word(name)

    def _text(self, node: Node) -> str:
        return quoted(unquote(node)) if self.reading.type(node).name == "text" else unquote(node)

    def _owned(self, node: Node) -> str:
        return tr(built_ins.NAMES[node.phrase])

    def _negative(self, node: Node) -> str:
        return f"−{self.part(node[0])}"

    def _arithmetic(self, node: Node) -> str:
        left, right = node
        is_sum = node.kind in ("plus", "minus")
        if self.is_many(node):
            a, b = (self.part(side) for side in node)
            return (
                tr("{a} together with {b}", a=a, b=b)
                if node.kind == "plus"
                else tr("{a} without {b}", a=a, b=b)
            )
        bare = _SIGNS if is_sum else ("times", "over")
        a = self.phrase(left) if left.kind in bare else self.part(left)
        b = self.phrase(right) if is_sum and right.kind in ("times", "over") else self.part(right)
        return f"{a} {_SIGNS[node.kind]} {b}"

    def _conditional(self, node: Node) -> str:
        other = self.phrase(node[2]) if node[2].kind == "conditional" else self.part(node[2])
        gaps = {"a": self.part(node[1]), "condition": self.clause(node[0]), "b": other}
        return tr("{a} if {condition}, and otherwise {b}", **gaps)

    def _otherwise(self, node: Node) -> str:
        return tr("{a} or, failing that, {b}", a=self.part(node[0]), b=self.part(node[1]))

    def _about_each(self, things: Node) -> str:
        """Have `it` stand for an item of a list, and give what it stood for before."""
        item = self.reading.type(things).item or Type("hex")
        kind = self.content.kinds.get({"unit": "units", "side": "sides"}.get(item.name, item.of))
        noun = self.word(kind.singular if kind else (item.of or item.name).lower())
        before, self._it = self._it, tr("that {noun}", noun=noun)
        return before

    def _narrowed(self, things: str, where: Node) -> str:
        before = self._about_each(where[0])
        condition, self._it = self.clause(where[1]), before
        return tr("{things} where {condition}", things=things, condition=condition)

    def _where(self, node: Node) -> str:
        return self._narrowed(self.part(node[0]), node)

    def _with(self, node: Node) -> str:
        return tr("{things} with {what}", things=self.part(node[0]), what=self.word(node[1].text))

    def _sorted(self, node: Node) -> str:
        text, before = self.part(node[0]), self._about_each(node[0])
        for at, key in enumerate(node.parts[1:]):
            way = tr("highest first") if key.kind == "highest" else tr("lowest first")
            gaps = {"things": text, "key": self.phrase(key[0]), "way": way}
            if at:
                text = tr("{things}, and then of {key}, {way}", **gaps)
            else:
                text = tr("{things} in order of {key}, {way}", **gaps)
        self._it = before
        return text

    def _each(self, node: Node) -> str:
        gaps = {"name": self.word(node[1].text), "things": self.phrase(node[2])}
        return tr("{what} for each {name} among {things}", what=self.part(node[0]), **gaps)

    def _list(self, node: Node) -> str:
        items = [self.part(item) for item in node if item]
        return listed(items, count=None) if 0 < len(items) < 10 else ", ".join(items) or tr("none")

    def _all(self, node: Node) -> str:
        return tr("all the kinds of {noun}", noun=self.link("kind", node[0].text))

    def _roll(self, node: Node) -> str:
        return tr("a roll of {die}", die=self.die(node[0]))

    def _rolls(self, node: Node) -> str:
        return tr("{count} rolls of {die}", count=self.part(node[1]), die=self.die(node[0]))

    def die(self, name: Node) -> str:
        return self.link("kind", "dice", self.content.records["dice"][name.text].name)

    def _draw(self, node: Node) -> str:
        return tr("one drawn at random from {things}", things=self.part(node[0]))

    def _pick(self, node: Node) -> str:
        return tr("one picked at random among {things}", things=self.part(node[0]))

    def _member(self, name: Node) -> tuple[str, str]:
        """The words for what follows a dot, and what they link to."""
        kind, id = self.kind_of(name), name.text
        if found := self.reading.field(name):
            target = self.use("field", found[0].section, id)
            if found[1].type.name == "code":
                return self.word(id), target
        words = tr(built_ins.PARTS[id]) if id in built_ins.PARTS else self.word(id)
        return words, self.use(kind, id) if kind == "value" else ""

    def _field(self, node: Node) -> str:
        owner, name = node
        if self.kind_of(name) in self.content.records:  # as in terrain.clear
            return self._name(name)
        words, target = self._member(name)
        if (found := self.reading.field(name)) and self._is_own_record(owner):
            assert self.record
            return f"{self.figure(self.record[name.text], found[1].type)} ({words})"
        gaps = {"what": linked(words, target) if target else words, "owner": self.part(owner)}
        if self.is_many(owner):
            return tr("the {what} of each of {owner}", **gaps)
        if self.reading.type(owner).name == "per":
            return tr("{a} for {b}", a=gaps["owner"], b=words)
        if owner.kind in ("NAME", "OWNED") and self.kind_of(owner) != "value":
            return tr("{owner}'s {what}", **gaps)
        return tr("the {what} of {owner}", **gaps)

    def _is_own_record(self, node: Node) -> bool:
        own = self.record and self.content.kinds[self.record.section].singular
        return node.text == own and self.kind_of(node) == "local"

    def _lookup(self, node: Node) -> str:
        gaps = {"a": self.part(node[0]), "b": self.part(node[1])}
        if node[2]:
            return tr("the entry of {a} (row: {b}; column: {c})", c=self.part(node[2]), **gaps)
        if self.is_many(node[0]):
            return tr("item {b} of {a}", **gaps)
        if self.reading.type(node[0]).name == "per":
            return tr("{a} for {b}", **gaps)
        return tr("the entry of {a} for {b}", **gaps)

    def _call(self, node: Node) -> str:
        name, given = node[0], [argument for argument in node[1] if argument]
        if name.kind == "field":
            return self._field(name)
        if self.kind_of(name) != "function":
            return self._called(name, given)
        function, first = name.text, given[0] if given else node
        if function == "routes":
            self.uses |= {f"value-{value}": None for value in (*ROUTE_VALUES, "has_room")}
        if function == "count":
            things = self._plural(first)
            if things:
                return tr("the number of {things}", things=things)
            if self.reading.type(first).name == "area":
                return tr("the number of hexes in {things}", things=self.phrase(first))
            return tr("the number of items in {things}", things=self.phrase(first))
        if function == "sum" and first.kind == "field" and self.is_many(first[0]):
            gaps = {"what": self._member(first[1])[0], "owner": self.part(first[0])}
            return tr("the total {what} of {owner}", **gaps)
        if (function, len(given)) == ("max", 2) and given[1].phrase.startswith("min("):
            inner = given[1][1].parts if given[1].kind == "call" else ()
            if len(inner) == 2 and first.kind == inner[0].kind == "NUMBER":
                gaps = {"a": self.phrase(inner[1]), "b": first.text, "c": inner[0].text}
                return tr("{a}, kept between {b} and {c}", **gaps)
        if function in ("min", "max") and len(given) > 2:
            return tr(built_ins.FUNCTIONS[function, 1], a=listed(map(self.part, given)))
        if template := built_ins.FUNCTIONS.get((function, _placed(given))):
            if len(given) == 1 and template.endswith("{a}") and first.kind not in _SIGNS:
                return tr(template, a=self.phrase(first))
            return self.filled(template, given)
        return self._of(self.word(function), listed(map(self.part, given)))

    def _of(self, what: str, owner: str) -> str:
        return tr("the {what} of {owner}", what=what, owner=owner) if owner else the(what)

    def arguments(self, name: Node, given: Sequence[Node]) -> dict[str, Node]:
        """By parameter. A bundle that is merely passed on, such as a fight, is understood."""
        names = [one.name for one in self.reading.parameters(self.kind_of(name), name.text)]
        found = {}
        for at, node in enumerate(given):
            key, value = (node[0].text, node[1]) if node.kind == "named" else ("", node)
            if not (value.kind == "NAME" and self.reading.type(value).name == "bundle"):
                found[key or (names[at] if at < len(names) else "")] = value
        return found

    def details(self, arguments: dict[str, Node]) -> str:
        """Those that do not go by their parameter's own name, in brackets."""
        told = [
            f"{self.word(key)}: {self.phrase(node)}" if key else self.phrase(node)
            for key, node in arguments.items()
            if node.text != key
        ]
        return f" ({'; '.join(told)})" if told else ""

    def _called(self, name: Node, given: Sequence[Node]) -> str:
        kind, arguments = self.kind_of(name), self.arguments(name, given)
        if kind == "procedure":
            what = self.link(kind, name.text) + self.details(arguments)
            return tr("the outcome of {procedure}", procedure=what)
        if kind != "value":
            return the(self.word(name.text.lower())) + self.details(arguments)
        owner = self.part(arguments.pop(next(iter(arguments)))) if arguments else ""
        words = self.word(
            name.text.removesuffix("_of")
            if owner and self.word(name.text).endswith(" of")
            else name.text
        )
        return self._of(self.link(kind, name.text, words), owner) + self.details(arguments)

    def clause(self, node: Node, holds: bool = True) -> str:
        """That a condition holds, or that it does not."""
        kind = node.kind
        if kind == "not":
            return self.clause(node[0], not holds)
        if kind in ("and", "or"):
            a, b = (self._joined(part, holds, (kind == "and") == holds) for part in node)
            if (kind == "and") == holds:
                return tr("{a}, and {b}", a=a, b=b)
            return tr("{a}, or {b}", a=a, b=b)
        if kind in ("is_not", "not_in", "has_no"):
            kind, holds = {"is_not": "is", "not_in": "in", "has_no": "has"}[kind], not holds
        if kind == "compare":
            sign = node[1].text if holds else _OPPOSITES[node[1].text]
            return tr(_COMPARISONS[sign], a=self._operand(node[0]), b=self._operand(node[2]))
        if kind == "is":
            return self._is(node[0], node[1], holds)
        if kind == "in":
            return self._among(node[0], node[1], holds)
        if kind == "has":
            gaps = {"a": self.part(node[0]), "what": self._member(node[1])[0]}
            if not holds:
                return tr("{a} has no {what}", **gaps)
            is_vowel = node[1].text[0] in "aeio"
            return tr("{a} has an {what}", **gaps) if is_vowel else tr("{a} has a {what}", **gaps)
        if kind == "exists":
            return self._exists_or_not(node[0], holds)
        return self._test(node, holds)

    def _exists_or_not(self, node: Node, holds: bool) -> str:
        a = self.part(node)
        return tr("{a} exists", a=a) if holds else tr("{a} does not exist", a=a)

    def _operand(self, node: Node) -> str:
        is_plain = node.kind in _SIGNS and not self.is_many(node)
        return self.phrase(node) if is_plain else self.part(node)

    def _joined(self, node: Node, holds: bool, by_and: bool) -> str:
        """One side of an `and` or an `or`, in brackets unless it can be read in only one way."""
        while node.kind == "not":
            node, holds = node[0], not holds
        if node.kind in ("and", "or"):
            is_clear = ((node.kind == "and") == holds) == by_and
        else:
            is_clear = not (node.kind == "call" and self._is_loose(node))
            is_clear &= not (node.kind in ("is", "is_not") and node[0].kind == "where")
        return self.clause(node, holds) if is_clear else f"({self.clause(node, holds)})"

    def _is(self, left: Node, right: Node, holds: bool) -> str:
        use = self.reading.use(right) if right.kind == "NAME" else None
        if right.text == "empty" and self.is_many(left):
            return self._any(left, not holds)
        if right.kind == "nothing":
            return self._exists_or_not(left, not holds)
        if use and use.kind != "local" and not self.is_flag(left) and self._is_quality(right):
            words, target = self._member(right)
            return predicate(self.part(left), right.text, words, target, holds, follows_is=True)
        gaps = {"a": self._operand(left), "b": self._operand(right)}
        return tr("{a} is {b}", **gaps) if holds else tr("{a} is not {b}", **gaps)

    def _is_quality(self, name: Node) -> bool:
        is_value = self.kind_of(name) == "value"
        return (
            self.reading.result(name.text) if is_value else self.reading.type(name)
        ).name == "flag"

    def _among(self, item: Node, things: Node, holds: bool) -> str:
        if things.kind == "list" and 0 < len(things.parts) < 10 and things[0]:
            gaps = {"a": self._operand(item), "b": listed(map(self.part, things), either=True)}
            return tr("{a} is {b}", **gaps) if holds else tr("{a} is not {b}", **gaps)
        if things.kind == "call" and things[0].text == "neighbours" and self._plural(things):
            gaps = {"a": self._operand(item), "b": self.part(things[1][0])}
            return (
                tr("{a} is next to {b}", **gaps) if holds else tr("{a} is not next to {b}", **gaps)
            )
        gaps = {"a": self._operand(item), "b": self.part(things)}
        if self.reading.type(things).name == "list":
            return tr("{a} is among {b}", **gaps) if holds else tr("{a} is not among {b}", **gaps)
        return tr("{a} is in {b}", **gaps) if holds else tr("{a} is not in {b}", **gaps)

    def _any(self, things: Node, holds: bool) -> str:
        if plural := self._plural(things):
            if holds:
                return tr("there are any {things}", things=plural)
            return tr("there are no {things}", things=plural)
        if holds:
            return tr("there is at least one among {things}", things=self.phrase(things))
        return tr("there is none among {things}", things=self.phrase(things))

    def _quantified(self, every: bool, things: Node, holds: bool) -> str:
        """`all` or `any`. Where one fails, the other holds of the opposite."""
        item = self.reading.type(things).item
        are_flags = self.is_flag(things[0]) if things.kind == "each" else item == Type("flag")
        if not (every or are_flags):
            return self._any(things, holds)
        if things.kind == "each":
            name, among = self.word(things[1].text), self.part(things[2])
            condition = self.clause(things[0], holds)
        elif things.kind == "field" and self.is_many(things[0]):
            name, among = tr("member"), self.part(things[0])
            subject = tr("that {noun}", noun=name)
            condition = predicate(subject, things[1].text, *self._member(things[1]), holds)
        else:
            name, among = tr("member"), self.part(things)
            answer = tr("yes") if holds else tr("no")
            condition = tr("{a} is {b}", a=tr("that {noun}", noun=name), b=answer)
        gaps = {"name": name, "things": among, "condition": condition}
        if every == holds:
            return tr("for every {name} among {things}, {condition}", **gaps)
        return tr("for some {name} among {things}, {condition}", **gaps)

    def _test(self, node: Node, holds: bool) -> str:
        """A yes-or-no name, field or call."""
        name, given = node, []
        if node.kind == "call":
            name, given = node[0], [argument for argument in node[1] if argument]
        if name.kind == "field":
            owner, member = name
            words, target = self._member(member)
            if node.kind == "call":
                what = quoted(linked(words, target))
                return self._holds(tr("{owner}'s {what}", owner=self.part(owner), what=what), holds)
            if self.is_mark(name):
                gaps = {"a": self.part(owner), "mark": words}
                if holds:
                    return tr("{a} is marked “{mark}”", **gaps)
                return tr("{a} is not marked “{mark}”", **gaps)
            return predicate(self.part(owner), member.text, words, target, holds)
        kind, id = self.kind_of(name), name.text
        if kind == "function" and id in ("any", "all"):
            return self._quantified(id == "all", given[0], holds)
        if kind == "function" and (pair := built_ins.TESTS.get((id, _placed(given)))):
            return self.filled(pair[not holds], given)
        if node.kind == "call" and self._is_plain_engine_call(node, built_ins.ENGINE_TESTS):
            self.use("value", id)
            return self.filled(built_ins.ENGINE_TESTS[id][not holds], given)
        if kind in ("value", "procedure", "function") and given:
            return self._asked(name, given, holds)
        if name.kind == "NAME":
            is_linked = kind in ("value", "constant", "procedure")
            return self._holds(quoted(self.link(kind, id) if is_linked else self.word(id)), holds)
        if node.kind == "conditional":
            a, b = (self.clause(part, holds) for part in node.parts[1:])
            return tr(
                "{a} if {condition}, and otherwise {b}", a=a, b=b, condition=self.clause(node[0])
            )
        if node.kind == "otherwise":
            a, b = (self.clause(part, holds) for part in node)
            return tr("{a} or, failing that, {b}", a=a, b=b)
        if node.kind in ("yes", "no"):
            return tr("always") if (node.kind == "yes") == holds else tr("never")
        form = getattr(self, f"_{node.kind}", None)
        return self._holds(form(node) if form else node.phrase, holds)

    def is_mark(self, node: Node) -> bool:
        is_variable = node.kind == "field" and self.kind_of(node[1]).endswith(" variable")
        return is_variable and is_mark(node[1].text)

    def _holds(self, what: str, holds: bool) -> str:
        return tr("{a} holds", a=what) if holds else tr("{a} does not hold", a=what)

    def _asked(self, name: Node, given: Sequence[Node], holds: bool) -> str:
        kind, id = self.kind_of(name), name.text
        arguments = {"": given[0]} if kind == "function" else self.arguments(name, given)
        if kind == "procedure" and not is_verb(id):
            answer = tr("yes") if holds else tr("no")
            return tr("{a} is {b}", a=self._called(name, given), b=answer)
        subject = self.part(arguments.pop(next(iter(arguments))) if arguments else given[0])
        if kind == "function":
            arguments = {"": given[1]} if len(given) == 2 else {}
        said = predicate(subject, id, self.word(id), self.use(kind, id), holds)
        if len(arguments) == 1 and is_verb(id) and "_" not in id:
            return tr("{clause} {object}", clause=said, object=self.part(*arguments.values()))
        return said + self.details(arguments)
