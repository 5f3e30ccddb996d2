"""Which rules price the steps that a search for routes could take, for games that count rules."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from melthoen.core.board.grid import area_of, hexes_of
from melthoen.core.runtime import limits
from melthoen.core.runtime.land import Land
from melthoen.core.runtime.prices import Prices
from melthoen.core.runtime.slots import FIRED, LAND, STEPS, World

_KEPT_SORTS = 200


@dataclass(slots=True)
class _Survey:
    """What is known for one sort of piece."""

    land: Land
    known: int = 0
    """The hexes whose exits have been priced on that land."""
    areas: dict[int, int] = field(default_factory=dict)
    """By the rules that fired together, the hexes out of which they did."""


class Tolls:
    """A search reads its costs from a map, so the rules behind them have to be asked apart."""

    def __init__(self, prices: Prices) -> None:
        self.prices = prices
        self._surveys: dict[Hashable, _Survey] = {}

    def count(self, world: World, unit: int, origins: int) -> None:
        """Note the rules that price any step out of an area."""
        survey, fired = self._survey(world, unit), world[FIRED]
        left, areas = world[STEPS], survey.areas
        for origin in hexes_of(origins & ~survey.known):
            world[FIRED], world[STEPS] = 0, limits.STEPS
            self.prices.exits(world, unit, origin)
            areas[world[FIRED]] = areas.get(world[FIRED], 0) | 1 << origin
        survey.known |= origins
        for rules, area in areas.items():
            if area & origins:
                fired |= rules
        world[FIRED], world[STEPS] = fired, left

    def _survey(self, world: World, unit: int) -> _Survey:
        """With whatever the land has outdated dropped."""
        key, land = self.prices.key(world, unit), world[LAND]
        survey = self._surveys.get(key)
        if survey is None or (survey.land is not land and not self.prices.tuning.costs_are_local):
            if len(self._surveys) > _KEPT_SORTS:
                self._surveys.clear()
            survey = self._surveys[key] = _Survey(land)
        elif survey.land is not land:
            neighbours = self.prices.grid.neighbours
            hexes = land.differing(survey.land)
            others = ~area_of(near for hex in hexes for near in (hex, *neighbours[hex]))
            survey.land, survey.known = land, survey.known & others
            survey.areas = {rules: area & others for rules, area in survey.areas.items()}
        return survey
