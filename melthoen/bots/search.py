"""The bot that looks ahead: it plays each of greedy's best few orders on to its own next turn."""

from collections.abc import Collection
from dataclasses import dataclass

from melthoen.bots.agenda import Item, agenda
from melthoen.bots.dice import EvenDice
from melthoen.bots.greedy import choice, every_option, judge_of, options
from melthoen.bots.judge import Breadth, Judge, Option
from melthoen.core.api import Action, LegalActions, State, next_random, seed_of
from melthoen.core.api.lookahead import Lookahead

BUDGET = 100
"""A decision that has had this many steps starts no new round. A step is one order that is run."""
_OWN_RUNS = 10
_RUNS_AHEAD = 3
_OWN_BREADTH = Breadth(6, 10, 24)
_BREADTH_AHEAD = Breadth(1, 1, 5)
_CANDIDATES = 3
_HOPELESS = 300
"""An order that greedy puts this far behind its first choice is not played on."""
_PRIOR = 60
"""How much greedy's own opinion counts, in 100."""
_LONGEST = 2_000
"""The most steps in one future."""
_CAST = 20
"""How many pieces, the nearest to the decision, take part in a future."""


@dataclass
class _Line:
    """One candidate, and how it has fared. With no option, its piece stays as it is."""

    option: Option | None
    total: int = 0
    played: int = 0

    @property
    def gain(self) -> int:
        return self.option.gain if self.option else 0

    @property
    def merit(self) -> int:
        return self.total // max(1, self.played) + self.gain * _PRIOR // 100


class SearchBot:
    def __init__(self, seed: int, budget: int = BUDGET) -> None:
        self.seed, self.budget = seed, budget

    def choose(self, view: State) -> Action:
        legal = view.legal_actions()
        if len(legal) == 1:
            return legal[0]
        return self._choice(judge_of(view, self.seed, _OWN_RUNS, _OWN_BREADTH), legal)

    def _choice(self, judge: Judge, legal: LegalActions) -> Action:
        if legal.way_out is None or judge.state.window:
            best = self._best(judge, [_Line(o) for o in every_option(judge, legal)], (), None)
            assert best
            return best.action
        resting: list[int | None] = []
        for item in agenda(judge.ahead, legal, once=True):
            lines = _lines(judge, item)
            if best := self._best(judge, lines, [*resting, item.piece], item.piece):
                return best.action
            if any(line.gain > 0 for line in lines):
                resting.append(item.piece)
        return choice(judge, legal, resting, once=True).action

    def _best(
        self, judge: Judge, lines: list[_Line], resting: Collection[int | None], piece: int | None
    ) -> Option | None:
        """Play all the lines on with the same dice, drop the worse half, and so on."""
        lines.sort(key=lambda line: -line.gain)
        lines = [line for line in lines[:_CANDIDATES] if line.gain > lines[0].gain - _HOPELESS]
        steps = round = 0
        idle = _bystanders(judge, piece, lines) if len(lines) > 1 else set()
        while len(lines) > 1 and steps < self.budget:
            round += 1
            for line in lines:
                future = _Future(judge, seed_of(judge.salt, round), idle)
                line.total += future.value_after(line.option, () if line.option else resting)
                line.played += 1
                steps += future.steps
            lines.sort(key=lambda line: -line.merit)
            lines = [line for line in lines if line.merit > lines[0].merit - _HOPELESS]
            del lines[max(2, (len(lines) + 1) // 2) :]
        return lines[0].option


def _lines(judge: Judge, item: Item) -> list[_Line]:
    """A piece's candidates. An order that is no move and risks nothing needs no second thought."""
    for first in options(judge, item)[:1] if item.others else ():
        moves = any(first.action.type is group.type for group in item.moves)
        if first.gain > 0 and min(first.outcomes) >= 0 and not moves:
            return [_Line(first)]
    found = options(judge, item, _CANDIDATES, any_gain=True)
    return [_Line(None), *(_Line(option) for option in found if option.gain)]


def _bystanders(judge: Judge, piece: int | None, lines: list[_Line]) -> set[int | None]:
    """The pieces that are too far from a decision to be worth playing on."""
    ahead = judge.ahead
    pieces = [other for own in ahead.pieces_of for other in own]
    centres = [] if piece is None else [ahead.hex_of(piece)]
    for action in (line.option.action for line in lines if line.option):
        centres += [
            hex for kind, hex in action.items() if kind.type.name == "hex" and not kind.group
        ]
    centre = next((hex for hex in centres if hex is not None), None)
    if centre is None:
        return set()
    distance = judge.state.game.content.map.grid.distance
    pieces.sort(key=lambda other: (distance(centre, ahead.last_hexes[other]), other))
    return set(pieces[_CAST:])


class _Future:
    """One way in which the game may go on, with every side playing greedily.

    Each order falls out as near to its mean as any of its runs did, and what is left of its luck
    is taken off the final value. So a future tells much more than one with plain dice would.
    """

    def __init__(self, judge: Judge, salt: int, idle: set[int | None]) -> None:
        self.idle = idle
        self.root, self.salt, self.state = judge, salt, judge.state.copy()
        self.luck = self.steps = 0

    def value_after(self, first: Option | None, resting: Collection[int | None]) -> int:
        state, root = self.state, self.root
        ahead, turn = Lookahead(state), state.turn
        phase = turn, ahead.phases_played
        resting = {*resting, *self.idle}
        if first:
            self._take(Judge(ahead, root.dice, root.salt, root.breadth), first)
        dice, dice_phase = root.dice, None
        while not state.finished and self.steps < _LONGEST:
            if state.turn > turn and ahead.acting == root.side and not state.window:
                break
            now = state.turn, ahead.phases_played
            if now != dice_phase:
                _, salt = next_random(self.salt + (now[0] << 20) + now[1])
                dice, dice_phase = EvenDice(salt, _RUNS_AHEAD), now
            judge, legal = Judge(ahead, dice, salt, _BREADTH_AHEAD), state.legal_actions()
            self._take(
                judge, choice(judge, legal, resting if now == phase else self.idle, once=True)
            )
        return root.hints.value(ahead, root.side, root.enemies) - self.luck

    def _take(self, judge: Judge, option: Option) -> None:
        outcomes = option.outcomes or judge.weigh(option.action).outcomes
        mean = sum(outcomes) // len(outcomes)
        typical = min(outcomes, key=lambda outcome: abs(outcome - mean))
        judge.play(option.action, outcomes.index(typical))
        enemies = self.root.enemies
        self.luck += (mean - typical) // sum(enemies) if enemies[judge.side] else typical - mean
        self.steps += judge.runs
