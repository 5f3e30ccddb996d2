"""The parts of a change to the packs, and what shows that each came into play."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from melthoen.core.api import Field, Game, MelthoenError, PackError, Record, Span, Table
from melthoen.core.api.analysis import Analysis
from melthoen.core.api.campaigns import Campaign, Playable
from melthoen.core.api.catalogue import Catalogue, Declaration, Entry
from melthoen.core.api.footprints import Footprints
from melthoen.lab.advice import only_for_bots
from melthoen.lab.uses import IN_PLAY, Sign, choosable, sections_chosen

_LOOKS = ("name", "description", "source", "look", "symbol")
_NO_FIGURES = ("kinds", "story", "report", "tables")
"""Sections that are passed over. A changed default shows in the records, and tables come apart."""
_ALWAYS_THERE = ("sides", "phases", "statuses")
_DERIVED = ("sides.", "start.")
"""Where a change to a type or to a variable shows a second time."""
_ON_ORDERS = ("forbid", "allow", "extend")


@dataclass(frozen=True)
class Part:
    """One thing that a change adds, alters or removes."""

    path: str
    signs: frozenset[Sign] | None = None
    """Any one of these shows that it came into play. With None, it is part of every game."""
    owner: "Part | None" = None
    """What must come into play before it can: a field's record, or the actions that a rule bars."""
    readers: tuple[Sign, ...] = ()
    """The rules, actions and so on that name it."""
    is_helper: bool = False
    """Whether it is new, and can matter only by way of another part."""
    lists: frozenset[str] = frozenset()
    """If all that it does is add some ids to a list, those."""


def parts_of(old: Playable, new: Playable) -> list[Part]:
    if isinstance(old, Game) and isinstance(new, Game):
        return list(dict.fromkeys(_Change(old, new).parts()))
    assert isinstance(old, Campaign) and isinstance(new, Campaign)
    pairs = {(old.games[id], game): None for id, game in new.games.items() if id in old.games}
    own = (part for pair in pairs for part in parts_of(*pair) if not _is_of_a_campaign(part))
    altered = (
        Part(path, frozenset([(f"battles.{battle}", IN_PLAY)]) if battle else None)
        for path, battle in new.differences(old)
    )
    return _joined([*own, *altered])


def _is_of_a_campaign(part: Part) -> bool:
    return part.path.partition(".")[0] == "campaigns"


def _joined(parts: Iterable[Part]) -> list[Part]:
    """A part of several battles comes into play if it does so in any."""
    found: dict[str, Part] = {}
    for part in parts:
        first = found.setdefault(part.path, part)
        signs = None if first.signs is None or part.signs is None else first.signs | part.signs
        readers = tuple(dict.fromkeys(first.readers + part.readers))
        found[part.path] = replace(first, signs=signs, readers=readers)
    return list(found.values())


def parts_of_its_mods(subject: Playable) -> list[Part]:
    if isinstance(subject, Game):
        return subject.study(parts_of_mods)
    with suppress(MelthoenError):  # the campaign may not load without them
        return parts_of(plain, subject) if (plain := subject.without_mods()) else []
    return []


def parts_of_mods(game: Game) -> list[Part]:
    """Of all the mods and settings that lie over a game's scenario."""
    scenario = next(pack for pack in reversed(game.content.packs) if pack.is_scenario)
    own, sources = {scenario.id, *scenario.builds_on}, game.sources
    mods = {pack.id for pack in sources.packs if pack.role != "map" and pack.id not in own}
    packs = tuple(pack for pack in sources.packs if pack.id not in mods)
    plugins = tuple(name for name in sources.plugins if name not in mods)
    with suppress(PackError):  # the scenario may not load without them
        return (
            parts_of(_loaded(replace(sources, packs=packs, plugins=plugins)), game) if mods else []
        )
    return []


_loaded = lru_cache(maxsize=1)(Game)


