"""Cost maps for a `step_cost` that reads where pieces stand.

`language/cost_terms.py` has split it into terms and a remainder. A term divides the map into the
areas where it has each value. The remainder gives one lasting map for each set of values, and the
map of a position is pieced together from those.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress, count
from operator import itemgetter, ne
from typing import Any, NamedTuple

from melthoen.core.board.cost_map import CostMap
from melthoen.core.board.grid import Grid, area_of, hexes_of
from melthoen.core.board.mixed_costs import MixedCosts
from melthoen.core.runtime import limits
from melthoen.core.runtime.areas import Partition
from melthoen.core.runtime.inlined import inlined
from melthoen.core.runtime.limits import FAILURES
from melthoen.core.runtime.memo import Entry
from melthoen.core.runtime.slots import (
    HEX,
    LAND,
    MEMO,
    NEARBY,
    PIECES_OF,
    READ,
    ROOMS,
    SEEN,
    SIDE,
    STEPS,
    TYPE,
    VALID,
    World,
)
from melthoen.core.runtime.step_costs import Key, StepCosts, Tuning
from melthoen.core.types import NEVER, Number

ENTERED, LEFT, STANDING = range(3)
"""The hex that a term is about."""
SURVEYED = 64
"""In READ: where the bits start, one for each piece, of those that only a `Prospect` rests on."""

Columns = tuple[list[Any], ...]
_MOST_MAPS = 60
_KEPT = 200
_UNSOUND = 10 * limits.NUMBER
"""In place of a cost that is not above 0. That is no fault where the terms have other values."""


class Term(NamedTuple):
    ask: Callable[[World, int, int], Any]
    """Given the piece and a hex: the value there, or else a `Partition`, given the piece's hex.

    A personal one about where the piece stands gives the value there.
    """
    about: int
    is_by_hex: bool
    """Such a term looks only at the pieces of some hexes, and is asked again when those change."""
    is_personal: bool
    """Whether it can differ between two pieces of one sort."""
    minds: Callable[[World, int, int], bool] | None
    """Given the moving piece and another: no if the other's side and type make it pass it over."""


@dataclass(slots=True, eq=False)
class Survey:
    """What the terms come to for one sort of piece, for as long as none changes."""

    partitions: list[Partition]
    """It is empty for a personal term that is not by hex, which is asked for each search."""
    reads: list[int]
    """For each term, the sides at any change of whose pieces it must be asked again in full."""
    watchers: dict[int, int]
    """By hex, where a term has ever looked at its pieces. Later surveys share it."""
    sides: int
    """All whose pieces can matter."""
    maps: dict[Hashable, CostMap] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class Prospect:
    """A survey as one world holds it, until a piece is written on a side that can matter."""

    survey: Survey
    costs: CostMap | None
    """None if that can differ between two pieces of the sort."""
    key: Hashable
    """What the remainder reads."""
    minded: int
    """One bit for each piece that can matter, but for those that a personal term notes itself."""
    personal: int
    """Those of them that matter to a personal term."""


class Outdated(NamedTuple):
    """Which routes that were found by an earlier survey no longer hold."""

    prospect: Prospect | None
    starts: int
    """Any from one of these hexes."""
    origins: int
    """And any that can step out of one of these."""
    cheapest: Number
    """The least that a step costs."""


