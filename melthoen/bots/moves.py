"""Where to move a piece: its destinations are ranked by the hints, and only the best are run."""

from collections.abc import Sequence

from melthoen.bots.judge import Judge, Option
from melthoen.core.api import Destinations, Number, hexes_of, nth_hex

_LURES = 3
_SPARES = 3
_VARIANTS = 12


def _some(area: int, count: int, salt: int) -> Sequence[int]:
    """A few hexes, spread over an area."""
    size = area.bit_count()
    if size <= count:
        return hexes_of(area)
    return [nth_hex(area, (salt + nth * size // count) % size) for nth in range(count)]


def _shortlist(
    judge: Judge, piece: int, start: int, area: int, posts: int
) -> dict[int, Number | None]:
    """Some hexes at each distance from the goals, and the nearest posts, with those distances."""
    field, _ = judge.bearings(piece)
    foremost, depth, room = judge.breadth
    salt, found = judge.salt + piece, dict[int, Number | None]()
    if field is None or field.distance(start) is None:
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
    area, start = destinations.area, judge.ahead.last_hexes[piece]
    lures = judge.hints.lures[judge.side] & area
    staying = judge.placing(piece, start, 0)
    shortlist = _shortlist(judge, piece, start, area, judge.state.ask("posts", piece) & area)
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
            variants = destinations.actions(hex)[:_VARIANTS]
            best = max(map(judge.weigh, variants), key=lambda option: option.gain)
            options.append(best._replace(gain=best.gain + promised))
            if options[-1].gain * 2 < promised and spare:
                spare -= 1  # the rules hold a surprise there, so the next best gets its turn
            else:
                count, previous = count - 1, promised
    return sorted(options, key=lambda option: -option.gain)
