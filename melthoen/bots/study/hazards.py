"""Ground that turns deadly as the turns go by, found by standing a piece in each of many hexes."""

from collections.abc import Iterator, Sequence

from melthoen.bots.study.idling import run_round
from melthoen.bots.study.stage import Scene, Sort
from melthoen.bots.study.worth import Worth

_SAMPLE = 40
_LONGEST = 20


def losses(worth: Worth, scene: Scene, sort: Sort, hexes: Sequence[int]) -> Iterator[list[float]]:
    """Turn by turn, with no order given: the share of a fresh piece that is lost in each hex."""
    ahead, pieces = scene.ahead, [scene.add(sort, hex) for hex in hexes]

    def left(piece: int) -> float:
        if ahead.statuses[piece].id == "eliminated":
            return 0.0
        figures = (ahead.read(variable, piece) for variable in worth.variables)
        return worth.appraise((sort.side, ahead.types[piece], *figures)).health

    while not scene.state.finished:
        before = list(map(left, pieces))
        run_round(ahead)
        yield [max(0.0, had - left(piece)) for had, piece in zip(before, pieces, strict=True)]


def has_hazards(worth: Worth) -> bool:
    """Whether some hex that is safe at first harms a piece later, and another does not."""
    stage, scene = worth.stage, worth.stage.opening.copy()
    hexes = stage.grid.hexes[:: 1 + len(stage.grid.hexes) // _SAMPLE]
    sorts = [sort for army in stage.armies for sort in army if sort.type["fights"]]
    for sort in sorts[:1] if worth.upkeep.matters else ():
        with scene.trying():
            for piece in scene.pieces():
                scene.edit.take_off(piece, "left")
            turns = losses(worth, scene, sort, hexes)
            safe = [at for at, loss in enumerate(next(turns, [])) if not loss]
            for _, later in zip(range(_LONGEST), turns, strict=False):
                if len({later[at] for at in safe}) > 1:
                    return True
    return False
