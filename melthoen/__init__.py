"""A rules engine for hex wargames in which the whole game is data. docs/api.md describes it."""

from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from pathlib import Path

from melthoen import _checkout  # noqa: F401  (first, since it finds melthoen.core)
from melthoen.core.api import (
    Action,
    Bot,
    Content,
    Event,
    Function,
    Game,
    Grid,
    IllegalAction,
    MalformedOrder,
    MelthoenError,
    PackError,
    Problem,
    RuleError,
    State,
    hookimpl,
)
from melthoen.core.api import packs as _packs
from melthoen.pictures import plugin as _looks
from melthoen.tiled import plugin as _tiled

__all__ = [
    "Action",
    "Bot",
    "Content",
    "Event",
    "Function",
    "Game",
    "Grid",
    "IllegalAction",
    "MalformedOrder",
    "MelthoenError",
    "PackError",
    "Problem",
    "RuleError",
    "State",
    "bot",
    "hookimpl",
    "load",
    "open_save",
    "play",
]

_packs.register_builtin("tiled", _tiled)
_packs.register_builtin("looks", _looks)


def load(
    scenario: str | PathLike[str],
    mods: Iterable[str | PathLike[str]] = (),
    settings: Iterable[str] = (),
) -> Game:
    """Read, check and compile a scenario with its mods, each given by path or id.

    `settings` are texts such as "units.archers.movement=5". Raises `PackError` with every fault.
    """
    return Game(_packs.read_packs(scenario, mods, settings))


def play(state: State, bots: Sequence[str] = (), seed: int = 0) -> None:
    """Let bots play a state to its end. Name one for each side, or one for all of them."""
    from melthoen.bots import play_out

    play_out(state, [bots] if isinstance(bots, str) else bots, seed)


def bot(name: str, seed: int = 0, *, hints: bool = True) -> Callable[[State], Action | str]:
    """A player: given a state of any game, it gives an order for the side that must decide.

    With `hints=False` it ignores every pack's hints.
    """
    from melthoen.bots import player

    return player(name, seed, hints=hints)


def open_save(path: str | PathLike[str]) -> State:
    """The position in a save, under the rules that it was played with."""
    from melthoen.saves.campaign import saved_position

    return saved_position(Path(path))
