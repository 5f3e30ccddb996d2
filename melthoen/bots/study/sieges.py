"""Walls that keep a side from all that it wants, and the orders that bring them down."""

from collections.abc import Iterator
from functools import cache
from itertools import islice, product
from typing import NamedTuple

from melthoen.bots.study.idling import middling, run_round
from melthoen.bots.study.sites import Sites
from melthoen.bots.study.stage import Ground, Scene, Sort
from melthoen.core.api import Action, ActionType, area_of, hexes_of

_ANY_WAY = 999
_MOST_ORDERS = 12
_ORDERS_SEEN = 500
_RANGES = 8
_DETOUR = 0.1
"""How much less a breach counts for each hex that it is out of the way."""
_LUCKS = (middling, lambda count: count - 1, lambda count: 0)


class Engine(NamedTuple):
    """A sort of piece that can make a breach by some action."""

    sort: Sort
    action: ActionType
    reach: int
    walls: int
    """The hexes that it can work on."""


class Siege(NamedTuple):
    side: int
    outside: int
    """Where its pieces can go as the game starts."""
    walls: dict[int, float]
    """Each hex that can be breached, with how handy a breach there is, up to 1."""
    engines: list[Engine]
    ruin: Ground
    """What a breach is like."""


class Sieges:
    def __init__(self, sites: Sites) -> None:
        self.sites, self.stage, self.grid = sites, sites.stage, sites.grid
        reading, drill = sites.reading, sites.drill
        levers = {*reading.land} & (reading.obstacles | reading.moments.reads)
        self._actions = [
            action
            for action in reading.actions
            if action.starts_with_piece and action.phases and action not in drill.movers
            if reading.does[action].writes & levers
        ]
        self.effort = cache(self._effort)
        self.all = {side: found for side in self.stage.sides if (found := self._siege(side))}

    def _siege(self, side: int) -> Siege | None:
        if not self._actions or not self.stage.armies[side]:
            return None
        grid, ahead, camp = self.grid, self.stage.opening.ahead, self.sites.camp(side)
        foes = (piece for foe in self.stage.enemies[side] for piece in ahead.pieces_of[foe])
        aim = self.sites.area or area_of(ahead.last_hexes[piece] for piece in foes)
        outside = self._reach(side, self._field(side), camp)
        if not aim or aim & outside:
            return None
        classes: dict[Ground, list[int]] = {}
        for hex in hexes_of(grid.spread(outside) & ~outside):
            classes.setdefault(self.stage.grounds[hex], []).append(hex)
        found = [one for hexes in classes.values() for one in self._engines(side, outside, hexes)]
        ways = {
            hex: grid.distance(camp, hex) + min(grid.distance(hex, at) for at in hexes_of(aim))
            for engine, _ in found
            for hex in hexes_of(engine.walls)
        }
        walls = {hex: 1 / (1 + _DETOUR * (way - min(ways.values()))) for hex, way in ways.items()}
        return Siege(side, outside, walls, [e for e, _ in found], found[0][1]) if found else None

    def _field(self, side: int) -> Scene:
        scene = self.sites.field(side).copy()
        for piece in scene.pieces():
            scene.edit.take_off(piece, "left")
        return scene

    def _reach(self, side: int, scene: Scene, start: int) -> int:
        """Where the commonest of a side's pieces can get to, in any number of turns."""
        army = self.stage.armies[side]
        with scene.trying():
            walker = scene.add(max(army, key=army.count), start)
            return scene.ahead.reach(walker, _ANY_WAY) | 1 << start
        return self.grid.area

    def _engines(
        self, side: int, outside: int, hexes: list[int]
    ) -> Iterator[tuple[Engine, Ground]]:
        """Each for some like hexes, with the ground that it leaves."""
        scene, wall = self._field(side), hexes[len(hexes) // 2]
        for sort, action in product(dict.fromkeys(self.stage.armies[side]), self._actions):
            stands = dict(self._stands(scene, sort, action, wall, outside))
            if stands and (breach := self._batter(scene, sort, action, wall, stands[min(stands)])):
                yield Engine(sort, action, max(stands), area_of(hexes)), breach[1]

    def _stands(
        self, scene: Scene, sort: Sort, action: ActionType, wall: int, outside: int
    ) -> Iterator[tuple[int, int]]:
        """A hex for each range at which a sort is offered an order against a wall."""
        for gap in range(1, _RANGES):
            ring = self.grid.within(wall, gap) & ~self.grid.within(wall, gap - 1) & outside
            for hex in hexes_of(ring)[:1]:
                is_offered = False
                with scene.trying():
                    is_offered = bool(self._order(scene, scene.add(sort, hex), action, wall))
                if is_offered:
                    yield gap, hex

    def _order(self, scene: Scene, piece: int, action: ActionType, wall: int) -> Action | None:
        self.sites.make_ready(scene, piece, action)
        orders = islice(scene.ahead.orders_of(action, piece), _ORDERS_SEEN)
        return next((order for order in orders if order.hexes in ([], [wall])), None)

    def _batter(
        self, scene: Scene, sort: Sort, action: ActionType, wall: int, stand: int
    ) -> tuple[int, Ground] | None:
        """In how many turns a fresh piece makes a breach, and what that is like."""
        for luck in _LUCKS:
            with scene.trying():
                for turns in range(_MOST_ORDERS):
                    if self._reach(sort.side, scene, stand) >> wall & 1:
                        return turns, self.stage.ground(scene.ahead, wall)
                    piece = scene.add(sort, stand)
                    if order := self._order(scene, piece, action, wall):
                        scene.ahead.apply_with(scene.ahead.trusted(order), luck)
                    scene.edit.take_off(piece, "left")
                    scene.set("game.turn", None, 0)
                    run_round(scene.ahead)
        return None

    def _effort(self, side: int, wall: int, ground: Ground) -> int:
        """How many more turns the best engine needs, if a wall is like that."""

        def measure() -> int:
            scene, siege, found = self._field(side), self.all[side], _MOST_ORDERS
            self.stage.lay(scene, wall, ground)
            stand = hexes_of(self.grid.within(wall, 1) & siege.outside)[0]
            for sort, action, _, walls in siege.engines:
                if walls >> wall & 1 and (breach := self._batter(scene, sort, action, wall, stand)):
                    found = min(found, breach[0])
            return found

        return self.sites.notes.get(f"effort {side} {wall} {ground!r}", measure)