class PieceCosts:
    def __init__(
        self,
        grid: Grid,
        remainder: Callable[..., Any],
        tuning: Tuning,
        terms: Sequence[Term],
        key: Key,
        *,
        columns: tuple[int, ...],
        reads_land: bool,
        reads_anyone: bool,
        entries: Sequence[Entry],
    ) -> None:
        """`columns` are the pieces' variables that matter, starting with hex, side and type.

        `entries` are for the prospects of each side.
        """
        self._grid, self._remainder, self._tuning, self._terms = grid, remainder, tuning, terms
        self._key, self._columns = key, itemgetter(*columns)
        self._reads_land, self._reads_anyone = reads_land, reads_anyone
        self._tells_pieces_apart = any(term.is_by_hex and term.is_personal for term in terms)
        self._is_by_hex = any(term.is_by_hex for term in terms)
        assert tuning.cost_key
        self._entries, self._cost_key = entries, tuning.cost_key
        self._personal = [
            (at, term)
            for at, term in enumerate(terms)
            if term.about == STANDING or (term.is_personal and not term.is_by_hex)
        ]
        """Those because of which two pieces with one survey can have different maps."""
        self._minded: dict[Hashable, tuple[Any, tuple[int, int, int, Any]]] = {}
        self._prospects: dict[Hashable, tuple[Prospect, int, Any, list[Any]]] = {}
        """The latest of each sort, its sides, what picks its pieces, and what that picked."""
        self._latest: dict[Hashable, tuple[Survey, Columns, int]] = {}
        """For each sort: its survey, the columns when that was last right, and for which piece."""
        self._prices: dict[tuple[Any, ...], StepCosts] = {}
        self._unsound: set[tuple[Any, ...]] = set()
        self._given_up: set[Hashable] = set()
        self._minds_friends = False
        self._cheapest: Number = NEVER

    @inlined
    def prospect(self, world: World, unit: int) -> Prospect | None:
        """None if a part fails, or the values are too many. Then each step is to be asked for."""
        entry = self._entries[world[SIDE][unit]]
        key = self._key(world, unit), self._cost_key(world, unit), self._tells_pieces_apart and unit
        known = world[MEMO][entry.at].get(key) if world[VALID] & entry.bit else None
        return known or self._new_prospect(world, unit, entry, key)

    def _new_prospect(
        self, world: World, unit: int, entry: Entry, key: tuple[Hashable, ...]
    ) -> Prospect | None:
        """Most writes on a side that can matter are to pieces that cannot."""
        if key[0] in self._given_up:
            return None
        known = self._prospects.get((key, world[LAND]))
        if not (known and len(known[3][0]) == len(world[SIDE])) or known[3] != self._picked(
            world, known[2]
        ):
            if not (known := self._prospected(world, unit, key)):
                return None
            if len(self._prospects) > _KEPT:
                self._prospects.clear()
            self._prospects[key, world[LAND]] = known
        entry.rest_on(known[1])
        if not world[VALID] & entry.bit:
            entry.hold(world, {})
        world[MEMO][entry.at][key] = known[0]
        return known[0]

    def _picked(self, world: World, pick: Any) -> list[Any]:
        return [tuple(world[SIDE]), tuple(world[TYPE]), *map(pick, self._columns(world))]

    def _prospected(
        self, world: World, unit: int, key: tuple[Hashable, ...]
    ) -> tuple[Prospect, int, Any, list[Any]] | None:
        left, world[STEPS] = world[STEPS], limits.STEPS
        sort = (key[0], world[LAND]) if self._reads_land else key[0]
        cost_key = key[1], world[LAND]
        try:
            survey = self._survey(world, unit, sort)
            costs = None if self._personal else self._map(world, unit, survey, cost_key, {})
            sides, surveyed, personal, pick = self._whom_it_minds(world, unit, sort, survey)
        except FAILURES:
            self._given_up.add(key[0])
            return None
        finally:
            world[STEPS] = left
        found = Prospect(survey, costs, cost_key, surveyed | personal, personal)
        return found, sides, pick, self._picked(world, pick)

    def _whom_it_minds(
        self, world: World, unit: int, sort: Hashable, survey: Survey
    ) -> tuple[int, int, int, Any]:
        """The sides and the pieces that can matter to a survey, those to a personal term, and what
        picks the former from a column.
        """
        sides, rests_on = world[SIDE], [survey.reads, world[SIDE], world[TYPE]]
        known = self._minded.get(sort)
        if known is None or known[0] != rests_on:
            surveyed = personal = 0
            for term, read in zip(self._terms, survey.reads, strict=True):
                minds = None if self._tells_pieces_apart else term.minds
                minded = [p for p in range(len(sides)) if not minds or minds(world, unit, p)]
                if term.is_by_hex or not term.is_personal:
                    surveyed |= area_of(p for p in minded if term.is_by_hex or read & 2 << sides[p])
                elif term.minds:
                    personal |= area_of(minded)
            if len(self._minded) > _KEPT:
                self._minded.clear()
            pieces = hexes_of(surveyed)
            pick = itemgetter(*pieces) if pieces else len
            found = area_of(sides[piece] + 1 for piece in pieces), surveyed, personal, pick
            known = self._minded[sort] = list(map(list.copy, rests_on)), found
        return known[1]

    def own_map(self, world: World, unit: int, prospect: Prospect) -> CostMap | None:
        """Where a prospect has none. While orders are listed, a term that `minds` only some pieces
        leaves it to the prospect to say which. Any other notes what it reads.
        """
        left, world[STEPS], answers = world[STEPS], limits.STEPS, {}
        try:
            for at, term in self._personal:
                read, here = world[READ], world[HEX][unit]
                if not term.is_personal:
                    for value, area in prospect.survey.partitions[at].items():
                        if area >> here & 1:
                            answers[at] = value
                    continue
                answers[at] = term.ask(world, unit, here)
                if term.minds and world[ROOMS] is not None:
                    world[READ] = read | world[READ] & NEARBY
            return self._map(world, unit, prospect.survey, prospect.key, answers)
        except FAILURES:
            self._given_up.add(self._key(world, unit))
            return None
        finally:
            world[STEPS] = left

    def find(self, world: World, unit: int) -> CostMap | None:
        """A piece's map, with the sides that it rests on noted."""
        if not (prospect := self.prospect(world, unit)):
            return None
        rooms, world[ROOMS] = world[ROOMS], None
        costs = prospect.costs or self.own_map(world, unit, prospect)
        world[ROOMS] = rooms
        world[READ] |= prospect.survey.sides
        return costs

    def step_cost(self, world: World, unit: int, origin: int, hex: int) -> Number | None:
        """From a map, if one lasts while its side moves. That saves going through its enemies."""
        if self._personal or self._minds_friends or origin is None:
            return None
        if not (found := self.prospect(world, unit)):
            return None
        self._minds_friends = bool(found.minded >> unit & 1)
        world[READ] |= found.survey.sides
        return found.costs.exits[origin].get(hex)  # type: ignore[union-attr]

    def outdated(self, world: World, unit: int, old: Survey, hexes: Iterable[int]) -> Outdated:
        """Now that the pieces of some hexes have changed."""
        found = self.prospect(world, unit)
        if found is None or found.survey.watchers is not old.watchers:
            return Outdated(found, -1, 0, 0)
        new, changed, starts = found.survey, 0, 0
        if self._tells_pieces_apart:
            for hex in hexes:
                changed |= old.watchers.get(hex, 0)
        if new is not old:
            for term, before, after in zip(
                self._terms, old.partitions, new.partitions, strict=True
            ):
                for value, area in after.items():
                    if term.about == STANDING:
                        starts |= area ^ before.get(value, 0)
                    else:
                        changed |= area ^ before.get(value, 0)
        cheapest = 0 if self._personal else self._cheapest
        return Outdated(found, starts, changed and self._grid.spread(changed), cheapest)

    def _survey(self, world: World, unit: int, key: Hashable) -> Survey:
        columns, known = self._columns(world), self._latest.get(key)
        if known is None:
            if len(self._latest) > _KEPT:
                self._latest.clear()
            blank = Survey([{} for _ in self._terms], [-1] * len(self._terms), {}, -1)
            survey = self._revised(
                world, unit, blank, dict.fromkeys(range(len(self._terms)), (-1, ()))
            )
        else:
            survey, before, asker = known
            is_another = self._tells_pieces_apart and asker != unit
            if columns == before and not is_another:
                return survey
            pieces, changes = _differing(before, columns), {}
            are_alike = before[1] == columns[1] and before[2] == columns[2]
            for at, term in enumerate(self._terms):
                minded = pieces
                if term.minds and are_alike:
                    minded = [piece for piece in pieces if term.minds(world, unit, piece)]
                if is_another and term.is_by_hex:
                    minded = [*minded, asker, unit]
                sides, hexes = _whereabouts(minded, before, columns)
                if sides & survey.sides:
                    changes[at] = sides, hexes
            if changes:
                survey = self._revised(world, unit, survey, changes)
        self._latest[key] = survey, tuple(map(list.copy, columns)), unit
        return survey

    def _revised(
        self, world: World, unit: int, old: Survey, changes: Mapping[int, tuple[int, Iterable[int]]]
    ) -> Survey:
        """By term, `changes` has the sides of the pieces that differ, and their hexes."""
        partitions, reads, watchers = old.partitions.copy(), old.reads.copy(), old.watchers
        everyone = (1 << len(world[PIECES_OF])) - 1 << 1
        outer = world[READ], world[SEEN], world[ROOMS]
        world[SEEN], world[ROOMS] = set(), None
        try:
            for at, (sides, hexes) in changes.items():
                ask, _, is_by_hex, is_personal, _ = self._terms[at]
                is_void, world[READ] = reads[at] & sides, 0
                if is_by_hex:
                    area = self._grid.area if is_void else 0
                    for hex in hexes:
                        area |= watchers.get(hex, 0)
                    partitions[at] = _asked(world, unit, ask, area, partitions[at], watchers)
                    reads[at] = world[READ] & everyone | (0 if is_void else reads[at])
                elif is_personal:
                    reads[at] = 0
                elif is_void:
                    partitions[at] = ask(world, unit, 0)
                    is_anyone = self._reads_anyone or world[READ] & NEARBY
                    reads[at] = everyone if is_anyone else world[READ]
        finally:
            world[READ], world[SEEN], world[ROOMS] = outer
        if partitions == old.partitions and reads == old.reads:
            return old
        sides = everyone * self._is_by_hex
        for read in reads:
            sides |= read
        return Survey(partitions, reads, watchers, sides)

    def _map(
        self, world: World, unit: int, survey: Survey, key: Hashable, answers: dict[int, Any]
    ) -> CostMap:
        """`answers` are those of the personal terms."""
        for answer in answers.values():
            key = key, tuple(answer.items()) if type(answer) is dict else answer
        found = survey.maps.get(key)
        if found is None:
            partitions = survey.partitions.copy()
            for at, answer in answers.items():
                is_value = self._terms[at].about == STANDING
                partitions[at] = {answer: self._grid.area} if is_value else answer
            if len(survey.maps) > _KEPT:
                survey.maps.clear()
            found = survey.maps[key] = self._mixed(world, unit, partitions)
            self._cheapest = min(self._cheapest, found.cheapest)
        return found

    def _mixed(self, world: World, unit: int, partitions: list[Partition]) -> CostMap:
        """The largest area comes first, so that a flood far from all pieces can be kept."""
        whole = self._grid.area
        classes: list[tuple[int, int, tuple[Any, ...]]] = [(whole, whole, ())]
        for term, partition in zip(self._terms, partitions, strict=True):
            parts = sorted(partition.items(), key=_smallness)
            classes = [
                (left & area, entered, (*values, value))
                if term.about == LEFT
                else (left, entered & area, (*values, value))
                for left, entered, values in classes
                for value, area in parts
                if (left if term.about == LEFT else entered) & area
            ]
        rows: dict[int, list[Any]] = {}
        for left, entered, values in classes:
            prices = self._prices.get(values) or self._new_prices(values)
            costs = prices.kept(world, unit)
            if values in self._unsound:
                origins, hexes = _unsound_steps(costs)
                if origins & left and hexes & entered:
                    raise ValueError
            rows.setdefault(left, []).append((entered, costs))
        return costs if len(classes) == 1 else MixedCosts(list(rows.items()))

    def _new_prices(self, values: tuple[Any, ...]) -> StepCosts:
        if len(self._prices) >= _MOST_MAPS:
            raise OverflowError
        remainder = self._remainder

        def step_cost(world: World, unit: int, origin: int, hex: int) -> Any:
            if (cost := remainder(world, unit, origin, hex, *values)) > 0:
                return cost
            self._unsound.add(values)
            return _UNSOUND

        return self._prices.setdefault(values, StepCosts(self._grid, step_cost, self._tuning))


