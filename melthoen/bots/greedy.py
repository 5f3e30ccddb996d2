"""The bot that takes whatever gains most at once, one piece at a time."""

from collections import Counter
from collections.abc import Collection

from melthoen.bots.agenda import Item, agenda
from melthoen.bots.dice import EvenDice
from melthoen.bots.judge import Breadth, Judge, Option
from melthoen.bots.moves import Destinations, ranked_moves, route_place
from melthoen.bots.other_orders import ranked_deeds
from melthoen.core.language.program import FAILURES
from melthoen.core.play.actions import Action, LegalActions, Verb
from melthoen.core.play.state import State
from melthoen.core.runtime.chance import seed_of
from melthoen.core.runtime.slots import PHASES_PLAYED, WINDOWS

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
        try:
            return choice(judge_of(view, self.seed), legal).action
        except FAILURES as error:
            raise view.game.program.failure(error) from None


def judge_of(state: State, seed: int, runs: int = RUNS, breadth: Breadth = BREADTH) -> Judge:
    """Its dice are the same all through a phase, so a second look is never a luckier one."""
    salt = seed_of(seed, state.turn, state.world[PHASES_PLAYED])
    return Judge(state, EvenDice(salt, runs), salt, breadth)


def way_out(legal: LegalActions) -> Action | None:
    """`end` or `pass`, if it is legal."""
    return legal[-1] if isinstance(legal.verbs[-1], str) else None


def choice(
    judge: Judge, legal: LegalActions, resting: Collection[int | None] = (), *, once: bool = False
) -> Option:
    """The first piece's best order that gains anything. Those that are `resting` get none."""
    out = way_out(legal)
    if out is None or judge.world[WINDOWS]:
        return every_option(judge, legal)[0]
    idle: list[Action] = []
    for item in agenda(judge.state, legal, once=once):
        found = [] if item.piece in resting else options(judge, item, legal)
        if found and found[0].gain > 0:
            return found[0]
        idle += [o.action for o in found if o.gain == 0]
    return Option(0, _opening(judge, idle[:_OPENINGS], out) or out)


def options(
    judge: Judge, item: Item, legal: LegalActions, count: int = 1, *, any_gain: bool = False
) -> list[Option]:
    """The orders of one piece that were worth running, the preferred one first."""
    deeds = ranked_deeds(judge, item.deeds, legal._moment, count) if item.deeds else []
    if item.piece is None or not item.moves:
        return deeds
    if deeds and deeds[0].gain > 0 and count == 1 and _can_still_move(judge, item.piece, deeds[0]):
        return deeds
    moves = []
    for verb, block in item.moves:
        destinations = Destinations(verb, block, legal._moment)
        moves += ranked_moves(judge, item.piece, destinations, count, any_gain=any_gain)
    return sorted(deeds + moves, key=lambda option: -option.gain)


def _can_still_move(judge: Judge, piece: int, deed: Option) -> bool:
    with judge.state.trial():
        judge.play(deed.action, 0)
        verbs = judge.state.actions_of(piece).verbs
        return any(not isinstance(verb, str) and route_place(verb) is not None for verb in verbs)


def every_option(judge: Judge, legal: LegalActions) -> list[Option]:
    """The orders of a window, or of a phase that cannot end yet, the best first."""
    out = way_out(legal)
    found = [judge.weigh(out)] if out else []
    items = list(agenda(judge.state, legal, afresh=True))
    for item in items:
        found += options(judge, item, legal, any_gain=True)
        if not judge.world[WINDOWS] and any(option.gain > 0 for option in found):
            break
    if not found:
        found = ranked_deeds(judge, items[0].deeds, legal._moment, all=True)
    return sorted(found, key=lambda option: -option.gain)


def _counts(legal: LegalActions) -> Counter[Verb]:
    found: Counter[Verb] = Counter()
    for verb, block in zip(legal.verbs, legal.blocks, strict=True):
        found[verb] += len(block)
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
                Judge(state, judge.dice, judge.salt, judge.breadth),
            )
            if _counts(legal) - before:
                for item in agenda(state, legal):
                    if any(option.gain > 0 for option in options(later, item, legal)):
                        return action
            after = way_out(legal)
            gain = later.weigh(after).gain + later.now - judge.now if after else None
        if gain is not None:
            ending = judge.weigh(end).gain if ending is None else ending
            if gain > ending:
                return action
    return None
