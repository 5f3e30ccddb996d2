"""Every declaration of a set of packs, after each `replace` and `remove`."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field

from melthoen.core.diagnostics.phrases import a, listing
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.diagnostics.suggestions import nearest
from melthoen.core.packs import limits
from melthoen.core.packs.content import Content, Pack
from melthoen.core.packs.sources import ENGINE
from melthoen.grammar.cache import parse_installed
from melthoen.grammar.parser import parse_rules, unquote
from melthoen.grammar.positions import Span
from melthoen.grammar.tree import ABSENT, Node, SyntaxFault
from melthoen.grammar.words import DECLARATIONS, RESERVED

END = "end"
"""The order that ends a phase. To forbid it is to make `may_end` no."""

YIELDING = {"spots": "value", "identifies": "value", "meet": "event"}
"""Declarations of the engine that give way to a pack's own of the same name."""

MODIFIERS = ("set", "multiply", "divide", "add", "subtract", "at_least", "at_most")
_EFFECTS = {
    **dict.fromkeys(MODIFIERS, "modifies"),
    "forbid": "forbids",
    "allow": "allows",
    "extend": "adds a choice to",
    "on": "follows",
    "on_start": "runs at the start of",
    "on_end": "runs at the end of",
    "on_pass": "runs on a pass of",
    "on_change": "runs on a change of",
    "before": "runs before",
    "after": "runs after",
}


@dataclass(eq=False)
class Declaration:
    """A rule, value, procedure, action, event, window, type or law."""

    kind: str
    name: str
    pack: Pack
    span: Span
    """Where its name stands."""
    node: Node
    text: str
    """All of it, as written."""
    replaced: "Declaration | None" = None

    def part(self, *kinds: str) -> Node:
        return next((part for part in self.node if part.kind in kinds), ABSENT)

    @property
    def source(self) -> str:
        """Its mark, such as "printed 1.6", or ""."""
        return self.part("SOURCE").text[1:-1]

    @property
    def description(self) -> str:
        return self.pack.phrasebook.text(" ".join(map(unquote, self._opening_texts())))

    @property
    def lines(self) -> tuple[Node, ...]:
        """Its statements or clauses, without the description."""
        return self.part("block", "clauses").parts[len(self._opening_texts()) :]

    @property
    def is_working(self) -> bool:
        """Whether it is its file's own working, which lists leave out."""
        return self.name.startswith("_")

    @property
    def original(self) -> "Declaration":
        """Itself, or the first of those that it replaces."""
        return self.replaced.original if self.replaced else self

    @property
    def code(self) -> str:
        """As written, from the margin and without the comments that follow it."""
        lines = textwrap.dedent(self.text).strip().splitlines()
        while not lines[-1].strip() or lines[-1].startswith("#"):
            lines.pop()
        return "\n".join(lines)

    @property
    def during(self) -> list[str]:
        """For an action, the phases, tags and windows that it names."""
        return [name.text for name in self.part("names")]

    @property
    def heading(self) -> str:
        """Its name and, as written, an action's phases or a type's parts."""
        if self.kind not in ("action", "type"):
            return self.name
        during = f" during {names.phrase}" if (names := self.part("names")) else ""
        return self.name + during + self.part("parameters").phrase

    @property
    def choices(self) -> list[str]:
        """An action's `choose` lines, without their refusals."""
        lines = (line for line in self.lines if line.kind.startswith("choose"))
        return [line.phrase.split(' else "')[0] for line in lines]

    def _opening_texts(self) -> list[Node]:
        texts = []
        for line in self.part("block", "clauses"):
            text = line[0] if line.kind == "perform" else line
            if text.kind != "TEXT":
                break
            texts.append(text)
        return texts


@dataclass(eq=False)
class Clause:
    """One line of a rule, or the formula that a value starts from (whose kind is "base")."""

    rule: Declaration
    node: Node
    kind: str
    priority: float = 0
    bit: int = 0
    """Marks its rule among those that fired."""
    covers: tuple[Node, ...] = ()
    """For `forbid any action`: the actions that it comes to."""

    @property
    def span(self) -> Span:
        return self.node.span

    @property
    def targets(self) -> tuple[Node, ...]:
        """The names of the values, actions, procedures, events or phases that it touches."""
        target = self.node[1 if self.kind in ("add", "subtract") else 0]
        if target.kind == "variable":
            return target.parts[-1:]
        return {"names": target.parts, "any_action": self.covers}.get(target.kind, (target,))

    @property
    def names(self) -> list[str]:
        """The same as text."""
        return [target.text for target in self.targets]

    @property
    def effect(self) -> str:
        """Such as "modifies attack and defence"."""
        return f"{_EFFECTS[self.kind]} {listing(self.names)}"

    @property
    def heading(self) -> str:
        """Its line, without the block that it may open."""
        block = next((part for part in self.node if part.kind == "block"), None)
        text = self.node.text
        return " ".join((text[: text.rfind(block.text.rstrip())] if block else text).split())


