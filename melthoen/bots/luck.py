"""How one line of imagined play can stand for all the ways in which its dice might fall."""

from math import fsum

from melthoen.bots.dice import EvenDice
from melthoen.bots.judge import Judge
from melthoen.core.api import Action


class Luck:
    """The luck of the judge's side in the orders given so far."""

    def __init__(self, judge: Judge, *, closely: bool) -> None:
        """`closely` tries more dice, and goes on only by those that do not end the game."""
        self._judge, self._closely, self._luck = judge, closely, 0.0
        self._alive = 1.0
        """The chance that the game is still going on."""
        self._ended = 0.0
        """What the games that ended are worth, each by its chance."""

    def give(self, order: Action, dice: EvenDice) -> None:
        """Give it with the dice that leave the luck nearest to none."""
        judge, ahead = self._judge, self._judge.ahead
        going, over = dict[int, float](), dict[int, float]()
        runs = dice.more.stop if self._closely else dice.runs
        for run in range(runs):
            with judge.state.trial():
                dice.begin(run)
                ahead.apply_with(ahead.trusted(order), dice.choose)
                is_over = self._closely and judge.state.finished
                (over if is_over else going)[run] = judge.value() if dice.rolled else 0.0
            if not dice.rolled:
                break
        if going and over:
            tried = len(going) + len(over)
            self._ended += self._alive * fsum(value - self._luck for value in over.values()) / tried
            self._alive *= len(going) / tried
        values = going or over
        mean = fsum(values.values()) / len(values)
        lucks = {run: self._luck + value - mean for run, value in values.items()}
        run, self._luck = min(lucks.items(), key=lambda pair: abs(pair[1]))
        dice.begin(run)
        ahead.apply_with(ahead.trusted(order), dice.choose)

    def worth(self, prospects: float) -> float:
        """What the line comes to with no luck either way, given what its end promises."""
        return self._ended + self._alive * (self._judge.value() - self._luck + prospects)
