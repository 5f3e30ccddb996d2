"""Where a piece could go, by its step costs alone. Set the scene with a `Supposition`."""

from collections.abc import Iterable, Mapping, Sequence

from melthoen.core.api.game import State
from melthoen.core.board.grid import Grid, hexes_of
from melthoen.core.board.paths import Exits, distance_field, graph_of
from melthoen.core.play.refusals import blame, working_of
from melthoen.core.types import NEVER, Number


def step_costs(state: State, piece: int) -> list[Number]:
    """The cost of each step on the map that a piece can take."""
    return [cost for row in _exits(state, piece) for cost in row.values() if cost < NEVER]


def costs_from(state: State, piece: int, starts: Iterable[int]) -> Mapping[int, Number]:
    """What it costs a piece to come to each hex from the nearest start, around what bars it."""
    grid, exits = state.game.content.map.grid, _exits(state, piece)
    barred = state.ask("barred", piece)

    def entries(hex: int) -> Exits:
        around = () if barred >> hex & 1 else grid.neighbours[hex]
        return {origin: exits[origin].get(hex, NEVER) for origin in around}

    return distance_field(grid, starts, entries)


def with_rule(reason: str, state: State, value: str, *arguments: int) -> str:
    """A reason, with the rule that makes `has_room` no or `step_cost` never."""
    play = state._play
    working = working_of(play.game.turns("trace").program, play.world, value, *arguments)
    return blame(reason, working, lambda amount: amount == working.result)


def patches(grid: Grid, area: int) -> list[tuple[int, ...]]:
    """The parts of an area that do not touch each other."""
    import networkx

    parts = networkx.connected_components(graph_of(grid).subgraph(hexes_of(area)))
    return sorted(tuple(sorted(part)) for part in parts)


def _exits(state: State, piece: int) -> Sequence[Exits]:
    play = state._play
    with play.running():
        return play.game.program.pathfinder.cost_map(play.world, piece).all_exits()
