"""A change made `for N turns` is a layer over the variable's base value."""

from textwrap import dedent, indent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import game_of

DAYS = """
scenario: days
requires: []
turns: 4
phases: {day: {player: 1}, night: {}}
terrain: {plain: {symbol: "."}}
kinds: {cards: {singular: card}}
cards: [ace, king]
regions: {ford: ["0101"], bank: ["0101", "0201"]}
map: {rows: [". . ."]}
sides: [red, blue]
variables:
  game:
    zeal: {type: whole number, default: 3, minimum: 0, maximum: 5}
    guard: {type: number, default: 1}
    alarm: {type: flag, default: no}
    fog: {type: area, default: []}
    hand: {type: list of card, default: [ace]}
rules: |
  action wait during day:
      say "Nothing happens"
"""
FIRST_DAY = "on start of day when turn is 1"


def game_with(moment, lines, more=""):
    body = f"rule changes:\n    {moment}:\n{indent(lines.replace('; ', chr(10)), ' ' * 8)}\n"
    return game_of(DAYS + indent(body + dedent(more), "  "))


def by_day(game, formula):
    """Each day's value. Every day starts from a save, so the layers must survive one."""
    state, found = game.start(), []
    while not state.finished:
        found.append(state.evaluate(formula))
        restored = game.restore(state.to_json())
        state.apply("end")
        restored.apply("end")
        assert restored.to_json() == state.to_json()
    return found


@pytest.mark.parametrize(
    ("lines", "formula", "expected"),
    [
        ("zeal += 2 for 1 turn; zeal += 2 for 3 turns", "zeal", [5, 5, 5, 3]),
        ("zeal -= 9 for 1 turn; zeal += 1 for 2 turns", "zeal", [0, 4, 3, 3]),
        ("zeal += 2 for 1 turn; zeal += 1", "zeal", [5, 4, 4, 4]),
        ("zeal += 2 for 1 turn; zeal += 9; zeal -= 1", "zeal", [5, 4, 4, 4]),
        ("zeal += 2 for 1 turn; zeal -= 4", "zeal", [1, 0, 0, 0]),
        ("zeal -= 2 for 2 turns; zeal += 3", "zeal", [4, 4, 5, 5]),
        ("guard += 3 for 1 turn; guard = 10", "guard", [10, 10, 10, 10]),
        ("guard += 3 for 1 turn; guard = guard + 1", "guard", [5, 2, 2, 2]),
        ("guard = 7 for 2 turns; guard -= 1", "guard", [6, 6, 0, 0]),
        ("guard = 7 for 1 turn; guard += 2 for 2 turns", "guard", [9, 3, 1, 1]),
        ("guard += 2 for 3 turns; guard = 7 for 1 turn", "guard", [7, 3, 3, 1]),
        ("guard = 7 for 3 turns; guard = 8 for 1 turn", "guard", [8, 7, 7, 1]),
        ("guard = 7 for 1 turn; guard = 8 for 2 turns", "guard", [8, 8, 1, 1]),
        ("guard += 2 for 3 turns; guard += 1; expire(guard)", "guard", [2, 2, 2, 2]),
        ("alarm = yes for 1 turn; alarm = yes", "alarm", [True] * 4),
        ("alarm = yes for 2 turns; alarm = yes for 1 turn", "alarm", [True, True, False, False]),
        ("fog += ford for 1 turn; fog += bank for 2 turns", "count(fog)", [2, 2, 0, 0]),
        ("fog += bank for 1 turn; fog += ford", "count(fog)", [2, 1, 1, 1]),
        ("fog += bank for 2 turns; fog -= ford", "count(fog)", [1, 1, 0, 0]),
        ("fog = bank; fog -= ford for 1 turn; fog -= bank for 2 turns", "count(fog)", [0, 0, 2, 2]),
        ("hand += ace for 1 turn; hand -= ace", "count(hand)", [1, 1, 1, 1]),
        ("hand += king for 1 turn; hand -= ace", "count(hand)", [1, 0, 0, 0]),
        ("hand -= ace for 1 turn; hand -= ace for 2 turns", "count(hand)", [0, 0, 1, 1]),
        ("hand -= king for 2 turns; hand += king", "count(hand)", [2, 2, 2, 2]),
        ("hand = [king] for 1 turn; let card = draw from hand", "count(hand)", [0, 1, 1, 1]),
    ],
)
def test_changes_that_meet_give_what_a_player_would_expect(lines, formula, expected):
    assert by_day(game_with(FIRST_DAY, lines), formula) == expected


@pytest.mark.parametrize(
    ("moment", "by_night"),
    [
        ("on start of turn", ["2", "2", "2", "2"]),
        ("on start of turn when turn is 2", ["1", "2", "1", "1"]),
        ("on start of game", ["2", "1", "1", "1"]),
        ("on end of turn", ["1", "2", "2", "2"]),
        ("on end of turn when turn is 1", ["1", "2", "1", "1"]),
    ],
)
def test_one_turn_is_one_turn_whenever_it_starts(moment, by_night):
    watch = 'rule watch:\n    on end of night:\n        say "{guard}"'
    state, said = game_with(moment, "guard += 1 for 1 turn", watch).start(), []
    while not state.finished:
        state.apply("end")
        said += [event.text for event in state.events if event.kind == "say"]
    assert said == by_night


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(-4, 4), st.integers(1, 3)), min_size=1, max_size=5))
def test_a_bounded_number_is_its_base_plus_its_live_layers(layers):
    lines = "; ".join(f"zeal += {amount} for {turns} turns" for amount, turns in layers)
    live = [sum(amount for amount, turns in layers if turns > day) for day in range(4)]
    assert by_day(game_with(FIRST_DAY, lines), "zeal") == [max(0, min(5, 3 + n)) for n in live]


def test_a_save_from_before_there_were_layers_keeps_what_was_changed_for_good():
    game = game_with(FIRST_DAY, "guard += 3 for 1 turn")
    data = game.start().to_json()
    data["game"]["guard"] = 2  # it was 4, and a rule then took 2
    state = game.restore(data)
    state.apply("end")
    assert state.evaluate("guard") == -1


def test_a_figure_that_decays_by_a_tenth_never_outgrows_its_digits():
    game = game_with(FIRST_DAY, "for n in numbers(1, 500):\n    guard = guard * 0.9 + 1")
    assert by_day(game, "guard") == [10] * 4


def test_a_long_list_under_a_layer_can_be_saved_and_taken_from():
    doubling = "for n in numbers(1, 14): hand += hand; hand += king for 1 turn"
    game = game_with("on start of game", doubling)
    assert by_day(game, "count(hand - hand + hand)")[:2] == [2**14 + 1, 2**14]


def test_the_work_of_ending_changes_does_not_grow_with_their_number_squared():
    def work(columns):
        rule = "rule mist:\n    on start of game:\n        for h in hexes: h.damp += 1 for 1 turn\n"
        wide = f"map: {{rows: {[' '.join('.' * columns)] * 10}}}\n"
        wide += "variables: {hex: {damp: {type: number, default: 0}}}"
        state = game_of(DAYS + indent(rule, "  "), wide).start()
        assert state.evaluate("sum(hexes.damp)") == 10 * columns
        state.apply("end")
        steps = state.steps_taken
        assert (state.evaluate("sum(hexes.damp)"), state.to_json()["effects"]) == (0, [])
        return steps

    assert work(40) < 4 * work(10)
