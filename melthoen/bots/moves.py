"""Where to move a piece: its destinations are rated by the tables, and only the best are run."""

from collections.abc import Iterable, Sequence
from heapq import nlargest, nsmallest
from typing import NamedTuple

from melthoen.bots.judge import Judge, Option
from melthoen.bots.other_orders import ranked_orders
from melthoen.bots.rating import Merits, Rating
from melthoen.core.api import Destinations, area_of, hexes_of, nth_hex

_FOREMOST = 3
_POSTS = 10
_SHELTERS = 5
_CHECKS = 6
_SPARES = 3
_STRIKES = 3
_SURPRISES = 10
_VARIANTS = 12
_SPOTS = 8
_SURVEYED = 20
_SCREENS = 5


class Entry(NamedTuple):
    total: float
    """With what the hex pays at once."""
    hex: int
    merits: Merits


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
    salt, ahead = judge.salt + rating.piece, judge.ahead
    danger, grid = rating.exposure.zone & area, rating.grid
    found = [*_some(rating.errands.posts & area, _POSTS, salt)]
    beside = grid.spread(area_of(rating.theatre.targets)) & area
    found += _some(beside, 2 * _POSTS, salt)
    posts = rating.openings.posts & area & ~beside
    near = grid.within(rating.start, 2)
    found += [
        *_some(posts & near, _POSTS, salt),
        *_some(posts & ~near, _POSTS // 2, salt),
    ]
    found += _foremost(rating, danger & ~beside, _FOREMOST, salt)
    found += _foremost(rating, area & ~danger, _FOREMOST, salt)
    found += rating.blocking.best(area, _FOREMOST)
    for deep in rating.exposure.depths:
        if deep & area:
            found += _foremost(rating, danger & ~deep & ~beside, 2, salt)
    if danger:
        plain, terrain = judge.study.stage.open_ground[0], ahead.terrain
        friends = [hex for hex in rating.exposure.mates if area >> hex & 1]
        rough = [hex for hex in hexes_of(danger & ~beside) if terrain[hex] is not plain]
        found += nlargest(_SHELTERS, rough + friends, key=rating.errands.draw)
        found += friends if not rating.force.profile.fights else []
    if judge.study.pays_anywhere:
        found += _some(area, _SPOTS, salt)
    if judge.study.has_hazards:
        found += _some(area, _SURVEYED, salt)
    if "posts" in judge.hints.given:
        found += _some(judge.state.ask("posts", rating.piece) & area, _POSTS, salt)
    return dict.fromkeys(found)


def _ranked(rating: Rating, hexes: Iterable[int], ends: Destinations) -> list[Entry]:
    """The best first. Those at the top have had their lines of fire checked."""
    seen = rating.errands.seen

    def entry(hex: int, *, checked: bool) -> Entry:
        merits = rating.merits(hex, ends.cost(hex), checked=checked)
        return Entry(merits.total + seen.get(hex, 0), hex, merits)

    ranked = sorted((entry(hex, checked=False) for hex in hexes), key=lambda found: -found[0])
    if not rating.openings.needs_checking:
        return ranked
    sure: list[Entry] = []
    checks = _CHECKS
    for total, hex, merits in ranked:
        if not merits.opening:
            sure.append(Entry(total, hex, merits))
        elif checks and all(total > other[0] for other in sure):
            sure.append(entry(hex, checked=True))
            checks -= 1
    return sorted(sure, key=lambda found: -found[0])


def _varied(rating: Rating, ranked: list[Entry]) -> list[Entry]:
    """The best hex for each purpose first: beside other enemies, in a place, or out of danger."""
    foes, firsts = rating.situation.foes_area, dict[tuple[int, int, int], Entry]()
    for entry in ranked:
        bit = 1 << entry.hex
        beside, place = rating.grid.within(entry.hex, 1) & foes, rating.study.sites.area & bit
        firsts.setdefault((beside, place, bool(rating.exposure.zone & bit)), entry)
    return list(dict.fromkeys([*firsts.values(), *ranked]))


def _screening(rating: Rating, ranked: list[Entry]) -> tuple[Merits, list[Entry]]:
    """Staying and the best few, with the places from which each would keep the enemy."""

    def screened(hex: int, merits: Merits) -> Merits:
        return merits._replace(place=merits.place + rating.screened(hex))

    assert rating.staying
    few = ranked[:_SCREENS] + sorted(ranked[_SCREENS:], key=lambda e: -e.merits.opening)[:1]
    rated = [(entry, screened(entry.hex, entry.merits)) for entry in few]
    found = [Entry(e.total + merits.place - e.merits.place, e.hex, merits) for e, merits in rated]
    return screened(rating.start, rating.staying), sorted(found, key=lambda entry: -entry.total)


def _can_strike(judge: Judge, move: Option) -> bool:
    with judge.state.trial():
        judge.play(move.action, 0)
        ahead, piece = judge.ahead, move.action.mover
        offered = (action for action in judge.study.attacks if ahead.phase in action.phases)
        return any(len(ahead.orders_of(a, piece if a.starts_with_piece else None)) for a in offered)


def _strike(judge: Judge, move: Option) -> float:
    """What its piece's best attack gains just after a move, by the real rules."""
    with judge.state.trial():
        judge.play(move.action, judge.dice.runs // 2)
        piece, attacks = move.action.arguments[0], judge.study.attacks
        if judge.state.finished or judge.ahead.acting != judge.side:
            return 0.0
        groups = [g for g in judge.ahead.actions_of(piece).groups() if g.type in attacks]
        found = ranked_orders(judge.afresh(), groups, foresee=False) if groups else []
        return max([0.0, *(option.gain for option in found)])


def _is_stuck(judge: Judge, move: Option) -> bool:
    """Whether its piece is then still on the map, with no order that could take it off."""
    with judge.state.trial():
        judge.play(move.action, 0)
        ahead, piece, work = judge.ahead, move.action.arguments[0], judge.study.sites.work
        orders = (ahead.orders_of(a, piece if a.starts_with_piece else None) for a in work)
        return ahead.hex_of(piece) is not None and not any(map(len, orders))


def _tried(judge: Judge, ends: Destinations, hex: int, merits: Merits, staying: Merits) -> Option:
    variants = (judge.weigh(order, placing=False) for order in ends.actions(hex)[:_VARIANTS])
    best = max(variants, key=lambda option: option.gain)
    rating = judge.rating(best.action.arguments[0])
    openings = rating.openings
    if rating.errands.exits >> hex & 1 and _is_stuck(judge, best):
        merits = merits._replace(place=merits.place - rating.errands.in_zone[hex])
    hoped = openings.at(hex, ends.cost(hex)) if openings.strikes_in_this_phase else 0.0
    if hoped > 0 and openings.strikes_alone:
        real = max(_strike(judge, best), openings.at(hex, ends.cost(hex), spent=True))
        merits = merits._replace(opening=real)
    elif hoped > 0 and not _can_strike(judge, best):
        lost = hoped - openings.at(hex, ends.cost(hex), spent=True)
        merits = merits._replace(opening=merits.opening - lost)
    if best.peril:
        hopes = {name: getattr(merits, name) * (1 - best.peril) for name in ("opening", "place")}
        merits = merits._replace(**hopes)
    better = Merits(*(new - old for new, old in zip(merits, staying, strict=True)))
    return best._replace(gain=best.gain + better.total, merits=better)


def ranked_moves(
    judge: Judge,
    piece: int,
    ends: Destinations,
    count: int,
    *,
    any_gain: bool = False,
    varied: bool = False,
) -> list[Option]:
    """The best few moves, the best first.

    Unless `any_gain` will do, a move that the tables think no better than staying is not run.
    One on to an enemy piece always is. If `varied`, moves for different purposes are preferred.
    """
    rating = judge.rating(piece)
    hexes, options, spare = list(_shortlist(judge, rating, ends.area)), [], _SURPRISES
    if judge.study.has_hazards:
        rating.survey(hexes)
    staying, seen = rating.staying, rating.errands.seen
    assert staying
    if hexes and rating.force.profile.has_conditions:
        with judge.state.trial():
            judge.play(ends.actions(hexes[0])[0], 0)
            rating.note_what_moving_does()
    count = max(count, _STRIKES) if rating.openings.strikes_alone else count
    ranked, plain = _ranked(rating, hexes, ends), staying
    ranked = _varied(rating, ranked) if varied else ranked
    if ranked and rating.errands.open_places:
        staying, ranked = _screening(rating, ranked)
    for total, hex, merits in ranked:
        promised = total - staying.total - seen.get(rating.start, 0)
        if count <= 0 or not (any_gain or promised > 0):
            break
        options.append(_tried(judge, ends, hex, merits, staying))
        if options[-1].gain < promised - abs(promised) / 2 and spare:
            spare -= 1  # the rules hold a surprise there, so the next best gets its turn
        else:
            count -= 1
    for _, hex, merits in ranked[:_SPOTS] if judge.study.pays_anywhere else ():
        options.append(_tried(judge, ends, hex, merits, staying))
    held = area_of(judge.ahead.last_hexes[foe.piece] for foe in rating.theatre.foes)
    for hex in _some(held & ends.area, _SPARES, judge.salt):
        options.append(_tried(judge, ends, hex, rating.merits(hex, ends.cost(hex)), plain))
    return sorted(options, key=lambda option: -option.gain)
