"""What a campaign says, as named records. None of its scenarios is looked at here."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.diagnostics.suggestions import nearest
from melthoen.core.packs import limits
from melthoen.core.packs.campaign_section import CAMPAIGN_KEYS, CAMPAIGNS, CARRIED_OWNERS, OTHERWISE
from melthoen.core.packs.keys import check_keys, misspelt
from melthoen.core.packs.merging import items_of, merge
from melthoen.core.packs.scalars import check_name, found, mark_of, text_in
from melthoen.core.packs.yaml_nodes import Node
from melthoen.core.translation.phrasebook import Phrasebook
from melthoen.grammar.positions import Span

DRAW, END = "draw", "end"


class Text(NamedTuple):
    """Words for the players, and where they are written."""

    text: str
    span: Span
    is_name: bool = False


def _retold(text: Text | None, book: Phrasebook) -> Text | None:
    if text is None:
        return None
    told = book.name(CAMPAIGNS, text.text) if text.is_name else book.text(text.text)
    return text._replace(text=told)


@dataclass(frozen=True)
class Told:
    id: str
    span: Span
    name: Text | None
    story: Text | None

    @property
    def title(self) -> str:
        return self.name.text if self.name else self.id.replace("_", " ")

    def retold(self, book: Phrasebook) -> Self:
        """In the language of a phrasebook."""
        name = self.name or (
            None if isinstance(self, Battle) else Text(self.title, self.span, True)
        )
        return replace(self, name=_retold(name, book), story=_retold(self.story, book))


@dataclass(frozen=True)
class Branch:
    key: str
    """A side, `draw`, `otherwise`, or any name if it has a condition."""
    span: Span
    to: str
    when: Node | None = None
    story: Text | None = None


@dataclass(frozen=True)
class Battle(Told):
    scenario: Node
    mods: tuple[Node, ...]
    sides: Mapping[str, Node]
    """By the campaign's side, the scenario's that it plays, where that is said."""
    deploy: Mapping[str, Node]
    survivors_only: tuple[Node, ...]
    survivors: Node | None
    carried: Mapping[str, Mapping[str, Node]]
    """By owner and variable, a formula, or an empty mapping for the value as it is."""
    branches: tuple[Branch, ...]
    """In the order in which they are tried. The last one always fits."""

    def retold(self, book: Phrasebook) -> Self:
        branches = (replace(one, story=_retold(one.story, book)) for one in self.branches)
        return replace(super().retold(book), branches=tuple(branches))


@dataclass(frozen=True)
class Ending(Told):
    winners: tuple[Node, ...] | None
    """None if it goes to whoever has won the most battles."""


@dataclass(frozen=True)
class Outline(Told):
    description: Text | None
    sides: Mapping[str, Told]
    """Empty if they are left to the first battle."""
    battles: Mapping[str, Battle]
    endings: Mapping[str, Ending]

    def texts(self) -> Iterator[Text]:
        """Every name and story that a player can be shown."""
        told = (self, *self.sides.values(), *self.battles.values(), *self.endings.values())
        stories = (one.story for battle in self.battles.values() for one in battle.branches)
        own = (text for one in told for text in (one.name, one.story))
        return filter(None, (self.description, *own, *stories))

    def retold(self, book: Phrasebook) -> Self:
        return replace(
            super().retold(book),
            description=_retold(self.description, book),
            sides={id: side.retold(book) for id, side in self.sides.items()},
            battles={id: battle.retold(book) for id, battle in self.battles.items()},
            endings={id: ending.retold(book) for id, ending in self.endings.items()},
        )


def read_outline(id: str, node: Node, log: Log) -> Outline:
    told = _told(id, node, "a campaign", log)
    sides = {
        key: _told(key, _named(side), "a side of a campaign", log)
        for key, side in _shelf(node, "sides", log, (DRAW, OTHERWISE)).items()
    }
    if len(sides) == 1:
        log.error(node.part("sides").key, "a campaign needs at least two sides", "add another")
    endings = {
        key: _ending(key, ending, log)
        for key, ending in _shelf(node, "endings", log, (END,)).items()
    }
    listed, carry = _shelf(node, "battles", log, (END,)), _mapping(node, "carry", log)
    if not listed and not misspelt(log, "battles", node) and not log.faulted(node.key):
        log.error(node.key, "the campaign has no battles", 'list scenarios under "battles"')
    log.spend("battles", len(listed), limits.BATTLES, node.part("battles").key)
    for key in listed.keys() & endings:
        message = f'"{key}" is the id of a battle too, at {listed[key].key}'
        log.error(endings[key].span, message, "give one another id")
    targets = [*listed, *endings, END]
    battles = {
        key: _battle(key, battle, carry, following, targets, log)
        for (key, battle), following in zip(listed.items(), [*listed, END][1:], strict=True)
    }
    return Outline(*_parts_of(told), _text(node, "description", log), sides, battles, endings)


def _parts_of(told: Told) -> tuple[str, Span, Text | None, Text | None]:
    return told.id, told.span, told.name, told.story


def _named(side: Node) -> Node:
    return side.but(value={"name": side}) if side.is_scalar else side


def _text(node: Node, key: str, log: Log) -> Text | None:
    text = text_in(node, key, log)
    return Text(text, node.entries[key].span, key == "name") if text else None


def _check(node: Node, what: str, log: Log) -> None:
    if not node.is_mapping:
        hint = f"its keys are {', '.join(CAMPAIGN_KEYS[what])}"
        log.error(node.span, f"{what} must be a mapping, {found(node)}", hint)
    check_keys(log, node, CAMPAIGN_KEYS[what], what)
    mark_of(node.get("source"), log)


def _told(id: str, node: Node, what: str, log: Log) -> Told:
    _check(node, what, log)
    story = _text(node, "story", log) or _text(node, "description", log)
    return Told(id, node.key, _text(node, "name", log), story)


def _mapping(node: Node, key: str, log: Log, example: str = "survivors: yes") -> Node:
    given = node.part(key)
    if not given.is_mapping and not given.is_null:
        hint = f"write it like {key}: {{{example}}}"
        log.error(given.key, f'"{key}" must be a mapping, {found(given)}', hint)
    return given if given.is_mapping else given.but(value={})


def _shelf(node: Node, key: str, log: Log, taken: Collection[str]) -> dict[str, Node]:
    entries = {}
    for id, entry in node.part(key).entries.items():
        if id in taken:
            log.error(entry.key, f'"{id}" has a meaning already under "next"', "choose another id")
        elif check_name(id, entry, f"an id among the {key} of a campaign", log):
            entries[id] = entry
    return entries


def _ending(id: str, node: Node, log: Log) -> Ending:
    winners = None
    if winner := node.get("winner"):
        winners = tuple(it for it in items_of(winner, log) if it.text != DRAW and not it.is_nothing)
    return Ending(*_parts_of(_told(id, node, "an ending", log)), winners)


def _formula(node: Node | None, log: Log) -> Node | None:
    if node and not (node.is_scalar and node.text.strip()):
        hint = "put it in quotes if it starts with [ or holds a comma inside { }"
        log.error(node.span, f"a formula is expected here, {found(node)}", hint)
        return None
    return node


def _survivors(node: Node | None, log: Log) -> Node | None:
    if node and node.text.lower() in ("all", "all units"):
        hint = 'for every piece that is left, write "survivors: yes"'
        log.error(node.span, f"{quoted(node.text)} is not a condition on a unit", hint)
        return None
    return _formula(node, log)


def _battle(
    id: str, node: Node, common: Node, following: str, targets: list[str], log: Log
) -> Battle:
    told = _told(id, node, "a battle", log)
    carry = merge(common, _mapping(node, "carry", log), ("carry",))
    _check(carry, '"carry"', log)
    carried = {
        owner: {
            name: given
            for name, given in carry.part(owner).entries.items()
            if given.value == {} or _formula(given, log)
        }
        for owner in CARRIED_OWNERS
    }
    scenario = node.get("scenario") or Node(id, node.key, node.key, node.pack)
    lists = (items_of(node.entries[key], log) if node.get(key) else [] for key in _LISTED)
    mods, places = map(tuple, lists)
    for item in (scenario, *mods, *places):
        if not item.text:
            log.error(item.span, f"one name is expected here, {found(item)}")
    return Battle(
        *_parts_of(told),
        scenario,
        mods,
        _mapping(node, "sides", log, "the campaign's side: the scenario's").entries,
        _mapping(node, "deploy", log, "side: area").entries,
        places,
        _survivors(carry.get("survivors"), log),
        carried,
        _branches(node, following, targets, log),
    )


_LISTED = ("mods", "survivors_only")


def _branches(battle: Node, following: str, targets: list[str], log: Log) -> tuple[Branch, ...]:
    """As written, but `otherwise` is last, and a condition that a mod adds is tried first."""
    given = _mapping(battle, "next", log, "winning side: battle").entries
    packs = list(dict.fromkeys([battle.pack, *(node.pack for node in given.values())]))

    def rank(key: str) -> int:
        return (
            1
            if key == OTHERWISE
            else -packs.index(given[key].pack) * ("when" in given[key].entries)
        )

    branches = []
    for key in sorted(given, key=rank):
        _check(node := given[key], "a branch", log)
        to = node.get("to")
        if to and to.text not in targets and to.text not in log.broken:
            message = f"there is no battle or ending {quoted(to.text)}"
            message = message if to.text else f"a battle or an ending is expected, {found(to)}"
            log.error(to.span, message, nearest(to.text, targets))
        when, story = _formula(node.get("when"), log), _text(node, "story", log)
        branches.append(Branch(key, node.key, to.text if to else following, when, story))
    if OTHERWISE not in given or branches[-1].when:
        branches.append(Branch(OTHERWISE, battle.key, following))
    return tuple(branches)


def check_paths(outline: Outline, sides: Mapping[str, Collection[str]], log: Log) -> None:
    """Every battle must lead to an end. `sides` holds, by battle, the results that it can have."""
    leads = {id: _targets(battle, sides[id], log) for id, battle in outline.battles.items()}

    def reached(start: str) -> set[str]:
        seen, waiting = {start}, [start]
        while waiting:
            waiting += (new := leads.get(waiting.pop(), set()) - seen)
            seen |= new
        return seen

    played = reached(next(iter(outline.battles)))
    for noun, shelf in (("battle", outline.battles), ("ending", outline.endings)):
        for id in (id for id in shelf if id not in played):
            hint = 'name it under the "next" of a battle'
            log.warning(shelf[id].span, f'nothing leads to the {noun} "{id}"', hint)
    endless = [id for id in leads if id in played and reached(id) <= leads.keys()]
    for id in endless[-1:]:
        message = f'from the battle "{id}" the campaign can never end'
        hint = f'let a branch under "next" go to an ending, or to "{END}"'
        log.error(outline.battles[id].span, message, hint)


def _targets(battle: Battle, results: Collection[str], log: Log) -> set[str]:
    left, targets = set(results), set()
    for branch in battle.branches:
        if left:
            targets.add(branch.to)
        elif branch.when:
            message = f'the branch "{branch.key}" is never tried: those above it take every result'
            log.warning(branch.span, message, "move it above them")
        left -= set() if branch.when else {branch.key}
    return targets
