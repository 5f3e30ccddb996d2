"""Where to move a piece: its destinations are rated by the tables, and only the best are run."""

from collections.abc import Iterable, Sequence
from heapq import nlargest, nsmallest

from melthoen.bots.judge import Judge, Option
from melthoen.bots.rating import Merits, Rating
from melthoen.core.api import Destinations, area_of, hexes_of, nth_hex

_FOREMOST = 3
_POSTS = 10
_SHELTERS = 5
_CHECKS = 6
_SPARES = 3
_VARIANTS = 12


def _some(area: int, count: int, salt: int) -> Sequence[int]:
    """A few hexes, spread over an area."""
    size = area.bit_count()
    if size <= count:
        return hexes_of(area)
    return [nth_hex(area, (salt + nth * size // count) % size) for nth in range(count)]


def _foremost(rating: Rating, area: int, count: int, salt: int) -> list[int]:
    """The hexes of an area that are nearest to each thing that draws the piece."""
    found: list[int] = []
    hexes = hexes_of(area)
    for distances in rating.errands.wanted():
        found += nsmallest(count - 1, hexes, key=distances.__getitem__)
    for field, _, _ in rating.goals if area else ():
        layers = (layer & area for _, layer in field if layer & area)
        found += _some(next(layers, 0), count, salt)
    return found or list(_some(area, count, salt))


def _shortlist(judge: Judge, rating: Rating, area: int) -> Iterable[int]:
    """Places, hexes to attack from, the foremost both in and out of danger, and shelters."""
    salt, wide, ahead = judge.salt + rating.piece, judge.mind.breadth, judge.ahead
    danger, grid = rating.exposure.zone & area, rating.grid
    found = [*_some(rating.errands.posts & area, _POSTS * wide, salt)]
    beside = grid.spread(judge.situation.foes_area) & area
    found += _some(beside, 2 * _POSTS * wide, salt)
    posts = rating.openings.posts & area & ~beside
    near = grid.within(rating.start, 2)
    found += [
        *_some(posts & near, _POSTS * wide, salt),
        *_some(posts & ~near, _POSTS // 2 * wide, salt),
    ]
    found += _foremost(rating, danger & ~beside, _FOREMOST * wide, salt)
    found += _foremost(rating, area & ~danger, _FOREMOST * wide, salt)
    if danger:
        plain, terrain = judge.study.stage.open_ground[0], ahead.terrain
        friends = [hex for hex in rating.exposure.mates if area >> hex & 1]
        rough = [hex for hex in hexes_of(danger & ~beside) if terrain[hex] is not plain]
        found += nlargest(_SHELTERS * wide, rough + friends, key=rating.errands.draw)
        found += friends if not rating.force.profile.fights else []
    if "posts" in judge.hints.given:
        found += _some(judge.state.ask("posts", rating.piece) & area, _POSTS * wide, salt)
    return dict.fromkeys(found)


def _ranked(
    rating: Rating, hexes: Iterable[int], ends: Destinations
) -> list[tuple[float, int, Merits]]:
    """The best first. Those at the top have had their lines of fire checked."""
    seen = rating.errands.seen

    def entry(hex: int, *, checked: bool) -> tuple[float, int, Merits]:
        merits = rating.merits(hex, ends.cost(hex), checked=checked)
        return merits.total + seen.get(hex, 0), hex, merits

    ranked = sorted((entry(hex, checked=False) for hex in hexes), key=lambda found: -found[0])
    if not rating.openings.needs_checking:
        return ranked
    sure: list[tuple[float, int, Merits]] = []
    checks = _CHECKS
    for total, hex, merits in ranked:
        if not merits.opening:
            sure.append((total, hex, merits))
        elif checks and all(total > other[0] for other in sure):
            sure.append(entry(hex, checked=True))
            checks -= 1
    return sorted(sure, key=lambda found: -found[0])


def _can_strike(judge: Judge, move: Option) -> bool:
    with judge.state.trial():
        judge.play(move.action, 0)
        ahead, piece = judge.ahead, move.action.mover
        offered = (action for action in judge.study.attacks if ahead.phase in action.phases)
        return any(len(ahead.orders_of(a, piece if a.starts_with_piece else None)) for a in offered)


def _tried(judge: Judge, ends: Destinations, hex: int, merits: Merits, staying: Merits) -> Option:
    variants = (judge.weigh(order, placing=False) for order in ends.actions(hex)[:_VARIANTS])
    best = max(variants, key=lambda option: option.gain)
    openings = judge.rating(best.action.arguments[0]).openings
    if merits.opening > 0 and openings.strikes_in_this_phase and not _can_strike(judge, best):
        merits = merits._replace(opening=openings.at(hex, ends.cost(hex), spent=True))
    better = Merits(*(new - old for new, old in zip(merits, staying, strict=True)))
    return best._replace(gain=best.gain + better.total, merits=better)


def ranked_moves(
    judge: Judge, piece: int, ends: Destinations, count: int, *, any_gain: bool = False
) -> list[Option]:
    """The best few moves, the best first.

    Unless `any_gain` will do, a move that the tables think no better than staying is not run.
    One on to an enemy piece always is.
    """
    rating = judge.rating(piece)
    staying, seen = rating.staying, rating.errands.seen
    assert staying
    hexes, options, spare = list(_shortlist(judge, rating, ends.area)), [], _SPARES
    if hexes and rating.force.profile.has_conditions:
        with judge.state.trial():
            judge.play(ends.actions(hexes[0])[0], 0)
            rating.note_what_moving_does()
    for total, hex, merits in _ranked(rating, hexes, ends):
        promised = total - staying.total - seen.get(rating.start, 0)
        if count <= 0 or not (any_gain or promised > 0):
            break
        options.append(_tried(judge, ends, hex, merits, staying))
        if options[-1].gain < promised - abs(promised) / 2 and spare:
            spare -= 1  # the rules hold a surprise there, so the next best gets its turn
        else:
            count -= 1
    held = area_of(judge.ahead.last_hexes[foe.piece] for foe in judge.situation.foes)
    for hex in _some(held & ends.area, _SPARES, judge.salt):
        options.append(_tried(judge, ends, hex, rating.merits(hex, ends.cost(hex)), staying))
    return sorted(options, key=lambda option: -option.gain)