class _Change:
    def __init__(self, old: Game, new: Game) -> None:
        self.old, self.new, self.analysis = old, new, Analysis(Catalogue(new))

    def parts(self) -> Iterator[Part]:
        before, after = Catalogue(self.old), Catalogue(self.new)
        for name in after.sections:
            if name in _NO_FIGURES:
                continue
            entry = after.entry(name)
            first = before.entry(name) if name in before.sections else Entry(name, {}, None, (), {})
            if name == "constants":
                yield from self._constants(first, entry)
            elif name in self.new.content.records and name not in _ALWAYS_THERE:
                yield from self._records(first, entry)
            else:
                yield from map(self._unless_unread, _setting(first, entry))
        yield from self._tables()
        yield from self._declarations()

    @cached_property
    def _for_bots(self) -> set[Sign]:
        return only_for_bots(self.new) | only_for_bots(self.old)

    def _figure(self, path: str, declared: Span, signs: Iterable[Sign], **more: Any) -> Part:
        """One that only the bots' hints read bears on every game."""
        readers = tuple((f"{one.kind}s", one.name) for one in self.analysis.users_of(declared))
        is_hint = bool(readers) and self._for_bots.issuperset(readers)
        return Part(path, None if is_hint else frozenset(signs), readers=readers, **more)

    def _unless_unread(self, part: Part) -> Part:
        """The first value of a variable matters only if something names the variable."""
        match part.path.split("."):
            case ["variables", owner, name, *_]:
                pass
            case ["start", name, *_]:
                owner = "game"
            case ["sides", _, "units", _, name, *_]:
                owner = "unit"
            case ["sides", _, name, *_]:
                owner = "side"
            case _:
                return part
        variable = self.new.content.variables.get(owner, {}).get(name)
        return part if not variable or self._is_named(variable) else Part(part.path, frozenset())

    def _is_named(self, variable: Field) -> bool:
        return variable.name in self.new.content.report.values() or variable.span in self._named

    @cached_property
    def _named(self) -> set[Span | None]:
        return self.analysis.named()

    def _constants(self, old: Entry, new: Entry) -> Iterator[Part]:
        for id, entry in new.children.items():
            if id not in old.value or old.value[id] != entry.value:
                span, signs = self.new.content.constants[id].span, [("constants", id)]
                lists = _additions(old.value.get(id), entry.value)
                is_new = id not in old.value
                yield self._figure(entry.path, span, signs, is_helper=is_new, lists=lists)

    def _tables(self) -> Iterator[Part]:
        for id, table in self.new.content.tables.items():
            path, first = f"tables.{id}", self.old.content.tables.get(id)
            if first is None or _headings(first) != _headings(table):
                yield self._figure(
                    path,
                    table.span,
                    [(path, place) for place in _cells(table)],
                    is_helper=first is None,
                )
            elif cells := _cells(table).items() - _cells(first).items():
                yield self._figure(path, table.span, [(path, place) for place, _ in cells])

    def _records(self, old: Entry, new: Entry) -> Iterator[Part]:
        records = self.new.content.records[new.path]
        heirs: dict[tuple[str, str], list[Record]] = {}
        """By the record in which a changed field is written, and the field: all that take it."""
        for id, entry in new.children.items():
            if id not in old.children:
                yield self._added(records[id])
                continue
            was = old.value[id]
            for name in dict.fromkeys([*entry.value, *was]):
                field = entry.children.get(name)
                last = field.history[0] if field and field.history else None
                is_blank = name not in was and (last is None or last.how == "default")
                if name in _LOOKS or is_blank or was.get(name) == entry.value.get(name):
                    continue
                is_default = last is not None and last.how == "default"
                giver = "" if is_default else last.parent if last and last.parent else id
                heirs.setdefault((giver, name), []).append(records[id])
        for (giver, name), found in heirs.items():
            values = (one.value[found[0].id].get(name) for one in (old, new))
            yield replace(self._field(giver, name, found), lists=_additions(*values))
        for id in old.value.keys() - new.value.keys():
            yield self._any_of(f"{new.path}.{id}", [self.old.content.records[new.path][id]])

    def _any_of(self, path: str, records: Sequence[Record]) -> Part:
        """One is in play if it is chosen or fielded, or is read for more than to be offered."""
        names = [IN_PLAY, *self._fields_in_play(records[0].section)]
        return Part(path, frozenset((repr(one), name) for one in records for name in names))

    def _fields_in_play(self, section: str) -> list[str]:
        offering = {
            name
            for action in self.new.actions.values()
            if section in sections_chosen(action).values()
            for name in Footprints(self.new).of_conditions(action).calls
        }
        return [
            name
            for name, field in self.new.content.kinds[section].fields.items()
            if offering.isdisjoint(one.name for one in self.analysis.users_of(field.span))
        ]

    def _added(self, record: Record) -> Part:
        """A record that only a rule or the map tells from others need have no field read."""
        content = self.new.content
        family = [
            one for one in content.records[record.section].values() if record.id in one.family
        ]
        part = self._any_of(repr(record), family)
        if record.section == "units" or record in choosable(self.new):
            return part
        if record in (*content.map.terrain, *content.map.hexsides.values(), *content.map.places):
            return Part(part.path)
        return self._figure(part.path, record.span, part.signs or (), is_helper=True)

    def _field(self, giver: str, name: str, records: list[Record]) -> Part:
        content, section = self.new.content, records[0].section
        owner = self._any_of(
            f"{section}.{giver}" if giver else f"kinds.{section}.fields.{name}", records
        )
        field = content.kinds[section].fields.get(name)
        variable = content.variables["unit"].get(name) if section == "units" else None
        if variable and self._is_named(variable):
            field = None  # each piece starts with it, and rules read the piece
        path = f"{owner.path}.{name}" if giver else owner.path
        if field is None or section == "dice" or (section, name) == ("units", "fights"):
            return Part(path, owner.signs, owner)
        return self._figure(path, field.span, [(repr(one), name) for one in records], owner=owner)

    def _declarations(self) -> Iterator[Part]:
        for kind in ("action", "rule", "value", "procedure"):
            before, after = self.old.rules[kind], self.new.rules[kind]
            for name in dict.fromkeys([*after, *before]):
                was, now = before.get(name), after.get(name)
                if was and now and was.code == now.code:
                    continue
                path, sign = f"{kind}s.{name}", (f"{kind}s", name)
                if kind in ("value", "procedure") and not (was and now):
                    continue  # it matters only by way of what calls it
                if sign in self._for_bots:
                    yield Part(path)
                elif kind == "rule":
                    yield self._rule(path, name, was, now)
                else:
                    yield Part(path, frozenset([sign]))

    def _rule(self, path: str, name: str, *versions: Declaration | None) -> Part:
        every = (*self.old.rules.clauses, *self.new.rules.clauses)
        clauses = [clause for clause in every if any(clause.rule is one for one in versions)]
        signs = {("actions", on) for c in clauses if c.kind == "extend" for on in c.names}
        part = Part(path, frozenset({("rules", name), *signs}))
        if not clauses or any(clause.kind not in _ON_ORDERS for clause in clauses):
            return part
        actions = {on for clause in clauses for on in clause.names}
        if not actions.isdisjoint(self.old.rules["action"]):
            return part
        return replace(part, owner=Part(path, frozenset(("actions", one) for one in actions)))


