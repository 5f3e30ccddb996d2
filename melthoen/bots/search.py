"""The bot that looks ahead: it plays each of greedy's best few orders on to its own next turn."""

from collections.abc import Collection
from dataclasses import dataclass
from math import fsum

from melthoen.bots import weights
from melthoen.bots.agenda import Item
from melthoen.bots.dice import EvenDice
from melthoen.bots.fortune import Fortunes
from melthoen.bots.greedy import GreedyBot, choice, every_option, items_of, options
from melthoen.bots.judge import Judge, Option
from melthoen.core.api import LegalActions, next_random, seed_of
from melthoen.core.api.lookahead import Lookahead

BUDGET = 100
"""A decision that has had this many steps starts no new round. A step is one order that is run."""
_RUNS_AHEAD = 3
_CANDIDATES = 3
_LONGEST = 1_000
"""The most steps in one future."""


@dataclass
class _Line:
    """One candidate, and how it has fared. With no option, its piece stays as it is."""

    option: Option | None
    total: float = 0
    played: int = 0

    @property
    def gain(self) -> float:
        return self.option.gain if self.option else 0

    @property
    def merit(self) -> float:
        return self.total / max(1, self.played) + self.gain * weights.FIRST_THOUGHT


class SearchBot(GreedyBot):
    breadth = 2

    def __init__(self, seed: int, budget: int = BUDGET, *, hints: bool = True) -> None:
        super().__init__(seed, hints=hints)
        self.budget = budget

    def best(self, judge: Judge, legal: LegalActions) -> Option:
        if legal.way_out is None or judge.state.window:
            best = self._best(judge, [_Line(o) for o in every_option(judge, legal)], (), None)
            assert best
            return best
        resting: list[int | None] = []
        items = items_of(judge, legal, once=True)
        if any(group.type in judge.study.rationed for item in items for group in item.moves):
            found = [option for item in items for option in options(judge, item)[:1]]
            lines = [_Line(option) for option in found if option.gain > 0]
            return (lines and self._best(judge, lines, (), None)) or choice(judge, legal)
        for item in items:
            lines = _lines(judge, item)
            if best := self._best(judge, lines, [*resting, item.piece], item.piece):
                return best
            if any(line.gain > 0 for line in lines):
                resting.append(item.piece)
        return choice(judge, legal, resting, once=True)

    def _best(
        self, judge: Judge, lines: list[_Line], resting: Collection[int | None], piece: int | None
    ) -> Option | None:
        """Play all the lines on with the same dice, drop the worse half, and so on."""
        hopeless = weights.HOPELESS * judge.study.worth.piece
        lines.sort(key=lambda line: -line.gain)
        lines = [line for line in lines[:_CANDIDATES] if line.gain > lines[0].gain - hopeless]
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
            lines = [line for line in lines if line.merit > lines[0].merit - hopeless]
            del lines[max(2, (len(lines) + 1) // 2) :]
        return lines[0].option


def _lines(judge: Judge, item: Item) -> list[_Line]:
    """A piece's candidates. One that risks nothing or is far from harm needs no more thought."""
    found = options(judge, item, _CANDIDATES, any_gain=True)
    is_calm = (
        item.piece is not None and item.moves and not _is_in_the_thick(judge, item.piece, found)
    )
    for first in found[:1]:
        is_safe = not first.merits and min(first.outcomes, default=0) >= 0
        if first.gain > 0 and (is_calm or is_safe):
            return [_Line(first)]
    return [_Line(None), *(_Line(option) for option in found if option.gain and not is_calm)]


def _is_in_the_thick(judge: Judge, piece: int, found: list[Option]) -> bool:
    rating = judge.rating(piece)
    hexes = [rating.start, *(hex for option in found for hex in option.action.hexes)]
    return any((rating.exposure.zone | rating.openings.posts) >> hex & 1 for hex in hexes)


def _bystanders(judge: Judge, piece: int | None, lines: list[_Line]) -> set[int | None]:
    """The pieces that are too far from a decision to be worth playing on."""
    ahead = judge.ahead
    centres = [hex for line in lines if line.option for hex in line.option.action.hexes]
    centres += [] if piece is None else filter(None, [ahead.hex_of(piece)])
    if not centres:
        return set()
    distance, found = judge.study.stage.grid.distance, set[int | None]()
    for own in ahead.pieces_of:
        ranked = sorted(own, key=lambda p: (distance(centres[0], ahead.last_hexes[p]), p))
        found.update(ranked[int(weights.CAST) :])
    return found - {piece}


class _Future:
    """One way in which the game may go on, with every side playing greedily.

    Each order falls out as near to its mean as any of its runs did, and what is left of its luck
    is taken off the final value. So a future tells much more than one with plain dice would.
    """

    def __init__(self, judge: Judge, salt: int, idle: set[int | None]) -> None:
        self.idle, self.mind = idle, judge.mind._replace(breadth=1)
        self.root, self.salt, self.state = judge, salt, judge.state.copy()
        self.luck, self.steps = 0.0, 0

    def value_after(self, first: Option | None, resting: Collection[int | None]) -> float:
        state, root = self.state, self.root
        ahead, turn = Lookahead(state), state.turn
        phase = turn, ahead.phases_played
        resting = {*resting, *self.idle}
        if first:
            self._take(Judge(root.mind, ahead, root.dice, root.salt), first)
        dice, dice_phase = root.dice, None
        while not state.finished and self.steps < _LONGEST:
            if state.turn > turn and ahead.acting == root.side and not state.window:
                break
            now = state.turn, ahead.phases_played
            if now != dice_phase:
                _, salt = next_random(self.salt + (now[0] << 20) + now[1])
                dice, dice_phase = EvenDice(salt, _RUNS_AHEAD), now
            judge, legal = Judge(self.mind, ahead, dice, salt), state.legal_actions()
            idle = resting if now == phase else self.idle
            self._take(judge, choice(judge, legal, idle, once=True, depth=1))
        fortunes = Fortunes(root.study, root.hints, ahead, root.clock, root.claims.borne)
        return fortunes.balance(root.side, root.enemies) - self.luck

    def _take(self, judge: Judge, option: Option) -> None:
        outcomes = option.outcomes or judge.weigh(option.action, placing=False).outcomes
        mean = fsum(outcomes) / len(outcomes)
        typical = min(outcomes, key=lambda outcome: abs(outcome - mean))
        judge.play(option.action, outcomes.index(typical))
        enemies = self.root.enemies
        if option.action.type not in judge.study.declarations:
            self.luck += (
                (mean - typical) / len(enemies) if judge.side in enemies else typical - mean
            )
        self.steps += judge.runs
