"""How `search` plays where few pieces get an order: it plans the whole turn before each order."""

from itertools import groupby

from melthoen.bots.greedy import mind_of
from melthoen.bots.study import Study
from melthoen.bots.study.idling import awaited, quiet_round
from melthoen.core.api import Game


def can_be_planned(game: Game) -> bool:
    """Whether two sides take turns to order a few pieces, each of which attacks by itself."""
    study = mind_of(game).study
    rations, reading, drill = study.rations, study.reading, study.drill
    sorts = (sort for army in study.stage.armies for sort in army)
    return (
        rations.are_short
        and study.stage.enemies == [[1], [0]]
        and bool(rations.marches and drill.weapons)
        and all(w.action.starts_with_piece and not (w.joint or w.declared) for w in drill.weapons)
        and all(len(permit.choices) == 1 for permit in rations.permits)
        and not (reading.facing or reading.summons or study.pays_anywhere or drill.in_the_hex)
        and not any(study.threats.pace(sort).repeats for sort in sorts)
        and _takes_whole_turns(study)
    )


def _takes_whole_turns(study: Study) -> bool:
    """Whether each side does all its moving and fighting before the other does any."""
    reading, scene = study.reading, study.stage.opening
    if awaited(reading.game) or any(
        does.writes & reading.steering for does in reading.does.values()
    ):
        return False
    phases = {phase for deed in (*study.rations.marches, *study.attacks) for phase in deed.phases}
    ahead, sides = scene.ahead, list[int]()
    with scene.trying():
        turn, rounds = scene.state.turn, quiet_round(ahead)
        while scene.state.turn == turn:
            sides += [ahead.acting] * (ahead.phase in phases and not scene.state.window)
            if next(rounds, True) or scene.state.finished:
                break
    return len(list(groupby(sides))) == 2
