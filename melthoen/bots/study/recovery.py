"""States that keep a piece from fighting until it gives an order, such as disorder or a square."""

from itertools import islice
from typing import Any

from melthoen.bots.dice import EvenDice
from melthoen.bots.study.drill import Drill
from melthoen.bots.study.stage import Scene, Sort
from melthoen.core.api import Action

_ORDERS_TRIED = 8


def recovery(drill: Drill, fresh: Sort, setting: tuple[str, Any]) -> list[float]:
    """The best chance that an order of its own ends a state, and 1 if it may then still move."""
    reading, best = drill.reading, [0.0, 0.0]
    known = {*drill.movers, *(weapon.action for weapon in drill.weapons)}
    for action in reading.actions:
        is_apt = action.starts_with_piece and setting[0] in reading.does[action].writes
        if (
            is_apt
            and action not in known
            and (ready := drill.stage.ready(fresh.having(setting), action))
        ):
            scene, piece = ready[1], drill.stage.specimen
            with scene.trying():
                for mover in drill.movers:
                    scene.dress(piece, drill.keys.get(mover, ()))
                for order in list(islice(scene.ahead.orders_of(action, piece), _ORDERS_TRIED)):
                    best = max(best, _tried(drill, scene, order, fresh, setting[0]))
    return best


def _tried(drill: Drill, scene: Scene, order: Action, fresh: Sort, variable: str) -> list[float]:
    ahead, piece, dice = scene.ahead, drill.stage.specimen, EvenDice(0, drill.reading.runs)
    ended, moves = 0, False
    for run in range(dice.runs):
        with scene.trying():
            dice.begin(run)
            ahead.apply_with(ahead.trusted(order), dice.choose)
            if ahead.read(variable, piece) == drill.stage.usual(fresh, variable):
                ended += 1
                moves |= any(len(ahead.orders_of(mover, piece)) for mover in drill.movers)
    return [ended / dice.runs, float(moves)]
