"""Aims that take two steps: a piece picks something up in one place, and it pays in another."""

from typing import Any, NamedTuple

from melthoen.bots.study.drill import Drill
from melthoen.bots.study.notes import Notes
from melthoen.bots.study.reading import owned_by
from melthoen.bots.study.scouting import COUNTERS, Measure, Scouting, less, rank, whole
from melthoen.bots.study.sites import Site, Sites
from melthoen.core.api import area_of, hexes_of

_CLASSES = 40
_SCOUTS = 6


class Haul(NamedTuple):
    side: int
    variable: str
    """The flag or number of a piece that says what it carries."""
    kinds: list[int]
    """Those of the side's pieces that can fetch it."""
    source: Site
    sink: Site
    pay: Measure
    """For one load."""


def find_hauls(sites: Sites, notes: Notes) -> list[Haul]:
    found = []
    for name in _loads(sites.drill, {*sites.counters}):
        for side in sites.stage.sides:
            search = _Search(sites, name, side)
            if row := notes.get(f"haul {name} {side}", search.run):
                kinds, sources, sinks, pay = row
                source, sink = (Site(hexes[0], area_of(hexes)) for hexes in (sources, sinks))
                found.append(Haul(side, name, kinds, source, sink, pay))
    return found


def _loads(drill: Drill, counters: set[str]) -> list[str]:
    """The lasting flags and numbers of a piece that an aim, or what serves one, looks at."""
    reading, weapons = drill.reading, {weapon.action for weapon in drill.weapons}
    aims = reading.scoring | reading.deciding | counters
    deeds = [reading.moments, *(reading.does[a] for a in reading.actions if a not in weapons)]
    prizes = aims - {*owned_by("unit", aims)}
    asked = aims.union(*(deed.reads for deed in deeds if deed.writes & prizes))
    given = frozenset[str]().union(*(deed.writes for deed in deeds))
    lasting = reading.portable - drill.passing - drill.wounds - {reading.strength}
    names = owned_by("unit", asked & given & lasting)
    return [name for name in names if reading.kind_of(name) in ("flag", "number")]


class _Search:
    """Looks at one hex of each class, with the scouts empty and then laden."""

    def __init__(self, sites: Sites, name: str, side: int) -> None:
        self.sites, self.name, self.side = sites, name, side

    def run(self) -> list[Any]:
        sites, name, side = self.sites, self.name, self.side
        scouting = Scouting(sites.drill, sites.stakes, [*sites.counters, name])
        at, scene = COUNTERS + scouting.counters.index(name), scouting.field(side)
        scouts = [s for s in scouting.scouts(side) if not scene.ahead.read(name, s)][:_SCOUTS]
        common, *rare = scouting.classes
        classes = sorted(rare, key=len)[:_CLASSES]
        classes += [self._beside(hexes, common) for hexes in classes] if scouting.work else []

        def gain(some: list[int], hex: int) -> Measure:
            return whole(scouting.visit(scene, side, some, hex, 2))

        usual = gain(scouts, common[len(common) // 2])
        empty = [(hexes, gain(scouts, hexes[0])) for hexes in classes if hexes]
        sources = [hexes for hexes, measure in empty if measure[at] > usual[at]]
        kinds = [s for s in scouts if sources and gain([s], sources[0][0])[at] > 0]
        if not kinds:
            return []
        carrier, amount = kinds[:1], gain(kinds[:1], sources[0][0])[at]
        alone = [(hexes, gain(carrier, hexes[0])) for hexes, _ in empty]
        with scene.trying():
            scene.set(name, kinds[0], sites.reading.kind_of(name) == "flag" or int(amount))
            pays = [(hexes, less(gain(carrier, hexes[0]), other)) for hexes, other in alone]
            elsewhere = gain(carrier, common[len(common) // 2])
        elsewhere = less(elsewhere, gain(carrier, common[len(common) // 2]))
        pays = [(hexes, less(pay, elsewhere)) for hexes, pay in pays if hexes not in sources]
        pays = [(hexes, pay[:at] + pay[at + 1 :]) for hexes, pay in pays]
        best = max([pay for _, pay in pays], key=rank, default=[])
        if not best or rank(best) <= rank([0.0] * len(best)):
            return []
        sinks = [hexes for hexes, pay in pays if rank(pay) == rank(best)]
        return [
            kinds,
            *(sorted({h for hexes in end for h in hexes}) for end in (sources, sinks)),
            best,
        ]

    def _beside(self, hexes: list[int], common: list[int]) -> list[int]:
        return list(hexes_of(self.sites.grid.spread(area_of(hexes)) & area_of(common)))
