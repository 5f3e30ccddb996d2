"""The places that pay: a survey of the map, and what each kind of piece gains by each find."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain
from statistics import median_low
from typing import Any

from melthoen.bots.study.drill import Drill
from melthoen.bots.study.idling import quiet_round
from melthoen.bots.study.notes import Notes
from melthoen.bots.study.reading import owned_by
from melthoen.bots.study.scouting import (
    COUNTERS,
    LEAD,
    Measure,
    Payoff,
    Scouting,
    less,
    rank,
    whole,
)
from melthoen.bots.study.stage import Ground, Scene
from melthoen.bots.study.stakes import Stakes, decisive
from melthoen.core.api import area_of, hexes_of

_SCOUTS = 16
_SAMPLE = 20
_GLANCES = 1_500
_PROBES = 500
_NOTHING = (0.0, 0.0, 0.0, 0.0)
_SEPARATE = 6
_MOST_PLACES = 24
_LIKE_HEXES = 30
_TEAM = 40
_NOISE = 1e-9


@dataclass(eq=False)
class Site:
    hex: int
    """The hex that pays or, for a zone, one of them."""
    stands: int
    """Where a piece must be for it."""
    is_zone: bool = False
    """Whether each piece earns by coming there, however many have."""
    sticks: bool = False
    """Whether it stays a side's when the piece has gone."""
    is_slow: bool = False
    """Whether any of its pay comes only as phases pass."""
    is_wide: bool = False
    """Whether it is an area that pays a side once, perhaps only if it is the stronger there."""
    partners: dict[int, list[int]] = field(default_factory=dict)
    """For a side that needs several places at once, enough of the others."""

    @property
    def is_plain(self) -> bool:
        """Whether it pays for standing in it, and not for work done from beside it."""
        return self.stands == 1 << self.hex


