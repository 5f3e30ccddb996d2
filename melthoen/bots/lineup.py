"""How `search` judges a move: by a forecast of where the whole side will then stand."""

from math import fsum

from melthoen.bots import weights
from melthoen.bots.judge import Judge
from melthoen.bots.moves import Entry, ranked_moves
from melthoen.bots.rating import Merits, Rating
from melthoen.core.api import Destinations
from melthoen.core.api.supposing import Supposition


def reconsidered(
    judge: Judge, rating: Rating, ends: Destinations, ranked: list[Entry], count: int
) -> tuple[Merits, list[Entry]]:
    """Staying and the best few, rated again with the friends who have yet to move in place."""
    staying, seen = rating.staying, rating.errands.seen
    assert staying
    if not rating.is_in_the_fray(ends.area):
        return staying, ranked
    is_moved = ranked[0].total > staying.total + seen.get(rating.start, 0)
    lineup = _Lineup(judge, rating, ends, ranked[0].hex if is_moved else rating.start)
    few = ranked[:count]
    few += [max(ranked, key=lambda entry: entry.merits.safety + entry.merits.advance)]
    few += [max(ranked, key=lambda entry: entry.merits.safety + entry.total)]
    few += [max(ranked, key=lambda entry: entry.merits.place)]
    hexes = {entry.hex: entry.merits for entry in few}
    for hex in lineup.hexes.values():
        if ends.area >> hex & 1 and hex not in hexes:
            hexes[hex] = rating.merits(hex, ends.cost(hex))
    rated = [(hex, lineup.merits(hex, merits)) for hex, merits in hexes.items()]
    found = [Entry(merits.total + seen.get(hex, 0), hex, merits) for hex, merits in rated]
    return lineup.merits(rating.start, staying), sorted(found, key=lambda entry: -entry.total)


def _lead(judge: Judge) -> float:
    """In the score alone, and only if places can change that."""
    sides = [judge.side, *judge.enemies] if judge.claims.places else [judge.side]
    own, *others = (float(judge.state.ask("score", side)) for side in sides)
    return own - fsum(others) / len(others) if others else 0.0


class _Lineup:
    """Where greedy would send the other pieces, if this one went to its `usual` hex."""

    def __init__(self, judge: Judge, rating: Rating, ends: Destinations, usual: int) -> None:
        self.judge, self.rating, self.ends, self.usual = judge, rating, ends, usual
        self.hexes: dict[int, int] = {}
        self._lead = _lead(judge)
        ahead, coming = judge.ahead, judge.situation.coming
        plain = judge.mind.plain()
        others = [piece for piece, its in rating.theatre.friends if its.fights and piece in coming]
        with judge.state.trial():
            self._go(usual)
            for piece in (piece for piece in others if piece != rating.piece):
                if judge.state.finished or judge.state.window or ahead.acting != judge.side:
                    break
                now = Judge(plain, ahead, judge.dice, judge.salt)
                groups = (g for g in ahead.actions_of(piece).groups() if g.type.moves_its_piece)
                moves = [o for g in groups for o in ranked_moves(now, piece, Destinations(g), 1)]
                if moves and (best := max(moves, key=lambda move: move.gain)).gain > 0:
                    now.play(best.action, now.dice.runs // 2)
                    if (hex := ahead.hex_of(piece)) is not None:
                        self.hexes[piece] = hex

    def _go(self, hex: int) -> None:
        if hex != self.rating.start:
            self.judge.play(self.ends.actions(hex)[0], self.judge.dice.runs // 2)

    def _follow(self, taken: int) -> None:
        """One whose hex has been taken has the usual one instead, if it can get there."""
        judge, ahead = self.judge, self.judge.ahead
        edit, coming = Supposition(judge.state, in_place=True), judge.situation.coming
        for piece, hex in sorted(self.hexes.items(), key=lambda pair: pair[1] == taken):
            if hex == taken and not judge.state.ask("has_room", piece, hex):
                hex = self.usual if coming[piece] >> self.usual & 1 else ahead.last_hexes[piece]
            if ahead.hex_of(piece) is not None and not judge.state.finished:
                (edit.arrive if judge.study.sites.area >> hex & 1 else edit.put)(piece, hex)

    def merits(self, hex: int, rated: Merits) -> Merits:
        judge, rating, ahead = self.judge, self.rating, self.judge.ahead
        cost = self.ends.cost(hex) if hex != rating.start else 0
        opening = (1 - weights.SECOND) * rating.openings.at(hex, cost, checked=True, alone=True)
        with judge.state.trial():
            mark = ahead.mark()
            self._go(hex)
            self._follow(hex)
            if ahead.winners is not None:
                return rated
            forecast = rating.theatre.after(ahead.changed_since(mark))
            jobs = forecast.plan({})
            opening += weights.ZEAL * fsum(job.harm - job.price + job.ground for job in jobs)
            harm, place = judge.situation.security(forecast, jobs)
            place += _lead(judge) - self._lead - rating.errands.seen.get(hex, 0)
        safety = -weights.DREAD * rating.caution / judge.study.temper.caution * harm
        place += rating.errands.in_zone.get(hex, 0)
        return rated._replace(
            opening=opening + weights.SECOND * rated.opening,
            safety=safety + weights.SECOND * rated.safety,
            place=place + weights.SECOND * (rated.place - rating.errands.in_zone.get(hex, 0)),
            formation=weights.DRILL * rated.formation,
        )