def _setting(old: Entry, new: Entry) -> Iterator[Part]:
    """What differs in the map, the sides, the phases and the like, which every game has."""
    last = new.history[0] if new.history else None
    if new.path == "phases" and list(old.value) != list(new.value):
        yield Part(new.path)
    is_derived = last and (last.parent or last.how == "default") and new.path.startswith(_DERIVED)
    if old.value == new.value or is_derived:
        return
    if not (isinstance(old.value, dict) and isinstance(new.value, dict)):
        yield Part(new.path, lists=_additions(old.value, new.value))
        return
    for key, child in new.children.items():
        if key in _LOOKS:
            continue
        if key in old.children:
            yield from _setting(old.children[key], child)
        elif child.history and child.history[0].how in ("set", "edited"):
            yield from [Part(child.path)] * (not new.path.startswith("variables"))
    yield from (Part(f"{old.path}.{key}") for key in old.value if key not in (*new.value, *_LOOKS))


def _additions(old: Any, new: Any) -> frozenset[str]:
    if not (isinstance(old, list) and isinstance(new, list)):
        return frozenset()
    added = [item for item in new if item not in old]
    is_only_that = [item for item in new if item in old] == old
    return frozenset(map(str, added)) if is_only_that else frozenset()


def _headings(table: Table) -> list[tuple[str, ...]]:
    return [axis.labels for axis in (table.rows, table.columns) if axis]


def _cells(table: Table) -> dict[str, str]:
    rows = enumerate(table.cells)
    return {f"{row},{at}": repr(cell) for row, cells in rows for at, cell in enumerate(cells)}