@lru_cache(_MOST_MAPS)
def _unsound_steps(costs: CostMap) -> tuple[int, int]:
    """Where they start, and where they end."""
    exits = enumerate(costs.exits)
    steps = [(origin, hex) for origin, its in exits for hex in its if its[hex] == _UNSOUND]
    return area_of(origin for origin, _ in steps), area_of(hex for _, hex in steps)


def _smallness(part: tuple[Any, int]) -> tuple[int, int]:
    return -part[1].bit_count(), part[1]


def _differing(before: Columns, now: Columns) -> list[int]:
    pieces: list[int] = []
    for old, new in zip(before, now):  # noqa: B905 (`strict` would double the time)
        if old != new:
            pieces += compress(count(), map(ne, old, new))
    if len(before[0]) != len(now[0]):
        pieces += range(*sorted([len(before[0]), len(now[0])]))
    return pieces


def _whereabouts(pieces: list[int], before: Columns, now: Columns) -> tuple[int, list[Any]]:
    """The sides and the hexes of some pieces, then and now."""
    sides, hexes = 0, []
    for piece in pieces:
        for columns in (before, now):
            if piece < len(columns[0]):
                sides |= 2 << columns[1][piece]
                hexes.append(columns[0][piece])
    return sides, hexes


def _asked(
    world: World,
    unit: int,
    ask: Callable[..., Any],
    area: int,
    old: Partition,
    watchers: dict[int, int],
) -> Partition:
    """A partition with a term asked again in each hex of an area."""
    found, seen = {value: its ^ its & area for value, its in old.items()}, world[SEEN]
    seen.clear()
    for hex in hexes_of(area):
        value, bit = ask(world, unit, hex), 1 << hex
        found[value] = found.get(value, 0) | bit
        for other in seen:
            watchers[other] = watchers.get(other, 0) | bit
        seen.clear()
    return {value: its for value, its in found.items() if its}
