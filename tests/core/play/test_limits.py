"""A rule that fails or runs away stops the order, names its line, and changes nothing."""

import pytest
from support import DUEL, game_of, rules

from melthoen import PackError, RuleError
from melthoen.bots import play_out
from melthoen.core.runtime import limits

MOVING = DUEL.replace("melee_1", "movement_1")
GO = "action go during movement:\n    r1.strength = 1\n    "
LAYERS = "value v0 = turn\n" + "".join(
    f"value v{n}(unit) = v{n - 1}(unit) + v{n - 1}(unit)\n" for n in range(1, 60)
)


@pytest.fixture(autouse=True)
def small_budget(monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 2_000_000)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "words"),
    [
        (GO + "r1.strength = 1 / (turn - 1)", "mod1.yaml:5:21: error: this divides by zero"),
        (GO + "r1.strength = never - never", '"never"'),
        (GO + "let x = 2\n    for n in numbers(1, 99):\n        x += x", "18 digits"),
        (GO + "let x = 1\n    for n in numbers(2, 99):\n        x += x * 3 / 2", "18 digits"),
        (GO + "let x = [1]\n    for n in numbers(1, 99):\n        x += x", "200,000 items"),
        (GO + "r1.strength = count(numbers(1, never))", "200,000 items"),
        (
            GO + "let x = numbers(1, 9999)\n    r1.strength = sum(sum(a for a in x) for b in x)",
            "steps",
        ),
        (GO + "r1.strength = v59(r1)\n" + LAYERS.replace("v0 =", "v0(unit) ="), "steps"),
        (GO + 'for n in numbers(1, 6000):\n        create(rabble, red, "A1-B5")', "the limit"),
        (GO + "r1.strength = never", "cannot be set to never"),
        (GO + "hexside(r2, b1) = stream", "are not neighbours"),
        (
            GO + "raise ping\nevent ping\nevent pong\nrule a:\n    on ping:\n        raise pong\n"
            "rule b:\n    on pong:\n        raise ping",
            "(?s)more than 30 deep.*rule a.*rule b",
        ),
        (
            GO + "offer again to red\nwindow again\nrule a:\n    on pass of again:\n"
            "        offer again to red",
            "again and again",
        ),
    ],
)
def test_a_runaway_rule_is_stopped(text, words):
    state = game_of(MOVING, rules(text)).start()
    before = state.hash, list(map(str, state.legal_actions()))
    with pytest.raises(RuleError, match=words) as error:
        state.apply("go")
    assert error.value.problems[0].span.source.name == "mod1.yaml"
    assert (state.hash, list(map(str, state.legal_actions()))) == before


def test_a_turn_that_never_ends_names_the_rule():
    text = "rule forever:\n    set next_phase to phases.fire when phase is fire"
    state = game_of(DUEL.replace("melee_1", "reorganisation_1"), rules(text)).start()
    with pytest.raises(RuleError, match=r"(?s)does not end.*forever"):
        state.apply("end")


def test_a_step_that_costs_nothing_names_the_rule():
    state = game_of(MOVING, rules("rule free:\n    subtract 1 from step_cost")).start()
    with pytest.raises(RuleError, match=r"mod1.yaml:4.*not above 0"):
        state.legal_actions()


def test_a_piece_that_was_never_on_the_map_has_no_hex():
    late = "sides: {red: {units: [{id: r9, type: rabble, arrives: 5}]}}"
    state = game_of(MOVING, rules(GO + "r1.strength = distance(r9, r1)", late)).start()
    with pytest.raises(RuleError, match="not on the map"):
        state.apply("go")


def test_a_free_action_cannot_keep_a_game_going_for_ever():
    game = game_of(
        MOVING.replace("turns: 6", "turns: 1"), rules("action wait during melee:\n    stop")
    )
    state = game.start()
    told = []
    while not state.finished:
        state.apply(state.legal_actions()[0])
        told += [event.text for event in state.events]
    assert state.orders.count("wait") > 500
    assert "The phase ends after 650 orders, which is the limit." in told
    state = game.start()
    play_out(state, ["greedy"], 0)
    assert state.finished


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("# padding\n" * 40_001, "400,000 characters of rules"),
        (
            "".join(f"action a{n} during melee:\n stop\n" for n in range(300))
            + "rule r:\n"
            + " forbid any action\n" * 300,
            "60,000 terms of rules",
        ),
    ],
    ids=["length", "terms"],
)
def test_too_many_rules_are_refused(text, words):
    with pytest.raises(PackError, match=words):
        game_of(DUEL, rules(text))


def chain(length):
    """Each value uses one that is written after it, so none is compiled before it is needed."""
    links = "".join(f"value v{n} = v{n + 1} + 1\n" for n in range(1, length))
    return f"{links}value v{length} = turn"


def blocks(depth):
    loops = "".join(f"{' ' * n}for x{n} in [1]:\n" for n in range(1, depth))
    return f"action go during melee:\n{loops}{' ' * depth}r1.strength = 1"


@pytest.mark.parametrize(
    ("text_of", "most", "words"),
    [
        (chain, 80, "over 80 deep"),
        (blocks, 12, "more than 12 deep"),
        (lambda digits: "value v = 1." + "5" * (digits - 1), 15, "at most 15 digits"),
    ],
)
def test_rules_may_come_right_up_to_a_limit(text_of, most, words):
    state = game_of(DUEL, rules(text_of(most))).start()
    state.apply(state.legal_actions()[0])
    with pytest.raises(PackError, match=words):
        game_of(DUEL, rules(text_of(most + 1)))


def test_warnings_that_are_left_out_are_mentioned():
    game = game_of(DUEL, rules("".join(f"value v{n} = 1\n" for n in range(105))))
    assert len(game.warnings) == 101
    assert "more warnings, but 100" in game.warnings[-1].message
