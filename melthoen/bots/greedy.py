"""The bot that takes whatever gains most, one piece at a time."""

from melthoen.bots.agenda import agenda
from melthoen.bots.chains import followed
from melthoen.bots.dice import EvenDice
from melthoen.bots.hints import Hints
from melthoen.bots.judge import Judge, Mind, Option
from melthoen.bots.options import options
from melthoen.bots.other_orders import ranked_orders
from melthoen.bots.study import Study
from melthoen.core.api import Action, Game, LegalActions, State, seed_of
from melthoen.core.api.lookahead import Lookahead

_GLIMPSED = 2
"""For how many pieces a hasty mind tries the orders of a window."""


class GreedyBot:
    def __init__(self, seed: int, *, hints: bool = True) -> None:
        self.seed, self.hints = seed, hints

    def choose(self, view: State) -> Action:
        legal = view.legal_actions()
        return legal[0] if len(legal) == 1 else choice(self.judge(view), legal).action

    def mind(self, game: Game) -> Mind:
        return mind_of(game, hints=self.hints)._replace(seed=self.seed)

    def judge(self, view: State) -> Judge:
        """Its dice are the same all through a phase, so a second look is never a luckier one."""
        ahead, mind = Lookahead(view), self.mind(view.game)
        salt = seed_of(self.seed, view.turn, ahead.phases_played)
        dice = EvenDice(salt, mind.study.reading.runs)
        return Judge(mind, ahead, dice, salt)


def _hinted_study(game: Game) -> Study:
    return Study(game, hinted=True)


def mind_of(game: Game, *, hints: bool = True) -> Mind:
    heeded = game.study(Hints if hints else Hints.ignored)
    return Mind(game.study(_hinted_study if "strength_worth" in heeded.given else Study), heeded)


def choice(judge: Judge, legal: LegalActions, *, depth: int = 0) -> Option:
    """The first piece's best order that gains anything."""
    out = legal.way_out
    if out is None or judge.state.window:
        return every_option(judge, legal, depth)[0]
    items = list(agenda(judge, legal))
    idle: list[Option] = []
    for at, item in enumerate(items):
        found = options(judge, item)
        if found and found[0].gain > 0:
            if _is_scarce(judge, found[0]):
                rest = (o for other in items[at + 1 :] for o in options(judge, other)[:1])
                rest = (option for option in rest if _is_scarce(judge, option) and option.gain > 0)
                return judge.checked(sorted([found[0], *rest], key=lambda option: -option.gain))[0]
            return found[0]
        idle += found
    chains = [option for option in followed(judge, idle, choice, depth) if option.gain > 0]
    return max(chains, key=lambda option: option.gain, default=Option(0, out))


def _is_scarce(judge: Judge, option: Option) -> bool:
    """Whether giving it may keep another piece from an order, as when a side has only so many."""
    return option.action.type in judge.study.rations.actions


def every_option(judge: Judge, legal: LegalActions, depth: int = 0) -> list[Option]:
    """The orders of a window, or of a phase that cannot end yet, the best first."""
    out = legal.way_out
    found = [judge.weigh(out)] if out else []
    items = list(agenda(judge, legal, afresh=True))
    is_brief = judge.mind.is_hasty and out is not None
    for item in items[:_GLIMPSED] if is_brief else items:
        found += options(judge, item, any_gain=True)
        paying = [option for option in found if option.gain > 0]
        if not judge.state.window and paying and not _is_scarce(judge, paying[0]):
            break
    if not found:
        found = ranked_orders(judge, items[0].others, all=True)
    if not any(option.gain > 0 for option in found) and not is_brief:
        found = followed(judge, found, choice, depth) + found
    return sorted(found, key=lambda option: -option.gain)
