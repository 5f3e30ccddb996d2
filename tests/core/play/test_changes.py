"""The changes of each order account for all that differs between two positions."""

import random

import pytest
from fixtures.ferry import FERRY

import melthoen
from melthoen.core.api import EnteredPlay, LeftPlay, Moved, VariableSet, Watch


def cells_of(state):
    """Every value in a position, by its owner's sort, its owner and its name."""
    position, content = state.snapshot(), state.game.content
    cells = {("game", None, name): value for name, value in position.variables.items()}
    for side, variables in enumerate(position.side_variables):
        cells |= {("side", side, name): value for name, value in variables.items()}
    for piece in position.pieces:
        own = {"hex": piece.hex, "status": piece.status, "type": piece.type, "side": piece.side}
        cells |= {("unit", piece.index, k): v for k, v in (own | piece.variables).items()}
    for hex in content.map.grid.hexes:
        cells["hex", hex, "terrain"] = position.terrain[hex]
        for name, values in position.hex_variables.items():
            cells["hex", hex, name] = values.get(hex, content.variables["hex"][name].default)
    return cells | {("hexside", pair, "hexside"): it for pair, it in position.hexsides.items()}


def follow(cells, change):
    if isinstance(change, VariableSet):
        cell = change.subject[:3]
        assert cells.get(cell, change.old) == change.old != change.new
        cells[cell] = change.new
    elif isinstance(change, Moved):
        assert cells["unit", change.piece, "hex"] == change.origin
        cells["unit", change.piece, "hex"] = change.hex
    elif isinstance(change, EnteredPlay | LeftPlay):
        entered = isinstance(change, EnteredPlay)
        cells["unit", change.piece, "hex"] = change.hex if entered else None
        cells["unit", change.piece, "status"] = "present" if entered else change.status


@pytest.mark.slow
@pytest.mark.parametrize(("scenario", "seeds"), [(FERRY, 12), ("stream", 1)])
def test_following_the_changes_leads_to_the_next_position(scenario, seeds):
    game = melthoen.load(scenario)
    for seed in range(seeds):
        state, dice = game.start_watched(Watch.CHANGES, seed), random.Random(seed)
        after = cells_of(state)
        while not state.finished and state.decisions < 150:
            cells, pieces = after, len(state.piece_ids)
            state.apply(dice.choice(state.legal_actions()))
            for change in state.changes:
                follow(cells, change)
                assert change.cause.order == state.last_action and change.text(state.words)
            after = cells_of(state)
            made = {cell for cell in after if cell[0] == "unit" and cell[1] >= pieces}
            untold = {cell for cell in cells | after if cells.get(cell) != after.get(cell)}
            assert untold <= made - cells.keys()