class Sites(Scouting):
    def __init__(self, drill: Drill, stakes: Stakes, stocks: Iterable[str], notes: Notes) -> None:
        tracked = (track.variable for track in stakes.tracks)
        super().__init__(drill, stakes, {*tracked, *owned_by("side", stocks)})
        self.notes = notes
        found = notes.get("sites", lambda: [self._survey(side) for side in self.stage.sides])
        self.neutral: list[int] = [survey["neutral"] for survey in found]
        """For each side, a hex that pays it nothing."""
        self.all = self._merged(found)

    def _survey(self, side: int) -> dict[str, Any]:
        """Glance at every hex, look closely at one of each class, and then around each find."""
        scene, scouts, grid = self.field(side), self.scouts(side)[:_SCOUTS], self.grid
        for_a_glance = grid.hexes[:: 1 + len(grid.hexes) // _GLANCES]
        few = scouts[: max(1, _GLANCES // len(for_a_glance))]
        seen = {hex: self.visit(scene, side, few, hex, 0) for hex in for_a_glance}
        glanced = median_low([payoff.at_once for payoff in seen.values()])
        sample = grid.hexes[:: 1 + len(grid.hexes) // _SAMPLE]
        firsts = [hexes[len(hexes) // 2] for hexes in self.classes]
        queue = [*sample, *firsts, *(hex for hex in seen if seen[hex].at_once != glanced)]
        close = {hex: self.visit(scene, side, scouts, hex, 2) for hex in dict.fromkeys(sample)}
        neutral = median_low([(rank(whole(payoff)), hex) for hex, payoff in close.items()])[1]
        paying: dict[int, Payoff] = {}
        alike = {hex: hexes for hexes in self.classes for hex in hexes}
        queue += [near for hex in firsts for near in grid.neighbours[hex][:1] if self.work]
        done: set[int] = set()
        for hex in queue:
            if hex not in done and len(done) < _PROBES:
                done.add(hex)
                payoff = close.get(hex) or self.visit(scene, side, scouts, hex, 2)
                if rank(whole(gain := _beyond(payoff, close[neutral]))) > _NOTHING:
                    paying[hex] = gain
                    queue += [*grid.neighbours[hex], *alike[hex][:_LIKE_HEXES]]
                    queue += grid.neighbours[gain.subject] if gain.subject >= 0 else ()
        found = [
            [hex, p.subject, p.leaves, any(p.each_turn + p.at_the_end), rank(whole(p))[-1]]
            for hex, p in sorted(paying.items())
        ]
        loose = area_of(hex for hex, pay in paying.items() if pay.subject < 0 and not pay.leaves)
        areas = [a for a in self._wide_parts(loose) if self._pays_once(side, scouts, a, neutral)]
        doubtful = loose if loose.bit_count() <= _MOST_PLACES and len(scouts) > 1 else 0
        alone = area_of(paying) ^ self._unpaid(side, scouts[0], doubtful, neutral) if paying else 0
        sets = self._winning_set(side, scouts) or self._scoring_set(side, alone)
        return {"neutral": neutral, "paying": found, "areas": areas, "sets": sets or [[], []]}

    def _unpaid(self, side: int, scout: int, area: int, neutral: int) -> int:
        """The hexes of an area that pay one scout nothing, if they have paid a crowd of them."""
        visit = cache(lambda hex: self.visit(self.field(side), side, [scout], hex, 2))
        gains = {hex: _beyond(visit(hex), visit(neutral)) for hex in hexes_of(area)}
        return area_of(hex for hex, gain in gains.items() if rank(whole(gain)) <= _NOTHING)

    def _wide_parts(self, area: int) -> Iterator[int]:
        """Each large named area within an area, and each large part of the rest."""
        for named in sorted(self.reading.named_areas, key=int.bit_count):
            if named.bit_count() > _SEPARATE and named & area == named:
                area ^= named
                yield named
        yield from (part for part in self._parts(area) if part.bit_count() > _SEPARATE)

    def _pays_once(self, side: int, scouts: Sequence[int], area: int, neutral: int) -> bool:
        """Whether a second piece adds nothing, as where the majority in a province scores."""
        scene, hexes = self.field(side), hexes_of(area)
        with scene.trying():
            self._occupy(scene, side, hexes[:1])
            there, elsewhere = (self.visit(scene, side, scouts, h, 2) for h in (hexes[-1], neutral))
            return rank(whole(_beyond(there, elsewhere))) <= _NOTHING
        return False

    def _scoring_set(self, side: int, paying: int) -> list[list[int]]:
        """Hexes that score only together, as a hill does for a side that holds most of it."""
        scene, asked = self.field(side), self.reading.scoring | self.reading.moments.reads
        if "unit.hex" not in asked or not self.stage.armies[side]:
            return []
        plain, *special = ([hex for hex in its if not paying >> hex & 1] for its in self.classes)
        hexes = [hex for its in reversed(special) for hex in its[:_SEPARATE]]
        del hexes[min(len(plain), _TEAM) :]

        def pay(some: Sequence[int]) -> Measure:
            with scene.trying():
                self._occupy(scene, side, [*some, *plain[len(some) : len(hexes)]])
                return self.after_a_turn(scene, side, [], 1)
            return self.measure(scene, side, [])

        def decides(some: Sequence[int]) -> bool:
            gain = less(pay(some), usual)
            return max(gain[LEAD], *gain[COUNTERS:], 0) > _NOISE

        usual = pay([])
        needed, others = decisive(hexes, decides)
        return [needed, others] if len(needed) > 1 else []

    def _winning_set(self, side: int, scouts: Sequence[int]) -> list[list[int]]:
        """Hexes that win only together: enough of them, and the others that would do as well."""
        reading, scene = self.reading, self.field(side)
        asked = reading.deciding | (reading.moments.reads if self._time_decides else set())
        if not asked & {"unit.hex", *reading.land} or not scouts:
            return []
        start = self.stakes.verdicts(scene)[side]
        hexes = [hex for hexes in reversed(self.classes) for hex in hexes[:_SEPARATE]][:200]

        def decides(some: Sequence[int]) -> bool:
            with scene.trying():
                self._occupy(scene, side, some)
                rounds = chain([None], quiet_round(scene.ahead) if self._time_decides else ())
                return any(self.stakes.verdicts(scene)[side] > start for _ in rounds)
            return False

        found = {hex for part in decisive(hexes, decides) for hex in part}
        alike = sorted(hex for its in self.classes if not found.isdisjoint(its) for hex in its)
        needed, others = decisive(hexes, decides, alike[:_GLANCES]) if found else ([], [])
        return [needed, others] if len(needed) > 1 else []

    @cached_property
    def _time_decides(self) -> bool:
        """Whether a sudden win may wait for a rule to note it, as a turn or a phase ends."""
        reading = self.reading
        noted = reading.deciding & reading.moments.writes & reading.portable
        return any(not name.startswith("unit.") for name in noted)

    def _occupy(self, scene: Scene, side: int, hexes: Iterable[int]) -> None:
        army = self.stage.armies[side]
        sort = max(army, key=lambda sort: (sort.type["fights"], army.count(sort)))
        for hex in hexes:
            scene.edit.arrive(scene.add(sort, self.camp(side)), hex)

    def _merged(self, surveys: list[dict[str, Any]]) -> list[Site]:
        sites: dict[Any, Site] = {}
        for side, survey in enumerate(surveys):
            for area in survey["areas"]:
                middle = hexes_of(area)[area.bit_count() // 2]
                sites.setdefault(
                    ("area", area), Site(middle, area, is_slow=self.time_pays, is_wide=True)
                )
            rows = [r for r in survey["paying"] if not any(a >> r[0] & 1 for a in survey["areas"])]
            loose = [row for row in rows if row[1] < 0]
            best = max((row[4] for row in loose), default=0)
            spread = self._stretches(area_of(row[0] for row in loose))
            faint = [r for r in loose if (r[2] or spread >> r[0] & 1) and r[4] < 0.7 * best]
            wide = self._stretches(area_of(row[0] for row in loose if row not in faint))
            zone = [row for row in loose if row[2] or wide >> row[0] & 1]
            for row in (row for row in rows if row not in faint):
                hex, subject, _, is_slow, _ = row
                key = ("zone", side) if row in zone else subject if subject >= 0 else hex
                site = sites.setdefault(key, Site(hex if subject < 0 else subject, 0, row in zone))
                site.stands |= 1 << hex
                site.is_slow |= is_slow
                site.sticks |= subject >= 0
            needed, others = survey["sets"]
            for hex in needed + others:
                is_zone = len(others) > 2 * _SEPARATE
                site = sites.setdefault(("zone", side) if is_zone else hex, Site(hex, 0, is_zone))
                site.stands |= 1 << hex
                site.is_slow |= self.time_pays
                partners = [h for h in needed if h != hex][-len(needed) + 1 :]
                site.partners.setdefault(side, partners)
        return list(sites.values())

    def _stretches(self, area: int) -> int:
        """The parts of an area that are too wide, or too many, to be fought for hex by hex."""
        if area.bit_count() > _MOST_PLACES:
            return area
        return sum(part for part in self._parts(area) if part.bit_count() > _SEPARATE)

    def _parts(self, area: int) -> Iterator[int]:
        while area:
            part = 1 << hexes_of(area)[0]
            while part != (part := self.grid.spread(part) & area):
                pass
            area &= ~part
            yield part

    def payoff(self, site: Site, kind: int, ground: Ground, stocks: tuple[Any, ...]) -> Payoff:
        """For a kind of piece, if the site's hex is like that and its side has so much in stock."""

        side = self.stage.opening.ahead.sides[kind]

        def gain(partners: list[int]) -> Payoff:
            scene, depth, stands = self.field(side), 1 + site.is_slow, hexes_of(site.stands)
            stand = site.hex if site.hex in stands else stands[len(stands) // 2]
            found = self.visit(scene, side, [kind], self.neutral[side], 0)
            with scene.trying():
                for name, amount in zip(self.needed_stocks, stocks, strict=True):
                    scene.set(name, side, amount)
                self._occupy(scene, side, partners)
                self.stage.lay(scene, site.hex, ground)
                elsewhere = self.visit(scene, side, [kind], self.neutral[side], depth)
                return _beyond(self.visit(scene, side, [kind], stand, depth), elsewhere)
            return _beyond(found, found)

        def measure() -> list[Any]:
            """What it pays only with its partners is shared among them all."""
            found, partners = gain([]), site.partners.get(side, [])
            for own, more in zip(found[:4], gain(partners)[:4], strict=True) if partners else ():
                own[:] = [a + (b - a) / (1 + len(partners)) for a, b in zip(own, more, strict=True)]
            return list(found)

        key = f"payoff {site.hex} {site.is_zone} {kind} {ground!r} {stocks!r}"
        return Payoff(*self.notes.get(key, measure))

    def can_be_taken_back(self, site: Site) -> bool:
        """Whether a side's score falls if an enemy comes to a place after it."""
        for side in self.stage.sides:
            for foe in self.stage.enemies[side][:1] if self.stage.armies[side] else ():
                scene, scores = self.field(side), []
                with scene.trying():
                    for one in (side, foe) if self.stage.armies[foe] else ():
                        self._occupy(scene, one, [site.hex])
                        scores.append(scene.state.ask("score", side))
                        for piece in scene.ahead.pieces_at[site.hex]:
                            scene.edit.put(piece, self.camp(one))
                if scores[1:] and scores[1] < scores[0]:
                    return True
        return False

    @cached_property
    def area(self) -> int:
        return area_of(hex for site in self.all for hex in hexes_of(site.stands))


def _beyond(payoff: Payoff, usual: Payoff) -> Payoff:
    parts = [less(own, other) for own, other in zip(payoff[:4], usual[:4], strict=True)]
    return Payoff(*parts, payoff.subject, payoff.leaves)  # type: ignore[call-arg,arg-type]
