"""Playing the last turns of a close game again with other dice.

Late rolls settle many games in ways that no estimate of the chances foresees, and those turns cost
little to play. Each ending is as likely as the real one, so their mean is a fair result for a game.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import fsum

from melthoen.bots import BUILT_IN, decide
from melthoen.bots.chances import LuckGauge, chances_of
from melthoen.core.api import Action, Bot, MelthoenError, State, seed_of

_RERUNS = 3
_LATE = 0.75
"""The share of the turns that are played only once."""
_DOUBT = 0.03
"""A game is close if some side's chance is further than this from both 0 and 1."""


class Reruns:
    """Gives a game's orders, and finds out what the dice did for each side."""

    def __init__(
        self, sides: Sequence[str], bots: Mapping[str, Bot], names: Sequence[str], seed: int
    ) -> None:
        """With no `sides`, it only gives the orders."""
        self._sides, self._bots, self._seed = sides, bots, seed
        self._early = self._gauge = LuckGauge(sides, seed)
        self._endings: list[LuckGauge] = []
        # A plugin's bot may remember things, and would then play the real game otherwise.
        self._may_rerun = bool(sides) and set(names) <= set(BUILT_IN)
        self.winners: list[list[str]] = []
        """Those of each rerun."""

    def apply(self, state: State, order: Action | str) -> None:
        turn = state.turn
        self._gauge.apply(state, order)
        if self._may_rerun and state.turn > turn and not state.finished:
            with suppress(MelthoenError):
                self._begin_turn(state.sandbox())

    @property
    def luck(self) -> dict[str, float]:
        """By side. That of the last turns is the mean for all the endings, the real one too."""
        count = len(self._endings) or 1
        return {
            side: early + fsum([ending.luck[side] for ending in self._endings]) / count
            for side, early in self._early.luck.items()
        }

    def _begin_turn(self, state: State) -> None:
        if state.turn - 1 < _LATE * state.ask("last_turn"):
            return
        self._may_rerun = False
        if any(_DOUBT < chance < 1 - _DOUBT for chance in chances_of(state)):
            self._gauge = LuckGauge(self._sides, self._seed)
            self._endings.append(self._gauge)
            for nth in range(_RERUNS):
                with suppress(MelthoenError):  # it is left out, as a real game that fails is
                    self._play_on(state.sandbox(), seed_of("rerun", self._seed, nth))

    def _play_on(self, state: State, dice: int) -> None:
        """The bots keep their seeds, as what they did before may hang together with those."""
        gauge = LuckGauge(self._sides, dice)
        state.reseed(dice)
        while (side := state.side) is not None:
            gauge.apply(state, decide(self._bots[side], state, self._seed))
        self._endings.append(gauge)
        self.winners.append(state.winners)
