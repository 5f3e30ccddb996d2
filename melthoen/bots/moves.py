"""Where to move a piece: its destinations are ranked by the hints, and only the best are run."""

from collections.abc import Sequence
from typing import Any

from melthoen.bots.judge import Judge, Option
from melthoen.core.board.grid import hexes_of, nth_hex
from melthoen.core.language.program import ActionCode
from melthoen.core.language.typenames import ROUTE
from melthoen.core.play.actions import Action, Moment
from melthoen.core.runtime.choices import Arguments, Spread
from melthoen.core.runtime.routes import Route, Routes
from melthoen.core.runtime.slots import HEX
from melthoen.core.types import Number

_LURES = 3
_SPARES = 3
_VARIANTS = 12


def route_place(verb: ActionCode) -> int | None:
    """Which choice is the route, if this is an action that moves its piece along one."""
    if verb.starts_with_piece:
        for at, choice in enumerate(verb.choices):
            if choice.type == ROUTE and choice.is_plain:
                return at
    return None


class Destinations:
    """One piece's orders of one such action, by the hex where they end."""

    def __init__(self, verb: ActionCode, block: Sequence[Arguments], moment: Moment) -> None:
        self._verb, self._moment, self._place = verb, moment, route_place(verb) or 0
        self._orders: dict[int, list[Arguments]] = {}
        self._spread = None
        if isinstance(block, Spread) and isinstance(block.last, Routes):
            self._spread = (block.earlier, block.last.found, block.later)
            self.area = block.last.area
        else:
            self.area = 0
            for arguments in block:
                hex = arguments[self._place][0]
                self._orders.setdefault(hex, []).append(arguments)
                self.area |= 1 << hex

    def cost(self, hex: int) -> Any:
        if self._spread:
            return self._spread[1].cost(hex)
        return self._orders[hex][0][self._place][1]

    def actions(self, hex: int) -> list[Action]:
        """More than one if the action has further choices."""
        spread = self._spread
        orders = [(*spread[0], Route(spread[1], hex), *spread[2])] if spread else self._orders[hex]
        return [Action(self._verb, arguments, self._moment) for arguments in orders[:_VARIANTS]]


def _some(area: int, count: int, salt: int) -> Sequence[int]:
    """A few hexes, spread over an area."""
    size = area.bit_count()
    if size <= count:
        return hexes_of(area)
    return [nth_hex(area, (salt + nth * size // count) % size) for nth in range(count)]


def _shortlist(judge: Judge, piece: int, area: int, posts: int) -> dict[int, Number | None]:
    """Some hexes at each distance from the goals, and the nearest posts, with those distances."""
    field, _ = judge.bearings(piece)
    foremost, depth, room = judge.breadth
    salt, found = judge.salt + piece, dict[int, Number | None]()
    if field is None or field.distance(judge.world[HEX][piece]) is None:
        return dict.fromkeys([*_some(posts, room, salt), *_some(area, foremost, salt)])
    layers = 0
    for distance, layer in field:
        if here := layer & area:
            if room and (chosen := _some(here & posts, room, salt)):
                found |= dict.fromkeys(chosen, distance)
                room -= len(chosen)
            if layers < depth:
                found |= dict.fromkeys(_some(here, 1 if layers else foremost, salt), distance)
            layers += 1
            area ^= here
            if not area or (layers >= depth and not (room and area & posts)):
                break
    return found


def ranked_moves(
    judge: Judge, piece: int, destinations: Destinations, count: int, *, any_gain: bool = False
) -> list[Option]:
    """The best few moves, and those into hexes that raise the score, the best first.

    Unless `any_gain` will do, a move that the hints think no better than staying is not run.
    Of moves that they think equal, one is enough.
    """
    world, hints, area = judge.world, judge.hints, destinations.area
    lures = hints.lures[judge.side] & area
    staying = judge.placing(piece, world[HEX][piece], 0)
    shortlist = _shortlist(judge, piece, area, hints.posts(world, piece) & area)
    scoring = _some(lures, _LURES, judge.salt) if lures else ()
    for hex in scoring:
        shortlist.setdefault(hex, None)
    ranked = [
        (judge.placing(piece, hex, destinations.cost(hex), distance) - staying, hex)
        for hex, distance in shortlist.items()
    ]
    ranked.sort(key=lambda pair: -pair[0])
    options: list[Option] = []
    spare = _SPARES
    previous = None
    for promised, hex in ranked:
        if hex in scoring or (count > 0 and (any_gain or promised > 0) and promised != previous):
            best = max(map(judge.weigh, destinations.actions(hex)), key=lambda option: option.gain)
            options.append(best._replace(gain=best.gain + promised))
            if options[-1].gain * 2 < promised and spare:
                spare -= 1  # the rules hold a surprise there, so the next best gets its turn
            else:
                count, previous = count - 1, promised
    return sorted(options, key=lambda option: -option.gain)
