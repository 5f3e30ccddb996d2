"""Things to save or spend: the numbers that an order both asks for and lowers."""

from itertools import islice
from typing import NamedTuple

from melthoen.bots.study.drill import Drill
from melthoen.bots.study.idling import middling, run_round
from melthoen.bots.study.stage import Scene, Sort
from melthoen.core.api import ActionType, Record

_PLENTY = 100
_ORDERS_TRIED = 40


class Use(NamedTuple):
    """One way to spend a stock."""

    action: ActionType
    amount: float
    makes: Record | None
    """The type of the piece that it brings on to the map."""


def find_stocks(drill: Drill) -> dict[str, list[Use]]:
    """What is lost anyway as the turn goes round, such as movement points, is no stock."""
    reading, stage = drill.reading, drill.stage
    found: dict[str, list[Use]] = {}
    for action in reading.actions:
        asked = reading.needs[action].reads & reading.does[action].writes & reading.portable
        for name in sorted(asked - drill.passing - drill.wounds - {reading.strength}):
            if reading.kind_of(name) != "number" or not name.startswith(("unit.", "side.")):
                continue
            sorts = dict.fromkeys(sort for army in stage.armies for sort in army)
            holders = [s for s in sorts if name.startswith("side.") or stage.usual(s, name)]
            for sort in holders[:: 1 + len(holders) // 4]:
                if (ready := drill.stage.ready(sort, action)) and _keeps(
                    drill, ready[1], name, sort
                ):
                    found.setdefault(name, []).extend(_uses(drill, ready[1], action, name, sort))
    return {name: uses for name, uses in found.items() if uses}


def _keeps(drill: Drill, scene: Scene, name: str, sort: Sort) -> bool:
    of, left = drill.stage.specimen if name.startswith("unit.") else sort.side, set()
    for amount in (0, 1):
        with scene.trying():
            scene.set(name, of, amount)
            run_round(scene.ahead)
            left.add(scene.ahead.read(name, of))
    return len(left) > 1


def _uses(drill: Drill, bench: Scene, action: ActionType, name: str, sort: Sort) -> list[Use]:
    """Tried both with an enemy near, and in the opening position, where the depots are."""
    stage, found = drill.stage, []
    opening = stage.opening.copy()
    opening.edit.move_to_phase(bench.ahead.phase, sort.side)
    for scene in (bench, opening) if name.startswith("side.") else (bench,):
        ahead, of = scene.ahead, stage.specimen if name.startswith("unit.") else sort.side
        with scene.trying():
            if scene is bench and (target := stage.usual_target(sort.side)):
                drill.face(scene, action, target, min(2, len(stage.lane) - 1))
            scene.set(name, of, _PLENTY)
            had, pieces, orders = ahead.read(name, of), scene.pieces(), ahead.orders_of(action)
            for at in islice(range(0, len(orders), 1 + len(orders) // _ORDERS_TRIED), None):
                with scene.trying():
                    ahead.apply_with(ahead.trusted(orders[at]), middling)
                    made = [ahead.types[piece] for piece in scene.pieces() if piece not in pieces]
                    if (amount := had - ahead.read(name, of)) > 0:
                        found.append(Use(action, float(amount), made[0] if made else None))
    return found