@dataclass
class Rulebook:
    declarations: dict[str, dict[str, Declaration]] = field(
        default_factory=lambda: {kind: {} for kind in DECLARATIONS}
    )
    """By kind and name, in load order."""
    clauses: list[Clause] = field(default_factory=list)
    """Highest priority first, and then in load order."""
    removed: dict[tuple[str, str], tuple[Declaration, Span]] = field(default_factory=dict)
    removers: dict[tuple[str, str], Pack] = field(default_factory=dict)

    def __getitem__(self, kind: str) -> dict[str, Declaration]:
        return self.declarations[kind]

    def __iter__(self) -> Iterator[Declaration]:
        for found in self.declarations.values():
            yield from found.values()

    def changes_engines(self, value: str) -> bool:
        """Whether a value is the engine's, and not a pack's namesake, and a pack has changed it."""
        found = self["value"].get(value)
        return bool(
            found and _is_engines(found) and (found.replaced or self.touching("value", value))
        )

    def touching(self, kind: str, name: str) -> list[Clause]:
        """The lines of rules that modify, forbid, extend or follow something."""
        kinds = {
            "value": MODIFIERS,
            "action": ("forbid", "allow", "extend", "before", "after"),
            "procedure": ("before", "after"),
            "event": ("on",),
            "window": ("on_pass",),
            "phase": ("on_start", "on_end"),
            "variable": ("on_change",),
        }.get(kind, ())
        found = [clause for clause in self.clauses if clause.kind in kinds and name in clause.names]
        return (
            found + self.touching("action", END) if (kind, name) == ("value", "may_end") else found
        )


def unrelated(first: Pack, second: Pack) -> bool:
    return not (first is second or first.id in second.builds_on or second.id in first.builds_on)


def read_rulebook(content: Content, log: Log) -> Rulebook:
    book = Rulebook()
    for pack in content.packs:
        for excerpt in pack.rules:
            length = len(excerpt.text)
            log.spend("characters of rules", length, limits.RULES_LENGTH, excerpt.span())
            for node in (parse_installed if pack.shipped else parse_rules)(excerpt):
                if isinstance(node, SyntaxFault):
                    log.error(node.span, node.message, node.hint)
                    log.broken.add(node.name)
                elif node.kind == "remove":
                    _remove(book, node, pack, log)
                elif _is_wanted(node, pack, log):
                    _declare(book, node, pack, log)
    for _, function in content.functions:
        _give_way(book, function.signature.partition("(")[0].strip(), "value")
    for at, rule in enumerate(book["rule"].values()):
        priority = _priority(rule, log)
        lines = [line for line in rule.lines if line.kind != "TEXT"]
        if not lines and not rule.pack.shipped:
            hint = 'under its description, add a line such as "add 1 to ... when ..."'
            log.warning(rule.span, f'the rule "{rule.name}" does nothing', hint)
        book.clauses += [Clause(rule, line, line.kind, priority, 1 << at) for line in lines]
    book.clauses.sort(key=lambda clause: -clause.priority)
    _cover_actions(book, log)
    return book


def _is_wanted(node: Node, pack: Pack, log: Log) -> bool:
    """A rule `with` another pack counts only when that is loaded."""
    rule = node[0] if node.kind == "replace" else node
    name = next((part[0] for part in rule if part.kind == "companion"), None)
    if name and name.text not in pack.after | pack.builds_on:
        hint = f'add "after: [{name.text}]" to the pack, so that it loads after that one'
        log.error(name.span, f'"{pack.id}" does not say that it goes with "{name.text}"', hint)
    return name is None or name.text in pack.builds_on


def _free_names(node: Node) -> set[str]:
    if node.kind == "NAME":
        return {node.text}
    parts = {"field": 1, "has": 1, "has_no": 1, "with": 1}.get(node.kind)
    found = {name for part in node.parts[:parts] for name in _free_names(part)}
    return found - {node[1].text} if node.kind == "each" else found


