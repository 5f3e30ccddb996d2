"""The ways of an order that has too many to run one by one, found by merging equal states."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

from melthoen.core.diagnostics.errors import RuleError
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.language.chance_plans import MergingProgram
from melthoen.core.language.compiler import deep_stack
from melthoen.core.play.actions import Action
from melthoen.core.play.compiled_game import CompiledGame
from melthoen.core.play.playthrough import Playthrough, Trial
from melthoen.core.play.turns import Turns
from melthoen.core.runtime.chance import REAL_DICE
from melthoen.core.runtime.merged_ways import Merger, Retraced, TooManyWays
from melthoen.core.runtime.slots import DICE

_COMPILED: WeakKeyDictionary[CompiledGame, tuple[MergingProgram, Turns]] = WeakKeyDictionary()


def _merging(game: CompiledGame) -> tuple[MergingProgram, Turns]:
    if game not in _COMPILED:
        program = MergingProgram(game.content, game.rules, game.store, Log(), "fast")
        program.link(game.program)
        _COMPILED[game] = program, Turns(program, game.program)
    return _COMPILED[game]


def each_merged_way(
    play: Playthrough, order: Action | str, visit: Callable[[int, int], None], most: int
) -> None:
    """As `each_way`, but one way stands for all that end alike. It may raise `TooManyWays`."""
    other, text = play.copy(), str(order)

    def run() -> None:
        with Trial(other):
            other.apply(text)

    try:
        with deep_stack():
            program, other.turns = _merging(play.game)
            found = Merger(play.game.store, other.world, program.handlers, most).ways_of(run)
    except (RuleError, RecursionError):
        raise TooManyWays(is_certain=False) from None  # the ordinary program will name the line
    for ways, out_of, trail in found:
        with Trial(play):
            play.world[DICE] = Retraced(trail)
            try:
                play.apply(order)
            finally:
                play.world[DICE] = REAL_DICE
            visit(ways, out_of)
