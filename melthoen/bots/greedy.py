"""The bot that takes whatever gains most at once, one piece at a time."""

from collections import Counter
from collections.abc import Collection

from melthoen.bots.agenda import Item, agenda
from melthoen.bots.dice import EvenDice
from melthoen.bots.judge import Breadth, Judge, Option
from melthoen.bots.moves import ranked_moves
from melthoen.bots.other_orders import ranked_orders
from melthoen.core.api import Action, ActionType, Destinations, LegalActions, State, seed_of
from melthoen.core.api.lookahead import Lookahead

RUNS = 5
BREADTH = Breadth()
_OPENINGS = 4


class GreedyBot:
    def __init__(self, seed: int) -> None:
        self.seed = seed

    def choose(self, view: State) -> Action:
        legal = view.legal_actions()
        if len(legal) == 1:
            return legal[0]
        return choice(judge_of(view, self.seed), legal).action


def judge_of(state: State, seed: int, runs: int = RUNS, breadth: Breadth = BREADTH) -> Judge:
    """Its dice are the same all through a phase, so a second look is never a luckier one."""
    ahead = Lookahead(state)
    salt = seed_of(seed, state.turn, ahead.phases_played)
    return Judge(ahead, EvenDice(salt, runs), salt, breadth)


def choice(
    judge: Judge, legal: LegalActions, resting: Collection[int | None] = (), *, once: bool = False
) -> Option:
    """The first piece's best order that gains anything. Those that are `resting` get none."""
    out = legal.way_out
    if out is None or judge.state.window:
        return every_option(judge, legal)[0]
    idle: list[Action] = []
    for item in agenda(judge.ahead, legal, once=once):
        found = [] if item.piece in resting else options(judge, item)
        if found and found[0].gain > 0:
            return found[0]
        idle += [o.action for o in found if o.gain == 0]
    return Option(0, _opening(judge, idle[:_OPENINGS], out) or out)


def options(judge: Judge, item: Item, count: int = 1, *, any_gain: bool = False) -> list[Option]:
    """The orders of one piece that were worth running, the preferred one first."""
    others = ranked_orders(judge, item.others, count) if item.others else []
    if item.piece is None or not item.moves:
        return others
    if (
        others
        and others[0].gain > 0
        and count == 1
        and _can_still_move(judge, item.piece, others[0])
    ):
        return others
    moves = []
    for group in item.moves:
        moves += ranked_moves(judge, item.piece, Destinations(group), count, any_gain=any_gain)
    return sorted(others + moves, key=lambda option: -option.gain)


def _can_still_move(judge: Judge, piece: int, first: Option) -> bool:
    with judge.state.trial():
        judge.play(first.action, 0)
        return any(group.type.moves_its_piece for group in judge.ahead.actions_of(piece).groups())


def every_option(judge: Judge, legal: LegalActions) -> list[Option]:
    """The orders of a window, or of a phase that cannot end yet, the best first."""
    out = legal.way_out
    found = [judge.weigh(out)] if out else []
    items = list(agenda(judge.ahead, legal, afresh=True))
    for item in items:
        found += options(judge, item, any_gain=True)
        if not judge.state.window and any(option.gain > 0 for option in found):
            break
    if not found:
        found = ranked_orders(judge, items[0].others, all=True)
    return sorted(found, key=lambda option: -option.gain)


def _counts(legal: LegalActions) -> Counter[ActionType | str]:
    """How many orders there are of each action."""
    found: Counter[ActionType | str] = Counter([out.name] if (out := legal.way_out) else [])
    for group in legal.groups():
        found[group.type] += len(group)
    return found


def _opening(judge: Judge, idle: list[Action], end: Action) -> Action | None:
    """An order that gains nothing yet, but allows one that does, or pays as the phase ends."""
    state, ending = judge.state, None
    before = _counts(state.legal_actions()) if idle else Counter()
    for action in idle:
        with state.trial():
            judge.play(action, 0)
            if state.side != state.game.sides[judge.side]:
                continue
            legal, later = (
                state.legal_actions(),
                Judge(judge.ahead, judge.dice, judge.salt, judge.breadth),
            )
            if _counts(legal) - before:
                for item in agenda(judge.ahead, legal):
                    if any(option.gain > 0 for option in options(later, item)):
                        return action
            after = legal.way_out
            gain = later.weigh(after).gain + later.now - judge.now if after else None
        if gain is not None:
            ending = judge.weigh(end).gain if ending is None else ending
            if gain > ending:
                return action
    return None
