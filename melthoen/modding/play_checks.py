"""Faults that only play shows: failing rules, broken laws, and what never takes part.

The games are seeded and the work is counted, so the same packs always give the same report.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from melthoen.bots import decide, make_bots
from melthoen.core.api import (
    Action,
    Game,
    OrderGroup,
    PackError,
    Problem,
    State,
    Watch,
    command_line,
)
from melthoen.modding.onlookers import Onlookers

_WORK = 12_000
"""For all the games together. A random order counts as 1, and more if its rules are heavy."""
_STEPS_A_WORK = 20_000
_GREEDY_WORK = 20
_WORK_TO_STUDY = 500
"""The bot takes seconds to study a game, so it plays only in the first, if that is long."""
_MOST_GAMES = 60
_ORDERS_SHOWN = 30


class Setup(NamedTuple):
    game: Game
    arguments: tuple[str, ...]
    """Those with which `run` plays it."""
    share: int = 1


@dataclass(frozen=True)
class PlayProblem(Problem):
    seed: int = 0
    orders: tuple[str, ...] = ()

    def as_json(self) -> dict[str, Any]:
        return super().as_json() | {"seed": self.seed, "orders": list(self.orders)}


class _Style(NamedTuple):
    greed: float
    """How often it gives the `greedy` bot's order. That brings the sides to blows."""
    haste: float
    """How often it otherwise ends the phase when it may."""


_STYLES = (_Style(0, 1), _Style(0, 0.3), _Style(0.8, 0.1), _Style(0, 0.05), _Style(0, 0.15))
"""Taken in turn. The first does nothing, and so is the quickest to reach the last turn."""


class Played(NamedTuple):
    problems: list[Problem]
    games: int


def play_problems(setups: Sequence[Setup]) -> Played:
    """Each fault once, as it is easiest to repeat: with no bot, and after the fewest orders."""
    found: dict[object, PlayProblem] = {}
    efforts: dict[object, tuple[bool, int]] = {}
    games, shares = 0, sum(setup.share for setup in setups)
    unused: list[Problem] = []
    for setup in setups:
        left, onlookers = _WORK * setup.share / shares, Onlookers(setup.game)
        for seed in range(_MOST_GAMES):
            trial = _Trial(setup, seed, min(left, _WORK * setup.share / shares / 2), onlookers)
            if setup is not setups[0] or trial.most_work < _WORK_TO_STUDY:
                trial.style = trial.style._replace(greed=0)
            for key, problem in trial.problems():
                effort = trial.is_bot_thinking, len(problem.orders)
                if key not in found or effort < efforts[key]:
                    found[key], efforts[key] = problem, effort
            games, left = games + 1, left - trial.work
            if left <= 0:
                break
        unused += onlookers.warnings()
    return Played([*found.values(), *dict.fromkeys(unused)], games)


class _Trial:
    """One game."""

    def __init__(self, setup: Setup, seed: int, most_work: float, onlookers: Onlookers) -> None:
        self.onlookers = onlookers
        self.setup, self.seed, self.most_work = setup, seed, most_work
        self.style, self.dice = _STYLES[seed % len(_STYLES)], random.Random(seed)
        self.bots = make_bots(setup.game, ["greedy"], seed)
        self.work = 10.0
        self.orders: list[Action | str] = []
        self.is_bot_thinking = False

    def problems(self) -> Iterator[tuple[object, PlayProblem]]:
        """Each with what tells it from others: a law or a message, and a line."""
        try:
            for state in self._positions():
                self.onlookers.see(state)
                for breach in state.breaches:
                    yield (breach.law.name, str(breach.place)), self._met(breach.problem)
        except PackError as error:
            for problem in error.problems:
                yield problem.span, self._met(problem)

    def _positions(self) -> Iterator[State]:
        state = self.setup.game.start_watched(Watch.LAWS, self.seed)
        yield state
        while not state.finished and self.work < self.most_work:
            self.orders.append(self._order(state))
            self.work += 1 + state.steps_taken / _STEPS_A_WORK
            state.apply(self.orders[-1])
            self.work += state.steps_taken / _STEPS_A_WORK
            yield state
        state.position()  # the scores and the ending are worked out by rules too

    def _order(self, state: State) -> Action | str:
        actions, dice = state.legal_actions(), self.dice
        if len(actions) > bool(actions.way_out):
            self.onlookers.can_act(state.side)
        if state.side and dice.random() < self.style.greed:
            self.work, self.is_bot_thinking = self.work + _GREEDY_WORK, True
            order = decide(self.bots[state.side], state, self.seed)
            self.is_bot_thinking = False
            return order
        sorts: dict[str, list[OrderGroup]] = {}
        if not actions.way_out or dice.random() >= self.style.haste:
            for group in actions.groups():
                sorts.setdefault(group.type.name, []).append(group)
        if not sorts:
            return actions[-1]
        group = dice.choice(dice.choice([*sorts.values()]))
        return group[dice.randrange(len(group))]

    def _met(self, problem: Problem) -> PlayProblem:
        orders = tuple(map(str, self.orders))
        words = ["melthoen", "run", *self.setup.arguments, "--seed", str(self.seed)]
        words += ["--orders", "FILE"] * bool(orders) + ["--bots", "greedy"] * self.is_bot_thinking
        lines = [problem.hint, f"to see it again: {command_line(*words)}"]
        if len(orders) > _ORDERS_SHOWN:
            last = "; ".join(orders[-5:])
            lines.append(f"FILE holds the {len(orders)} orders that --json lists, ending: {last}")
        elif orders:
            lines.append(f"FILE holds these orders, one to a line: {'; '.join(orders)}")
        hint = "\n  ".join(filter(None, lines))
        return PlayProblem(problem.span, problem.message, hint, problem.severity, self.seed, orders)
