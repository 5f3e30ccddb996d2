"""Whatever a mod changes, and whenever, Melthoen's laws still hold."""

import pytest
from support import game_of, rules

from melthoen.core.api import Watch

ROW = """
scenario: row
turns: 2
map: {rows: [". . . . . . p ."]}
regions: {meadow: [A1-B4], lane: [A1-B3]}
sides:
  red: {units: [{id: r1, type: pikemen, at: A1-B1}]}
  blue: {units: [{id: b1, type: pikemen, at: A1-B8}, {id: b2, type: rabble, at: A1-B8}]}
"""


def started(moment, lines):
    statements = "".join(f"        {line}\n" for line in lines.split("; "))
    return game_of(ROW, rules(f"rule r:\n    {moment}:\n{statements}")).start_watched(Watch.LAWS)


def to_turn_two(state):
    while state.turn < 2:
        assert not state.breaches
        state.apply("end")
    assert not state.breaches
    return state.position()["units"]


@pytest.mark.parametrize(
    ("lines", "piece", "status", "at"),
    [
        ("b2.strength -= 9", "b2", "eliminated", None),
        ("b2.strength -= 9 for 1 turn", "b2", "eliminated", None),
        ("b2.strength += 3 for 1 turn; wound(b2, 5)", "b2", "eliminated", None),
        ("b2.strength -= 9; b2.strength += 1", "b2", "present", "A1-B8"),
        ("b2.side = red", "b2", "present", "A1-B6"),
        ("b2.side = red for 1 turn; place(b2, r1)", "b2", "present", "A1-B2"),
        ('create(archers, red, "A1-B7")', "archers_1", "present", "A1-B6"),
        ("create(archers, red, b1)", "archers_1", "present", "A1-B6"),
        ("create(archers, blue, b1)", "archers_1", "present", "A1-B6"),
        ("r1.hex.terrain = pond", "r1", "present", "A1-B2"),
    ],
)
def test_a_change_ends_rightly(lines, piece, status, at):
    unit = to_turn_two(started("on start of movement_1 when turn is 1", lines))[piece]
    assert (unit["status"], unit["at"]) == (status, at)


@pytest.mark.parametrize(("goal", "stops"), [("A1-B3", []), ("A1-B4", ["A1-B3"])])
def test_a_move_that_is_cut_short_says_where_it_ends(goal, stops):
    state = started("on enter", "for low in meadow: low.terrain = pond")
    state.apply(f"move r1 {goal}")
    assert [e.text.split()[-1] for e in state.events if "no further" in e.text] == stops


def test_a_unit_is_destroyed_once():
    state = started("on start of movement_1", "b2.strength = 0; eliminate(b2); wound(b1, 99)")
    said = [event.text for event in state.events if "destroyed" in event.text]
    assert said == ["b1 pikemen is destroyed"]


@pytest.mark.parametrize(
    ("line", "law"),
    [
        ("place(r1, b1)", "enemies_keep_apart"),
        ('place(r1, "A1-B7")', "nobody_stands_in_water"),
        ("place(create(rabble, blue, meadow_hex), b1)", "hexes_are_not_overfull"),
    ],
)
def test_placing_a_piece_where_it_cannot_stand_is_reported_once_with_its_line(line, law):
    line = line.replace("meadow_hex", '"A1-B4"')
    state = started("on start of movement_1", line)
    assert [b.place.line_text.strip() for b in state.breaches if b.law.name == law] == [line]


@pytest.mark.parametrize(
    ("lines", "end"),
    [
        ('say "Nothing changes"', "A1-B4"),
        ("for low in meadow: low.terrain = pond", "A1-B3"),
        ("for low in meadow: low.terrain = marsh", "A1-B3"),
        ("for low in lane: low.terrain = pond", "A1-B2"),
        ('ignite("A1-B4")', "A1-B3"),
        ('hexside("A1-B3", "A1-B4") = stream', "A1-B3"),
        ('create(rabble, red, "A1-B4"); create(rabble, red, "A1-B4")', "A1-B3"),
        ('create(rabble, blue, "A1-B4")', "A1-B3"),
    ],
)
def test_a_move_ends_in_the_last_hex_that_it_still_may(lines, end):
    state = started("on enter when hex.column is 2", lines)
    state.apply("move r1 A1-B4")
    assert (state.evaluate("r1.hex"), list(state.breaches)) == (end, [])


def test_a_route_that_a_rule_puts_together_may_still_leap():
    leap = 'walk(b1, Route("A1-B6", 2, [Step("A1-B8", "A1-B7", 1), Step("A1-B7", "A1-B6", 1)], []))'
    assert started("on start of movement_1", leap).evaluate("b1.hex") == "A1-B6"
