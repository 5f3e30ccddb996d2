"""Statements and the lines of rules, as numbered steps."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from melthoen.core.api import listed, marked, tr, trn
from melthoen.core.api.catalogue import Clause, Declaration
from melthoen.core.api.reading import END, Node
from melthoen.prose import built_ins
from melthoen.prose.formulas import Formulas, quoted, the
from melthoen.prose.marks import capital, plain, uncapitalised

_MODIFIERS = {
    "set": marked("Make it {amount}"),
    "multiply": marked("Multiply by {amount}"),
    "divide": marked("Divide by {amount}"),
    "add": marked("Add {amount}"),
    "subtract": marked("Take away {amount}"),
    "at_least": marked("Keep it at least {amount}"),
    "at_most": marked("Keep it at most {amount}"),
}
_MOMENTS = {
    "on": marked("On {what}"),
    "on_start": marked("At the start of {what}"),
    "on_end": marked("At the end of {what}"),
    "on_pass": marked("When {what} is declined or cannot be used"),
    "on_change": marked("When {what} changes"),
    "before": marked("Before {what}"),
    "after": marked("After {what}"),
}


@dataclass(frozen=True)
class Step:
    """One sentence, with the marks of `marks.py`, and the steps that it governs."""

    text: str
    steps: tuple["Step", ...] = ()
    rule: Declaration | None = None
    """The rule that adds it to an action, a value or a phase."""
    has_heading: bool = False

    def sentences(self) -> Iterator[str]:
        yield self.text
        for step in self.steps:
            yield from step.sentences()


def under(heading: str, steps: Sequence[Step], joined: bool = True) -> list[Step]:
    """Steps under a clause such as "If it rains". A single plain one joins it as one sentence."""
    if joined and len(steps) == 1 and not (steps[0].steps or steps[0].has_heading):
        text = tr("{heading}: {step}", heading=heading, step=uncapitalised(steps[0].text))
        return [replace(steps[0], text=text, has_heading=True)]
    return [Step(tr("{heading}:", heading=heading), tuple(steps))] if steps else []


def in_one(steps: Iterable[Step]) -> str:
    """As one paragraph of plain text."""
    return plain(" ".join(text for step in steps for text in step.sentences()))


def _sentence(words: str) -> str:
    return tr("{sentence}.", sentence=capital(words))


class Steps(Formulas):
    """What is only said to the players, or noted for the lab, is no step."""

    _in_value = _has_returned = False
    _last: Node | None = None

    def of(self, lines: Iterable[Node]) -> list[Step]:
        return [step for line in lines for step in self._steps(line)]

    def _steps(self, line: Node) -> list[Step]:
        if line.kind == "block":
            return self.of(line)
        if line.kind == "branch":
            return self._branch(line, first=True)
        if line.kind == "loop":
            return under(self._loop(line), self.of(line[2]))
        if line.kind in ("say", "credit") or (line.kind == "perform" and line[0].kind == "TEXT"):
            return []
        if line.kind == "let" and self.reading.is_only_said(line[0]) and not self._acts(line[2]):
            return []
        form = getattr(self, f"_do_{line.kind}", None)
        return [Step(form(line) if form else line.phrase)]

    def _acts(self, formula: Node) -> bool:
        """Whether working it out rolls, draws or runs a procedure."""
        return any(
            node.kind in ("roll", "rolls", "draw", "pick") or self.kind_of(node) == "procedure"
            for node in formula.walk()
        )

    def _loop(self, line: Node) -> str:
        name, things = line[0].text, line[1]
        if things.kind == "call" and things[0].text == "numbers" and things[1][0].text == "1":
            is_counter = not any(node.text == name for node in line[2].walk())
            if is_counter and self.kind_of(things[0]) == "function":
                return tr("As many times as {count}", count=self.phrase(things[1][1]))
        gaps = {"name": self.word(name), "things": self.phrase(things)}
        return tr("For each {name} among {things}", **gaps)

    def _branch(self, line: Node, first: bool) -> list[Step]:
        condition, steps = self.clause(line[0]), self.of(line[1])
        other = line[2]
        rest = self._branch(other, False) if other.kind == "branch" else self.of(other)
        if not steps and not rest:
            found_out = Step(tr("Find out whether {condition}.", condition=condition))
            return [found_out] * self._acts(line[0])
        if not steps and other.kind != "branch":
            condition, steps, rest = self.clause(line[0], False), rest, []
        if first:
            heading = tr("If {condition}", condition=condition)
        else:
            heading = tr("Otherwise, if {condition}", condition=condition)
        told = under(heading, steps or [Step(tr("Nothing happens."))])
        return [*told, *(rest if other.kind == "branch" else under(tr("Otherwise"), rest))]

    def _provided(self, words: str, condition: Node) -> str:
        if condition:
            words = tr("{what} if {condition}", what=words, condition=self.clause(condition))
        return _sentence(words)

    def _default(self, text: str, default: Node) -> str:
        if default.kind in ("default", "unlisted"):
            text += " " + tr("If you do not say, it is {what}.", what=self.phrase(default[0]))
        return text

    def _do_choose(self, line: Node) -> str:
        gaps = {"name": the(self.word(line[0].text)), "things": self.phrase(line[2])}
        text = tr("Choose {name} from {things}.", **gaps)
        if line[3]:
            [step] = under(tr("If {condition}", condition=self.clause(line[3])), [Step(text)])
            text = " ".join(step.sentences())
        return self._default(text, line[4])

    def _do_choose_group(self, line: Node) -> str:
        gaps = {"name": the(self.word(line[1].text)), "things": self.phrase(line[3])}
        return tr("Choose {name}: one or more of {things}.", **gaps)

    def _do_choose_flag(self, line: Node) -> str:
        return tr("Say whether “{name}” holds.", name=self.word(line[0].text))

    def _do_require(self, line: Node) -> str:
        return tr("Check that {condition}.", condition=self.clause(line[0]))

    def _do_let(self, line: Node) -> str:
        value = line[2]
        name = self.local(line[0].text, self.reading.type(value))
        if value.kind == "call" and value[0].text.lower() == line[0].text != value[0].text:
            return tr("This is {what}.", what=self.phrase(value))
        if value.kind == "roll":
            return tr("Roll {die}, and call it {name}.", die=self.die(value[0]), name=name)
        return tr("Let {name} be {what}.", name=name, what=self.phrase(value))

    def _lasting(self, words: str, turns: Node) -> str:
        if turns:
            words = trn("{what} for {n} turn", "{what} for {n} turns", self.part(turns), what=words)
        return _sentence(words)

    def _target(self, node: Node) -> str:
        """What is written to. It is not compiled as a formula, so it has no type of its own."""
        return self._field(node) if node.kind == "field" else self.phrase(node)

    def _do_assign(self, line: Node) -> str:
        target, value, turns = line
        if value.kind in ("yes", "no") and self.is_mark(target):
            gaps = {"a": self.part(target[0]), "mark": self.word(target[1].text)}
            words = tr("Mark {a} “{mark}”", **gaps)
            words = words if value.kind == "yes" else tr("Take the mark “{mark}” off {a}", **gaps)
        elif value.kind in ("yes", "no"):
            words = tr("Note that {condition}", condition=self.clause(target, value.kind == "yes"))
        elif value.kind == "nothing" or value.phrase == "[]":
            words = tr("Clear {what}", what=self._target(target))
        else:
            words = tr(
                "Set {what} to {amount}", what=self._target(target), amount=self.phrase(value)
            )
        return self._lasting(words, turns)

    def _do_increase(self, line: Node) -> str:
        words = tr("Add {amount} to {what}", amount=self.part(line[1]), what=self._target(line[0]))
        return self._lasting(words, line[2])

    def _do_decrease(self, line: Node) -> str:
        gaps = {"amount": self.part(line[1]), "what": self._target(line[0])}
        return self._lasting(tr("Take {amount} from {what}", **gaps), line[2])

    def _named_call(self, node: Node) -> str:
        name, given = (node[0], node[1].parts) if node.kind == "call" else (node, ())
        details = self.details(self.arguments(name, list(filter(None, given))))
        return self.link(self.kind_of(name), name.text) + details

    def _do_perform(self, line: Node) -> str:
        call = line[0]
        name, given = (call[0], list(filter(None, call[1]))) if call.kind == "call" else (call, [])
        if name.kind == "field":
            return tr("Carry out {what}.", what=self._field(name))
        is_own = self.kind_of(name) == "function" or self.is_engines("procedure", name.text)
        is_plain = not any(node.kind == "named" for node in given)
        if is_own and is_plain and name.text in built_ins.ENGINE_PROCEDURES:
            self.use("procedure", name.text)
            text = self.filled(built_ins.ENGINE_PROCEDURES[name.text], given)
            kind, id = ("event", "enter") if name.text == "walk" else ("procedure", name.text)
            if self.reading.rules.touching(kind, id):
                text += " " + tr("See {what}.", what=self.link(kind, id))
            return text
        if name.kind != "NAME" or self.kind_of(name) == "function":
            return tr("Carry out {what}.", what=self.phrase(call))
        return tr("Carry out {what}.", what=self._named_call(call))

    def _do_raise(self, line: Node) -> str:
        return tr("Carry out all that follows on {what}.", what=self._named_call(line[0]))

    def _do_offer(self, line: Node) -> str:
        gaps = {"side": self.part(line[1]), "what": self._named_call(line[0])}
        if self.reading.type(line[1]).name == "list":
            return tr("Once this order is over, {side} decide in turn on {what}.", **gaps)
        return tr("Once this order is over, {side} decides on {what}.", **gaps)

    def _do_deal(self, line: Node) -> str:
        text = self.filled(marked("Deal {a} from {b} to {c}."), line.parts[:3])
        if line[3]:
            text += " " + tr("If it runs out, shuffle {a} into it.", a=self.part(line[3]))
        return text

    def _do_discard(self, line: Node) -> str:
        if line[2]:
            return self.filled(marked("Discard {a} from {b} to {c}."), line.parts)
        return self.filled(marked("Discard {a} from {b}."), line.parts[:2])

    def _do_shuffle(self, line: Node) -> str:
        return self.filled(marked("Shuffle {a} into {b}."), line.parts)

    def _do_return(self, line: Node) -> str:
        value = line[0]
        if not self._in_value:
            return tr("Stop, with the outcome {what}.", what=self.phrase(value))
        if self.is_flag(value) and value.kind not in ("yes", "no"):
            text = tr("It is so if {condition}.", condition=self.clause(value))
        else:
            text = tr("It is {what}.", what=self.phrase(value))
        is_fallback, self._has_returned = self._has_returned and line is self._last, True
        return tr("Failing that, {step}", step=uncapitalised(text)) if is_fallback else text

    def _do_stop(self, _: Node) -> str:
        return tr("Stop here.")

    def _do_cancel(self, _: Node) -> str:
        return tr("It does not happen.")

    def _worked_out(self, lines: Sequence[Node]) -> list[Step]:
        self._in_value, self._has_returned, self._last = True, False, lines[-1] if lines else None
        steps = self.of(lines)
        self._in_value = False
        return steps

    def code(self, lines: Sequence[Node]) -> list[Step]:
        """Of a field, which either gives something or does something."""
        gives = any(node.kind == "return" for line in lines for node in line.walk())
        return self._worked_out(lines) if gives else self.of(lines)

    def value(self, found: Declaration, *, start: bool = True) -> list[Step]:
        """How it starts, each modifier in the order that they apply, and the rounding."""
        formula = found.part("formula")
        lines = [Node("return", formula.span, "", formula.parts)] if formula else found.lines
        modifiers = [self.modifier(clause) for clause in self.reading.modifiers(found.name)]
        steps = self._worked_out(lines) if start else []
        if modifiers and len(steps) == 1 and lines[-1].kind == "return":
            steps = [Step(tr("Start with {what}.", what=self.phrase(lines[-1][0])))]
        if found.part("round_down"):
            modifiers.append(Step(tr("Round down.")))
        elif found.part("round_up"):
            modifiers.append(Step(tr("Round up.")))
        return [*steps, *modifiers]

    def modifier(self, clause: Clause) -> Step:
        amount = clause.node[0 if clause.kind in ("add", "subtract") else 1]
        condition = clause.node[2]
        words = self.part(amount) if condition else self.phrase(amount)
        text = self._provided(tr(_MODIFIERS[clause.kind], amount=words), condition)
        return Step(text, rule=clause.rule)

    def handler(self, clause: Clause, moment: str = "") -> list[Step]:
        """A line that makes something happen, under the words for its `moment`."""
        _, condition, block = clause.node
        heading = tr("If {condition}", condition=self.clause(condition)) if condition else ""
        if moment and condition:
            heading = tr(
                "{moment}, if {condition}", moment=moment, condition=self.clause(condition)
            )
        steps = self.of(block)
        steps = under(heading or moment, steps) if heading or moment else steps
        return [replace(step, rule=clause.rule) for step in steps]

    def moment(self, clause: Clause) -> str:
        what = listed((quoted(self.word(name)) for name in clause.names), either=True)
        return tr(_MOMENTS[clause.kind], what=what)

    def ban(self, clause: Clause, members: Collection[str] = ()) -> Step:
        """One that names any of a group's `members` keeps just that one out."""
        condition = clause.node[1]
        names = (node.text for node in condition.walk() if self.kind_of(node) == "local")
        if member := next((name for name in names if name in members), None):
            gaps = {"name": the(self.word(member)), "condition": self.clause(condition)}
            return Step(
                _sentence(tr("{name} cannot take part if {condition}", **gaps)), rule=clause.rule
            )
        if not condition:
            return Step(tr("It is never allowed."), rule=clause.rule)
        text = tr("It is not allowed if {condition}.", condition=self.clause(condition))
        return Step(text, rule=clause.rule)

    def _exceptions(self, ban: Clause, clauses: Sequence[Clause]) -> Iterator[Step]:
        for clause in clauses:
            if clause.kind == "allow" and any(n.text == ban.rule.name for n in clause.node[1]):
                text = self._provided(tr("It is allowed all the same"), clause.node[2])
                yield Step(text, rule=clause.rule)

    def action(self, found: Declaration) -> list[Step]:
        """Its own lines, with those that rules add, in the order in which they are carried out."""
        lines, clauses = found.lines, self.reading.rules.touching("action", found.name)
        asked = (at for at, line in enumerate(lines, 1) if line.kind.startswith(("choose", "req")))
        head = max(asked, default=0)
        steps = self.of(lines[:head])
        members = [line[0].text for line in lines if line.kind == "choose_group"]
        for clause in (clause for clause in clauses if clause.kind == "extend"):
            steps += (replace(step, rule=clause.rule) for step in self._steps(clause.node[1]))
        for clause in (clause for clause in clauses if clause.kind == "forbid"):
            steps.append(
                replace(self.ban(clause, members), steps=(*self._exceptions(clause, clauses),))
            )
        return [*steps, *self._around(self.of(lines[head:]), clauses)]

    def procedure(self, found: Declaration, *, body: bool = True) -> list[Step]:
        steps = self.of(found.lines) if body else [Step(found.description)]
        return self._around(steps, self.reading.rules.touching("procedure", found.name))

    def _around(self, steps: list[Step], clauses: Sequence[Clause]) -> list[Step]:
        before = [step for c in clauses if c.kind == "before" for step in self.handler(c)]
        moment = tr("Afterwards")
        after = [step for c in clauses if c.kind == "after" for step in self.handler(c, moment)]
        return [*before, *steps, *after]

    def rule(self, found: Declaration) -> list[Step]:
        """Each of its lines by itself, saying what it bears on."""
        steps = []
        for clause in (clause for clause in self.reading.rules.clauses if clause.rule is found):
            kind = "value" if clause.kind in _MODIFIERS else "action"
            names = [self.link(kind, name) for name in clause.names if name != END]
            heading = capital(", ".join(names) or tr("ending the phase"))
            if clause.kind in _MOMENTS:
                steps += self.handler(clause, self.moment(clause))
            elif clause.kind in _MODIFIERS:
                steps += under(heading, [self.modifier(clause)])
            elif clause.kind == "forbid":
                steps += under(heading, [self.ban(clause)])
            elif clause.kind == "extend":
                steps += under(heading, self._steps(clause.node[1]))
            else:
                rules = listed(quoted(self.word(name.text)) for name in clause.node[1])
                words = tr("It is allowed despite {rules}", rules=rules)
                steps += under(heading, [Step(self._provided(words, clause.node[2]))])
        return [replace(step, rule=None) for step in steps]

    def declaration(self, found: Declaration) -> list[Step]:
        """Its own lines, whatever sort it is, without those that rules add."""
        if found.kind == "rule":
            return self.rule(found)
        if found.kind == "value":
            return [step for step in self.value(found) if step.rule is None]
        return self.of(found.lines)
