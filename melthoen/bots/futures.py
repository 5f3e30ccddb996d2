"""How the game may go on after an order, until the side's next turn."""

from math import fsum

from melthoen.bots import weights
from melthoen.bots.claims import Claims
from melthoen.bots.clock import clock_of
from melthoen.bots.dice import EvenDice
from melthoen.bots.errands import chance_to_hold
from melthoen.bots.forecast import Forecast
from melthoen.bots.fortune import Fortunes
from melthoen.bots.greedy import choice
from melthoen.bots.judge import Judge, Mind, Option
from melthoen.bots.outlook import Outlook
from melthoen.bots.weights import TEMPERS, Temper
from melthoen.core.api import State, seed_of
from melthoen.core.api.lookahead import Lookahead

_RUNS = 4
_LONGEST = 600
"""The most orders in one future."""


class Future:
    """The side plays its phase out in a temper. Then every side plays in haste, several times over.

    Each order falls out a little better or a little worse than its mean, and that luck is taken
    off the final value. So a future tells much more than one with plain dice would.
    """

    def __init__(self, root: Judge, first: Option, temper: Temper) -> None:
        self.root, self._rolls = root, 0
        self.state = state = root.state.copy()
        ahead, mind = Lookahead(state), root.mind._replace(temper=temper)
        self.luck = self._give(Judge(mind, ahead, root.dice, root.salt), first)
        for _ in range(_LONGEST):
            if state.finished or self._has_moved(ahead):
                break
            judge = Judge(mind, ahead, root.dice, root.salt)
            self.luck += self._give(judge, choice(judge, state.legal_actions()))

    def _has_moved(self, ahead: Lookahead) -> bool:
        root = self.root
        if ahead.state.window:
            return False
        to_come = root.study.move_phases[root.side]
        return (
            ahead.acting != root.side
            or all(at < ahead.phase.index for at in to_come)
            or (ahead.state.turn > root.state.turn)
        )

    def value(self, count: int) -> float:
        """For the side, by the mean of so many futures."""
        hasty = self.root.mind._replace(breadth=1, is_hasty=True, temper=TEMPERS[0])
        return fsum([self._played_on(hasty, nth) for nth in range(count)]) / count

    def _played_on(self, mind: Mind, nth: int) -> float:
        root, state, luck, self._rolls = self.root, self.state.copy(), self.luck, nth
        ahead, has_waited = Lookahead(state), False
        for _ in range(_LONGEST):
            has_waited |= state.finished or (ahead.acting != root.side and not state.window)
            is_back = ahead.acting == root.side and not state.window
            if state.finished or (is_back and (has_waited or state.turn > root.state.turn + 1)):
                break
            salt = seed_of(root.salt, nth, state.turn, ahead.phases_played)
            judge = Judge(mind, ahead, EvenDice(salt, _RUNS), salt)
            luck += self._give(judge, choice(judge, state.legal_actions(), once=True, depth=1))
        return self._worth(state) - luck

    def _give(self, judge: Judge, option: Option) -> float:
        """Give an order, and return its luck as the root's side sees that."""
        outcomes = option.outcomes or judge.weigh(option.action, placing=False).outcomes
        count, is_declared = len(outcomes), option.action.type in judge.study.declarations
        self._rolls += count > 1
        run = sorted(range(count), key=outcomes.__getitem__)[(count - 1 + self._rolls % 2) // 2]
        judge.play(option.action, run * judge.dice.runs // count)
        luck = 0.0 if is_declared else outcomes[run] - fsum(outcomes) / count
        enemies = self.root.enemies
        return -luck / len(enemies) if judge.side in enemies else luck

    def _worth(self, state: State) -> float:
        """Its fortune, what it can do in the turn that begins, and the places that it is near."""
        root, ahead = self.root, Lookahead(state)
        fortunes = Fortunes(root.study, root.hints, ahead, root.clock, root.claims.borne)
        total = fortunes.balance(root.side, root.enemies)
        if state.finished or not root.enemies:
            return total
        clock = clock_of(root.study, ahead)
        clock = clock._replace(moves=tuple([max(1, moves) for moves in clock.moves]))
        claims = Claims(root.study, ahead, clock, root.enemies[0], [root.side])
        sides = (root.side, *root.enemies)
        cast = [piece for side in sides for piece in ahead.pieces_of[side]]
        theirs = Forecast(Outlook(fortunes), claims, cast)
        harm, ground = theirs.danger()
        total += weights.RIPOSTE * (harm + ground) - theirs.tenure()
        forces = zip(claims.forces(theirs.foes), claims.forces(theirs.friends), strict=True)
        for claim, (own, other) in zip(claims.places, forces, strict=True):
            total += weights.PULL * claims.swing(claim) * chance_to_hold(own, other) * clock.fade
        return total
