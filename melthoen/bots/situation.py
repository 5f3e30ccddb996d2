"""What is the same for all the pieces of a side, in the position in which it must decide."""

from collections.abc import Collection, Hashable, Mapping
from functools import cached_property
from heapq import nsmallest
from math import fsum

from melthoen.bots import weights
from melthoen.bots.claims import Claims
from melthoen.bots.forecast import Forecast
from melthoen.bots.hints import Hints
from melthoen.bots.outlook import Outlook
from melthoen.core.api import Destinations, area_of, hexes_of
from melthoen.core.api.lookahead import Cell

_MANY = 32
_FRONTAGE = 6
_IN_TIME = 0.7
"""With so much of the game to come, a side that is behind can afford to wait."""
_FATAL = 0.9
"""Ground that is worth nearly all of a sudden win is that win, and there is no taking it back."""


class Situation:
    """Make it and ask it only in that position, unless a method says otherwise."""

    def __init__(self, outlook: Outlook, claims: Claims, hints: Hints) -> None:
        self.outlook, self.claims, self.hints = outlook, claims, hints
        ahead, sides = outlook.ahead, outlook.study.stage.sides
        self._camps: list[list[int]] = [[], []]
        """The pieces of its side and its allies, and those of its enemies."""
        for side in sides:
            self._camps[side in claims.enemies] += ahead.pieces_of[side]
        units = [piece for side in claims.enemies for piece in ahead.units_of[side]]
        self.foes_area = area_of([ahead.last_hexes[piece] for piece in units])
        self.leads = claims.leads
        self.caution = outlook.study.temper.caution * (1 if self.leads else weights.BEHIND)
        self._theatres: dict[Hashable, Forecast] = {}
        self._securities: dict[Hashable, float] = {}

    def nearby(self, hex: int, area: int) -> int:
        """All of a small area. Of a large one, a part near a hex, which its neighbours share."""
        if area.bit_count() <= _MANY:
            return area
        grid, near = self.outlook.grid, 1 << hex
        for _ in grid.hexes:
            if near & area:
                break
            near = grid.spread(near)
        first = hexes_of(near & area or area)[0]
        return area & grid.within(hexes_of(area & grid.within(first, _FRONTAGE))[0], 2 * _FRONTAGE)

    def around(self, hex: int, *, hostile: bool) -> list[int]:
        """Our pieces or the enemy's or, in a large army, enough of those near a hex."""
        camp, ahead, near = self._camps[hostile], self.outlook.ahead, 1 << hex
        if len(camp) <= _MANY:
            return camp
        area = self._areas[hostile]
        while (near & area).bit_count() < weights.THEATRE and area & ~near:
            if near == (near := self.outlook.grid.spread(near)):
                break
        found = (piece for at in hexes_of(near & area) for piece in ahead.pieces_at[at])
        return [piece for piece in found if (ahead.sides[piece] in self.claims.enemies) is hostile]

    @cached_property
    def _areas(self) -> list[int]:
        hexes = self.outlook.ahead.last_hexes
        return [area_of([hexes[piece] for piece in camp]) for camp in self._camps]

    def theatre(self, hex: int) -> Forecast:
        """A forecast for the pieces of each side that are nearest to a hex and to its enemy.

        So a decision costs no more in a large army than in a small one.
        """
        if hex not in self._theatres:
            distance, hexes = self.outlook.grid.distance, self.outlook.ahead.last_hexes
            cast, size = [], weights.THEATRE
            camps = [self.around(hex, hostile=hostile) for hostile in (False, True)]
            for camp in camps:
                if len(camp) > size:
                    foes = map(hexes.__getitem__, camps[True])
                    foe = min(foes, key=lambda at: distance(hex, at), default=hex)
                    gaps = [(distance(hex, hexes[p]) + distance(foe, hexes[p]), p) for p in camp]
                    own = self.outlook.ahead.pieces_at[hex]
                    camp = [p for _, p in nsmallest(size, gaps)] + [p for p in own if p in camp]
                cast += camp
            if (key := tuple(sorted(set(cast)))) not in self._theatres:
                self._theatres[key] = Forecast(self.outlook, self.claims, key)
            self._theatres[hex] = self._theatres[key]
        return self._theatres[hex]

    @cached_property
    def forces(self) -> list[list[float]]:
        """Ours and the enemy's, at each place."""
        if not self.claims.places:
            return [[], []]
        return [self.claims.forces(self.outlook.forces(camp)) for camp in self._camps]

    @cached_property
    def restraint(self) -> float:
        """It falls from 1 as time runs out for a side that does not lead and is not at grips."""
        claims, outlook = self.claims, self.outlook
        left = claims.clock.moves[claims.side] / (_IN_TIME * outlook.study.stage.last_turn)
        if self.leads or left >= 1:
            return 1.0
        own = self._areas[False]
        engaged = outlook.grid.spread(self.foes_area) & own
        return 1.0 if 2 * engaged.bit_count() >= own.bit_count() else left * left

    @cached_property
    def edge(self) -> float:
        """From -1 to 1: how much the stronger our forces are. A ratio of 2 to 1 is the most."""
        ours, theirs = (
            fsum([its.mass * (1 if its.arms else 0.5) for _, its in forces if its.fights])
            for forces in map(self.outlook.forces, self._camps)
        )
        return max(-1.0, min(1.0, 3 * (ours - theirs) / (ours + theirs or 1)))

    @cached_property
    def coming(self) -> Mapping[int, int]:
        """For each friend that has yet to move, the hexes that it can move to."""
        ahead = self.outlook.ahead
        done = {piece for piece, type in ahead.orders_this_phase() if type.moves_its_piece}
        return {
            group.piece: Destinations(group).area
            for group in ahead.state.legal_actions().groups()
            if group.type.moves_its_piece and group.piece is not None and group.piece not in done
        }

    @cached_property
    def quarry(self) -> int:
        """The enemies on whom the game rides or, with none, all those that fight."""
        hexes, study, riding = self.outlook.ahead.last_hexes, self.outlook.study, self.claims.riding
        keys = [piece for piece in self._camps[True] if riding.get(piece, 0) > study.worth.piece]
        keys = [p for p in keys if not study.sites.area >> hexes[p] & 1 or study.stakes.is_key(p)]
        return area_of(hexes[piece] for piece in keys) or self.foes_area

    def security_after(self, theatre: Forecast, changed: Collection[Cell] = ()) -> float:
        """What the places come to, less what the enemy can do in his next turn.

        It may be asked in a trial, given all that has changed in it.
        """
        ahead, telling = self.outlook.ahead, self.outlook.study.telling
        if ahead.winners is not None:
            return 0.0
        cells = frozenset([(*cell, ahead.read(*cell)) for cell in changed if cell[0] in telling])
        if (key := (theatre, cells)) not in self._securities:
            forecast = theatre.after(changed) if changed else theatre
            harm, ground = forecast.danger()
            is_fatal = ground >= _FATAL * weights.SUDDEN * self.outlook.study.worth.victory
            ground *= 1 / weights.SUDDEN if is_fatal else self.claims.guarding
            self._securities[key] = forecast.tenure() - ground - weights.FEAR * self.caution * harm
        return self._securities[key]