def _cover_actions(book: Rulebook, log: Log) -> None:
    """`any action` means each one that has all the choices which the condition speaks of."""
    sweeping = [clause for clause in book.clauses if clause.node[0].kind == "any_action"]
    extending = [clause for clause in book.clauses if clause.kind == "extend"]
    choices: dict[str, set[str]] = {}
    for name, action in book["action"].items() if sweeping else ():
        added = [clause.node[1] for clause in extending if clause.node[0].text == name]
        lines = [line for line in (*action.lines, *added) if line.kind.startswith("choose")]
        choices[name] = {
            part.text for line in lines for part in line.parts[: 1 + (line.kind == "choose_group")]
        }
    every = set().union(*choices.values())
    for clause in sweeping:
        needed = _free_names(clause.node[1]) & every
        log.spend("terms of rules", len(choices), limits.TERMS, clause.span)
        names = [name for name, its in choices.items() if needed <= its]
        clause.covers = tuple(Node("NAME", clause.node[0].span, name) for name in names)
        if not names:
            log.error(clause.span, f"no action has the choices {listing(sorted(needed))} together")


def _priority(rule: Declaration, log: Log) -> float:
    if not (node := rule.part("priority")):
        return 0
    text = "".join(node[0].text.split())
    if re.fullmatch(r"[+-]?[0-9]+(\.[0-9]+)?", text):
        return float(text)
    log.error(node[0].span, "a priority is a plain number", "write it like: priority 10")
    return 0


def _missing(book: Rulebook, kind: str, name: Node, verb: str, log: Log) -> None:
    if name.text in log.broken:
        return
    hint = nearest(name.text, book[kind])
    if others := [other for other in DECLARATIONS if name.text in book[other]]:
        hint = f'it is {a(others[0])}: write "{verb} {others[0]} {name.text}"'
    if gone := book.removed.get((kind, name.text)):
        hint = f"it was removed at {gone[1]}"
    log.error(name.span, f'there is no {kind} "{name.text}" to {verb}', hint)


def _remove(book: Rulebook, node: Node, pack: Pack, log: Log) -> None:
    kind, name = node[1].text, node[2]
    found = book[kind].get(name.text)
    if found is None:
        if (kind, name.text) not in book.removed:
            _missing(book, kind, name, "remove", log)
    elif _is_engines(found):
        log.error(name.span, f'the engine needs the {kind} "{name.text}"', "modify it with a rule")
    else:
        book.removed[kind, name.text] = book[kind].pop(name.text), name.span
        book.removers[kind, name.text] = pack
        log.removed[kind, name.text] = name.span
        if unrelated(found.pack, pack):
            other = f'{"replaced" if found.replaced else "declared"} by "{found.pack.id}"'
            message = f'the {kind} "{name.text}" is removed here, but {other} at {found.span}'
            log.warning(name.span, message, f'if that is meant, add "after: [{found.pack.id}]"')


def _is_engines(found: Declaration) -> bool:
    return found.original.pack.id == ENGINE


def _give_way(book: Rulebook, name: str, kind: str) -> None:
    found = book[kind].get(name)
    if found and YIELDING.get(name) == kind and _is_engines(found):
        del book[kind][name]


def _declare(book: Rulebook, whole: Node, pack: Pack, log: Log) -> None:
    node = whole[0] if whole.kind == "replace" else whole
    kind = "type" if node.kind == "bundle" else node.kind
    name = next(part for part in node if part.kind == "NAME")
    new = Declaration(kind, name.text, pack, name.span, node, whole.text)
    if whole.kind != "replace":
        _give_way(book, name.text, {"procedure": "value", "type": "value"}.get(kind, kind))
    old = book[kind].get(name.text)
    if whole.kind == "replace":
        if old is None:
            _missing(book, kind, name, "replace", log)
        elif kind != "value" and _is_engines(old):
            message = f'the engine\'s {kind} "{name.text}" cannot be replaced'
            return log.error(name.span, message, 'add to it with "before" or "after" in a rule')
        elif old.replaced and unrelated(old.pack, pack):
            message = f'"{pack.id}" and "{old.pack.id}" both replace the {kind} "{name.text}"'
            hint = f'this one wins; to say that it should, add "after: [{old.pack.id}]"'
            log.warning(name.span, f"{message}, here and at {old.span}", hint)
        new.replaced = old
    elif old:
        hint = f'choose another name, or write "replace {kind} {name.text}" to take its place'
        message = f'the {kind} "{name.text}" is declared twice, here and at {old.span}'
        return log.error(name.span, message, hint)
    elif name.text in RESERVED:
        log.broken.add(name.text)
        return log.error(name.span, f'"{name.text}" is a word of the language', "choose another")
    for rival in {
        "value": ["procedure"],
        "procedure": ["value", "action"],
        "action": ["procedure"],
    }.get(kind, []):
        if twin := book[rival].get(name.text):
            message = f'"{name.text}" is already {a(rival)}, declared at {twin.span}'
            return log.error(name.span, message, "choose another name")
    book[kind][name.text] = new
    book.removed.pop((kind, name.text), None)
    log.removed.pop((kind, name.text), None)
    return None
