"""The bots, and the one way in which a bot is asked for an order."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from melthoen.bots.greedy import GreedyBot, mind_of
from melthoen.bots.guessing import Ask, on_a_guess
from melthoen.bots.search import SearchBot
from melthoen.bots.simple import IdleBot, RandomBot
from melthoen.core.api import (
    Action,
    Bot,
    BotFactory,
    Game,
    MelthoenError,
    State,
    quoted,
    seed_of,
    suggest,
)
from melthoen.core.api.campaigns import Playable
from melthoen.core.api.seen import seen_by

BUILT_IN: dict[str, BotFactory] = {
    "idle": IdleBot,
    "random": RandomBot,
    "greedy": GreedyBot,
    "search": SearchBot,
}
DEFAULT = "greedy"


def make_bot(game: Game, name: str, side: str, seed: int, *, hints: bool = True) -> Bot:
    """The bot that plays one side of the game with this seed."""
    added = game.sources.bots()
    if name in added and name in BUILT_IN:
        raise MelthoenError(f"a plugin's bot is called {quoted(name)}, as a built-in one is")
    known = added | BUILT_IN
    if name not in known:
        raise MelthoenError(f"there is no bot {quoted(name)}; {suggest(name, known)}")
    bot = known[name](seed_of("bot", seed, side))
    if isinstance(bot, GreedyBot):
        bot.hints = hints
    return bot


def for_each_side(game: Playable, names: Sequence[str]) -> dict[str, str]:
    """Who plays each side. No name means the default, and one name serves them all."""
    names = list(names) or [DEFAULT]
    names *= len(game.sides) if len(names) == 1 else 1
    if len(names) != len(game.sides):
        sides = ", ".join(game.sides)
        raise MelthoenError(f"{len(names)} bots are named, but the sides are {sides}")
    return dict(zip(game.sides, names, strict=True))


def make_bots(game: Game, names: Sequence[str], seed: int) -> dict[str, Bot]:
    pairs = for_each_side(game, names).items()
    return {side: make_bot(game, name, side, seed) for side, name in pairs}


def decide(bot: Bot, state: State, seed: int) -> Action | str:
    """A bot's order. It sees a view, which tells nothing of the dice or of what is hidden."""
    return _asked(bot, state, seed, lambda view: (bot.choose(view), ""))[0]


def _asked(bot: Bot, state: State, seed: int, ask: Ask) -> tuple[Action | str, str]:
    if state.hides and isinstance(bot, GreedyBot):
        return on_a_guess(state, seed, ask)
    return ask(state.view(state.side, (seed, seen_by(state, state.side).decisions)))


def decide_and_explain(bot: Bot, state: State, seed: int) -> tuple[Action | str, str]:
    """The same order, with a line that says why if the bot is one that can."""
    from melthoen.bots.reasons import reasoned

    if not isinstance(bot, GreedyBot):
        return decide(bot, state, seed), ""
    return _asked(bot, state, seed, partial(reasoned, bot))


def player(name: str, seed: int, *, hints: bool) -> Callable[[State], Action | str]:
    """A function that gives an order for whichever side must decide, in any game."""

    def choose(state: State) -> Action | str:
        if (side := state.side) is None:
            raise MelthoenError("the game is over, so there is no order to give")
        return decide(make_bot(state.game, name, side, seed, hints=hints), state, seed)

    return choose


def studying(game: Game, names: Sequence[str], *, thoroughly: bool = False) -> Iterator[float]:
    """Study a game now if any of these bots will need it, giving the share done at each step.

    A rule that fails is left for play to report.
    """
    if {"greedy", "search"}.intersection(names):
        yield 0.0
        with suppress(MelthoenError):
            yield from mind_of(game).study.fill_tables(thoroughly=thoroughly)


def play_out(state: State, names: Sequence[str], seed: int) -> None:
    """Let bots play to the end."""
    bots = make_bots(state.game, names, seed)
    while (side := state.side) is not None:
        state.apply(decide(bots[side], state, seed))
