"""Numbers of a side that are points already, or become so as the game ends, such as a debt."""

from melthoen.bots.study.idling import middling, quiet_round
from melthoen.bots.study.reading import owned_by
from melthoen.bots.study.stage import Stage

_STEP = 12


def points_in(stage: Stage, name: str, turn: int | None = None) -> float:
    """What a point of a side's number adds to its score: at once, or once some turn is over."""
    scores, scene = [], stage.opening.copy()
    for more in (0, _STEP):
        with scene.trying():
            for other in owned_by("side", stage.reading.scoring & stage.reading.portable):
                if turn and stage.reading.kind_of(other) == "number":  # so that a debt can be paid
                    scene.set(other, 0, (scene.ahead.read(other, 0) or 0) + _STEP * _STEP)
            scene.set(name, 0, (scene.ahead.read(name, 0) or 0) + more)
            if turn:
                scene.set("game.turn", None, turn)
                for _ in quiet_round(scene.ahead, middling):
                    pass
            scores.append(float(scene.state.ask("score", 0)))
    return (scores[1] - scores[0]) / _STEP if len(scores) > 1 else 0.0


def find_dues(stage: Stage) -> dict[str, float]:
    """What the last turn makes of a point, beyond what any turn does."""
    reading = stage.reading
    given = frozenset[str]().union(*(does.writes for does in reading.does.values()))
    timed = "game.turn" in reading.moments.reads | reading.scoring and stage.last_turn > 1
    names = owned_by("side", given & (reading.moments.reads | reading.scoring)) if timed else []
    found = {
        name: points_in(stage, name, stage.last_turn) - points_in(stage, name, 1)
        for name in names
        if reading.kind_of(name) == "number"
    }
    return {name: points for name, points in found.items() if abs(points) > 1e-9}
