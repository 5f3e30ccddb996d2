"""What a position is worth to a side: points, pieces, stocks and steps towards a sudden win."""

from collections.abc import Mapping

from melthoen.bots import breaching, weights
from melthoen.bots.clock import Clock
from melthoen.bots.hints import Hints, points
from melthoen.bots.progress import Progress
from melthoen.bots.study import Study
from melthoen.bots.study.worth import Appraisal
from melthoen.core.api.lookahead import Lookahead


class Fortunes:
    """It reads a live position, by the clock and the stakes of the moment when it was made."""

    def __init__(
        self,
        study: Study,
        hints: Hints,
        ahead: Lookahead,
        clock: Clock,
        riding: Mapping[int, float],
    ) -> None:
        """`riding` is what depends on each piece, beyond its own worth."""
        self.study, self.ahead, self.clock, self.riding = study, ahead, clock, riding
        self._hinted = "prospects" in hints.given
        self.progress, worth = Progress(study, ahead, clock.turns), study.worth
        self._columns = [ahead.sides, ahead.types, *map(ahead.column, worth.variables)]
        self._stocks = [
            (name[0] == "u", ahead.column(name), price, worth.spent_a_turn[name] * clock.turns)
            for name, price in worth.prices.items()
        ]

    def appraisal(self, piece: int) -> Appraisal:
        return self.study.worth.appraise(tuple([column[piece] for column in self._columns]))

    def health(self, piece: int) -> float:
        return self.appraisal(piece).health

    def whole(self, piece: int) -> float:
        return self.appraisal(piece).whole

    def _peril(self, piece: int) -> float:
        """To one on which the game rides, a first scratch is less than a last."""
        lost = 1 - self.health(piece)
        return lost - weights.SCRATCH * lost * (1 - lost) * self.study.stakes.is_key(piece)

    def _kept(self, piece: int) -> float:
        """A piece that is meant to leave is not all lost to its side when it does."""
        lost = self.study.lingering(self.study.stage.sort_of(self.ahead, piece))
        return (1 - lost) * self.clock.use * self.appraisal(piece).value

    def stake_in_a_blow(self, piece: int) -> float:
        """What rides on a piece, at the rate at which the next blow would take it."""
        lost = min(1.0, 1.15 - self.health(piece))
        slope = 1 - weights.SCRATCH * (1 - 2 * lost) * self.study.stakes.is_key(piece)
        return 0.8 * slope * self.riding.get(piece, 0.0)

    def parts(self, side: int) -> tuple[float, float, float, float, float]:
        """Its score, its pieces, its stocks, its steps towards a sudden win, and the hints."""
        ahead, study = self.ahead, self.study
        score = points(100 * ahead.state.ask("score", side))
        if ahead.winners is not None:
            return score, 0, 0, 0, 0
        own, appraise, pieces, stocks, steps = (
            ahead.pieces_of[side],
            study.worth.appraise,
            0.0,
            0.0,
            0.0,
        )
        for key in zip(
            *[[column[piece] for piece in own] for column in self._columns], strict=True
        ):
            pieces += appraise(key).value
        pieces *= self.clock.use
        for piece, stake in self.riding.items():
            if ahead.sides[piece] == side and (status := ahead.statuses[piece].id) != "eliminated":
                pieces += stake * (1 if status == "left" else 1 - 0.6 * self._peril(piece))
                pieces += self._kept(piece) if status == "left" else 0.0
        for of_pieces, column, price, usable in self._stocks:
            if of_pieces:
                stocks += price * float(sum([min(column[piece] or 0, usable) for piece in own]))
            else:
                stocks += price * self.clock.fade * float(column[side] or 0)
        for name, due in study.worth.dues.items():
            stocks += due * float(ahead.read(name, side) or 0)
        for name in study.worth.hands:
            held = len(ahead.read(name, side) or ())
            stocks += weights.CARD * study.worth.piece * self.clock.fade * held
        stocks += self.progress.held(side) + self.clock.fade * breaching.progress(
            study, ahead, side
        )
        for track in study.stakes.tracks:
            if track.side == side:
                steps += track.share * float(ahead.read(track.variable, track.of) or 0)
        for piece, share in study.stakes.leavers.items():
            steps += share * (ahead.sides[piece] == side and ahead.statuses[piece].id == "left")
        hinted = points(100 * ahead.state.ask("prospects", side)) if self._hinted else 0.0
        return score, pieces, stocks, steps * study.worth.victory * weights.SUDDEN, hinted

    def balance(self, side: int, enemies: list[int]) -> float:
        """A side's and its allies' fortunes less their enemies', the leader counting for most."""
        own, others, total = 0.0, [], 0.0
        for other in self.study.stage.sides:
            score, pieces, stocks, steps, hinted = self.parts(other)
            fortune = score + pieces + stocks + steps + hinted
            if other in enemies:
                others.append(fortune)
                total += fortune
            else:
                own += fortune
        if others:
            own -= (max(others) + total / len(others)) / 2
        if winners := self.ahead.winners:
            own += self.study.worth.victory * (1 if side in winners else -1)
        elif winners is None:
            own += self.progress.on_the_ground(side, enemies)
        return own
