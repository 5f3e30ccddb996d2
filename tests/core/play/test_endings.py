import copy
import pickle

import pytest
from support import game_of, rules

from melthoen import Action, MalformedOrder

THREE = """
scenario: three
turns: 2
map: {rows: [". p . p ."]}
sides:
  red: {units: [{id: r1, type: archers, at: A1-B1}]}
  blue: {units: [{id: b1, type: pikemen, at: A1-B3}]}
  green: {units: [{id: g1, type: pikemen, at: A1-B5}]}
"""


def ended(*mods):
    state, sides = game_of(THREE, *mods).start(), []
    while not state.finished:
        assert state.ending is None
        sides.append((state.turn, state.side))
        state.apply("end")
    return state, sides


def at_dusk(statements):
    return rules(f"rule dusk:\n    on end of turn:\n        {statements}")


@pytest.mark.parametrize(
    ("mod", "kind", "text"),
    [
        (
            at_dusk("wound(b1, 1)"),
            "points",
            "A draw on points after turn 2: red 2, green 2, blue 0.",
        ),
        (
            "victory: {moon: {name: the moon has risen, side: blue, win_when: turn is 2}}",
            "outright",
            "Victory for blue at once: the moon has risen.",
        ),
        (
            "victory: [{side: blue, win_when: turn is 2}]",
            "outright",
            "Victory for blue at once: the aim at mod1.yaml:1.",
        ),
        (
            rules('rule luck:\n    "Red is lucky."\n    set has_won to yes when side is red'),
            "outright",
            'Victory for red at once: rule luck, "Red is lucky".',
        ),
        (
            rules('rule r:\n    set has_won to yes when side is not red because "{side} was here"'),
            "outright",
            "A draw at once, for blue and green win together: blue was here; green was here.",
        ),
        (
            at_dusk("for unit in [r1, g1]: wound(unit, 99)"),
            "last_side_left",
            "Victory for blue, with red out of the game (no units are left) "
            "and green out of the game (no units are left).",
        ),
    ],
)
def test_a_game_says_why_it_ended_even_from_a_save_that_does_not(mod, kind, text):
    state, _ = ended(mod)
    assert state.position()["ending"] == {"kind": kind, "text": text}
    data = state.to_json()
    older = state.game.restore({key: part for key, part in data.items() if key != "ending"})
    assert state.game.restore(data).ending == older.ending == state.ending
    assert older.hash == state.hash


def test_what_rules_do_as_the_game_ends_does_not_hide_why_it_ended():
    state, _ = ended(
        rules(
            """
            rule luck:
                set has_won to yes when side is red and b1 is present
                on end of game: withdraw(b1)
            """
        )
    )
    assert state.game.restore(state.to_json()).ending.text == "Victory for red at once: rule luck."


def test_the_limit_on_turns_says_so(monkeypatch):
    monkeypatch.setattr("melthoen.core.packs.limits.TURNS", 3)
    state, _ = ended(rules("rule for_ever:\n    set last_turn to never"))
    assert (state.turn, state.ending.kind) == (3, "turn_limit")
    assert "the limit for any game" in state.ending.text


def test_a_side_that_is_out_neither_acts_nor_wins():
    out = rules(
        """
        optional window word
        action speak during word:
            say "A word"
        rule red_gives_up:
            set has_lost to yes when side is red and turn >= 2
            set has_won to yes when side is red and turn >= 2
            add 9 to score when side is red
            on start of turn when turn is 2: offer word to red
        """
    )
    state, sides = ended(out)
    assert (1, "red") in sides
    assert {side for turn, side in sides if turn == 2} == {"blue"}
    assert (state.turn, state.winners, state.ending.kind) == (2, [], "points")


@pytest.mark.parametrize("order", [None, 3, ["end"]])
def test_what_is_no_order_is_refused(order):
    state = game_of(THREE).start()
    state.apply("end")
    before = state.hash
    with pytest.raises(MalformedOrder, match="an Action or a text"):
        state.apply(order)
    assert (state.hash, state.decisions) == (before, 1)


@pytest.mark.parametrize(
    "again", [copy.copy, copy.deepcopy, lambda a: pickle.loads(pickle.dumps(a))]
)
def test_an_action_can_be_copied_and_pickled(again):
    state = game_of(THREE).start()
    action = state.legal_actions()[0]
    other = again(again(action))
    assert isinstance(other, Action)
    assert (other, other.name, other.choices) == (action, "shoot", {"unit": "r1", "target": "b1"})
    state.apply(other)
    assert state.orders == ["shoot r1 b1"]
