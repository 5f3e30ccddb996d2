import pytest

from melthoen import IllegalAction

ASKING = """
    optional window ask(n: Number)
    action answer during ask:
        tally = tally * 10 + n
        if n is 1:
            offer ask(4) to my side next
            offer ask(5) to my side next
            offer ask(6) to my side
        if n is 4:
            offer ask(7) to my side next
    action begin during command:
        offer ask(2) to my side
        offer ask(3) to my side
        offer ask(1) to my side next
"""
REPEATING = """
    {}repeating window spree
    action buy during spree:
        require tally < 3
        tally += 1
    action shop during command:
        offer spree to my side
    rule closing:
        on pass of spree: say "closed"
"""


def played(state, *orders):
    for order in orders:
        state.apply(order)
    return state


def listed(state):
    return [str(order) for order in state.legal_actions()]


@pytest.mark.parametrize("is_restored", [False, True])
def test_windows_offered_next_open_first_and_in_their_own_order(sortie, is_restored):
    game = sortie(ASKING)
    state = played(game.start(), "begin")
    while state.window:
        state = played(game.restore(state.to_json()) if is_restored else state, "answer")
    assert state.evaluate("tally") == 1475236


def test_a_repeating_window_stays_until_it_is_passed(sortie):
    state = played(sortie(REPEATING.format("optional ")).start(), "shop", "buy", "buy")
    assert listed(state) == ["buy", "pass"]
    assert played(state, "pass").window is None
    assert "closed" in [event.text for event in state.events]


def test_one_that_cannot_be_passed_stays_until_nothing_is_legal(sortie):
    state = played(sortie(REPEATING.format("")).start(), "shop", "buy", "buy")
    assert listed(state) == ["buy"]
    assert played(state, "buy").window is None


def test_one_that_would_never_close_does_so_at_the_limit_on_orders(sortie):
    state = played(sortie(REPEATING.format("").replace("< 3", ">= 0")).start(), "shop")
    while state.window:
        state.apply("buy")
    assert listed(state) == ["end"]


def test_forbid_end_gives_its_reason_and_never_strands_a_side(sortie):
    text = """
        rule a_card_is_due:
            forbid end when phase is command and discards is empty
                else "{my side} still holds {count(my side.hand)}"
        rule guards_may_wait:
            allow end despite a_card_is_due when turn is 2
    """
    state = sortie(text, "sides: {red: {hand: [push]}}").start()
    assert listed(state) == ["play push"]
    with pytest.raises(IllegalAction, match=r"red still holds 1 \(rule a_card_is_due, mod1.yaml:6"):
        state.apply("end")
    assert listed(played(state, "play push")) == ["end"]
    assert listed(sortie(text).start()) == ["end"]
    lifted = sortie(text.replace("turn is 2", "turn is 1"), "sides: {red: {hand: [push]}}")
    assert listed(lifted.start()) == ["play push", "end"]


def test_an_action_says_which_groups_are_listed(sortie):
    text = """
        action join during command:
            choose each unit of team from my units
                offered as groups(team, 2) + [team where it is guards, enemy units]
            tally = count(team)
    """
    state = sortie(text).start()
    assert listed(state) == ["join r1 r2", "join r1 r3", "join r2 r3", "join r3", "end"]
    assert played(state, "join r1 r2 r3").evaluate("tally") == 3


def test_groups_of_equal_items_are_not_repeated(sortie):
    found = sortie().start().evaluate("groups([probe, probe, push], 1, 9)")
    assert found == [
        *(["probe"], ["push"], ["probe", "probe"], ["probe", "push"]),
        ["probe", "probe", "push"],
    ]


def test_a_phase_is_known_by_a_tag(sortie):
    state = sortie("value combat = phase is combat").start()
    asked = ["phase is command", "combat", "phase in [combat, command_2]", "next_phase is combat"]
    assert [state.evaluate(formula) for formula in asked] == [True, False, False, True]
    state.apply("end")
    assert [state.evaluate(formula) for formula in asked] == [False, True, True, False]


@pytest.mark.parametrize(
    ("moments", "times"),
    [("phase", 4), ("command, combat_1", 3), ("combat phase, combat_2", 2), ("turn, command_1", 2)],
)
def test_one_handler_serves_several_moments_once_each(sortie, moments, times):
    state = sortie(f"rule counting:\n    on end of {moments}: tally += 1").start()
    assert played(state, *["end"] * 4).evaluate("tally") == times


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("on end of every phase: stop", 'just "phase"'),
        ("on end of command and combat: stop", "commas"),
        ("on end of command, combt: stop", 'did you mean "combat"'),
        ("after end: stop", '"on end of phase"'),
        ("forbid pass", '"optional" window'),
        ("forbid end when phase is combt", 'did you mean "combat"'),
        ("on end of turn: offer ask to red until passed", '"repeating window"'),
    ],
)
def test_a_slip_is_explained(error_in, line, words):
    assert words in error_in(f"rule slip:\n    {line}")
