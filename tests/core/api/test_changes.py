import random

import pytest
from support import DUEL, game_of, rules

import melthoen
from melthoen.core.api import (
    Change,
    EffectBegan,
    EffectLapsed,
    EnteredPlay,
    LeftPlay,
    Moved,
    VariableSet,
    Watch,
)

MARVELS = rules(
    """
    action marvel during melee:
        choose unit from my units
        say "Before."
        unit.strength += 2 for 1 turn
        say "Between."
        unit.hex.terrain = wood
        hexside(unit.hex, b1.hex) = stream
        create(archers, unit.side, "A3-B1")
        withdraw(r2)
        omen = 4
    """,
    "variables: {game: {omen: {type: number, default: 0}}}",
)


@pytest.fixture(scope="module")
def marvels():
    return game_of(DUEL, MARVELS)


def after(game, *orders, watch=Watch.CHANGES):
    state = game.start_watched(watch)
    for order in orders:
        state.apply(order)
    return state


def test_each_sort_of_change_is_told_in_its_place_among_the_events(marvels):
    state = after(marvels, "marvel r1")
    told = [e.text(state.words) if isinstance(e, Change) else e.text for e in state.story]
    assert told == [
        "marvel r1",
        "Before.",
        "strength of r1 heavy infantry goes from 12 to 14",
        "a change to strength of r1 heavy infantry lasts until turn 2",
        "Between.",
        "terrain of A2-B2 goes from Road to Wood",
        "hexside of A2-B2 and A2-B3 goes from nothing to Stream",
        "archers_2 enters play in A3-B1",
        "r2 archers is out of play: left",
        "omen goes from 0 to 4",
    ]


def test_a_change_names_the_order_and_the_line_of_a_pack_that_made_it(marvels):
    state = after(marvels, "marvel r1")
    (left,) = [change for change in state.changes if isinstance(change, LeftPlay)]
    assert (str(left.cause.order), left.cause.order.pieces) == ("marvel r1", [0])
    assert (left.cause.rule, left.cause.place.line_text.strip()) == ("marvel", "withdraw(r2)")


def test_an_effect_lapses_with_no_rule_for_its_cause(marvels):
    state = after(marvels, "marvel r1")
    (began,) = [change for change in state.changes if isinstance(change, EffectBegan)]
    while not (lapsed := [c for c in state.changes if isinstance(c, EffectLapsed)]):
        state.apply(state.legal_actions().way_out)
    assert (lapsed[0].subject, lapsed[0].cause.rule) == (began.subject, None)
    assert (state.turn, state.phase) == (2, "melee_1")


def test_every_event_is_its_message_with_the_gaps_filled(marvels):
    state = after(marvels, "attack A2-B3")
    assert {event.kind for event in state.events} >= {"order", "roll", "say"}
    for event in state.events:
        text = event.message_id
        for gap, words in event.gaps.items():
            text = text.replace(f"{{{gap}}}", words)
        assert text == event.text
        assert not {"message_id", "gaps"} & set(event.as_json())


@pytest.mark.parametrize("watch", [Watch.CHANGES, Watch.CHANGES | Watch.RULES])
def test_the_changes_alone_lead_from_each_position_to_the_next(watch):
    game = melthoen.load("monastery", ["omens"])
    state, plain, dice, seen = game.start_watched(watch, 3), game.start(3), random.Random(3), set()
    while not state.finished and state.turn < 3:
        cells = cells_of(state)
        order = dice.choice(state.legal_actions())
        state.apply(order)
        plain.apply(str(order))
        for change in state.changes:
            seen.add(type(change))
            follow(cells, change)
        assert cells == cells_of(state)
    assert state.hash == plain.hash
    assert seen >= {Moved, VariableSet}


def cells_of(state):
    position = state.snapshot()
    cells = {("game", None, name): value for name, value in position.variables.items()}
    for piece in position.pieces:
        values = {**piece.variables, "hex": piece.hex, "type": piece.type, "side": piece.side}
        cells |= {("unit", piece.index, name): value for name, value in values.items()}
    return cells


def follow(cells, change):
    if isinstance(change, Moved):
        assert cells["unit", change.piece, "hex"] == change.origin
    if isinstance(change, Moved | EnteredPlay | LeftPlay):
        cells["unit", change.piece, "hex"] = None if isinstance(change, LeftPlay) else change.hex
    elif isinstance(change, VariableSet) and (cell := change.subject[:3]) in cells:
        assert cells[cell] == change.old
        cells[cell] = change.new


def test_a_state_tells_whether_chance_entered_its_last_order(marvels):
    assert not after(marvels, "marvel r1").drew_on_chance
    state = after(marvels)
    state.apply(next(order for order in state.legal_actions() if order.name == "attack"))
    assert state.drew_on_chance
