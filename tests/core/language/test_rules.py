"""What rules do in play."""

import pytest
from support import DUEL, game_of, rules

from melthoen import IllegalAction, MalformedOrder

MOVING = DUEL.replace("melee_1", "movement_1")
FIGHT = "Fight([r1], [b1], b1, no)"
COUNTER = (
    "variables: {game: {n: {type: number, default: 0}, seen: {type: list of number, default: []}}}"
)


def play(text, *orders, yaml="", scenario=MOVING, dice=()):
    state = game_of(scenario, rules(text, yaml)).start(dice=dice)
    for order in orders:
        state.apply(order)
    return state


def listed(state, name):
    return [str(action) for action in state.legal_actions() if action.name == name]


def test_modifiers_combine_the_same_in_any_order():
    add, double = rules("rule a:\n add 3 to attack"), rules("rule b:\n multiply attack by 2")
    for mods in ((add, double), (double, add)):
        assert game_of(DUEL, *mods).start().evaluate(f"attack(r1, {FIGHT})") == 27


def test_a_value_is_set_scaled_added_to_bounded_and_then_rounded_once():
    text = """
        rule a:
            keep attack at most 7.9 when unit is r1
            add 1/2 to attack
            divide attack by 2
            set attack to 15
        rule b priority -1:
            set attack to 100
    """
    assert play(text).evaluate(f"attack(unit, {FIGHT}) for unit in [r1, r2]".join("()")) == [7, 8]


def test_handlers_run_by_priority_and_then_in_load_order():
    text = "".join(
        f"rule r{n} priority {p}:\n    on start of game:\n        seen += {n}\n"
        for n, p in ((1, 0), (2, 5), (3, 0), (4, -1))
    )
    assert play(text, yaml=COUNTER).evaluate("seen") == [2, 1, 3, 4]


def test_a_handler_can_change_cancel_and_follow_a_procedure():
    text = """
        rule a:
            before wound when unit is b1:
                points += 2
            before wound when unit is r1:
                cancel
            after passes_endurance when not result:
                n += 1
    """
    state = play(text, "attack A2-B3", yaml=COUNTER, scenario=DUEL, dice=[1, 9, 9])
    assert state.evaluate("[r1.strength, b1.strength, n]") == [12, 6, 1]


def test_a_forbidden_order_names_its_rule_and_allow_lifts_it():
    text = 'rule rest:\n    "Nobody marches today."\n    forbid move\n'
    state = play(text + "rule scouts:\n    allow move despite rest when unit is archers")
    with pytest.raises(IllegalAction, match=r"Nobody marches today \(rule rest, mod1.yaml:5\)"):
        state.apply("move r1 A2-B1")
    assert {order.split()[1] for order in listed(state, "move")} == {"r2"}


def test_two_mods_add_choices_to_one_action_without_copying_it():
    turning = """
        rule a:
            for move choose towards after "facing" from directions default N
            after move:
                wind = towards
    """
    hurry = (
        "rule b:\n    for move choose whether loudly\n    after move when loudly:\n        n += 1"
    )
    state = game_of(MOVING, rules(turning), rules(hurry, COUNTER)).start()
    assert len([order for order in listed(state, "move") if "r2 A1-B2" in order]) == 12
    state.apply("MOVE r2  a1 - b2 loudly facing se  # onward")
    assert (state.evaluate("wind"), state.evaluate("n")) == ("SE", 1)
    assert state.orders == ["move r2 A1-B2 facing SE loudly"]
    state.apply("move r1 A2-B1")
    assert (state.evaluate("wind"), state.evaluate("n")) == ("N", 1)


def test_an_unlisted_choice_is_accepted_but_does_not_lengthen_the_list():
    text = """
        rule a:
            for move choose towards after "facing" from directions default N unlisted
            after move:
                wind = towards
    """
    state = play(text)
    assert listed(state, "move") == listed(play(""), "move")
    state.apply("move r2 A1-B2 facing S")
    assert state.evaluate("wind") == "S"


def test_any_action_means_each_one_with_the_choices_that_are_spoken_of():
    text = """
        rule a:
            forbid any action when unit is archers
        action wait during movement:
            stop
    """
    orders = list(map(str, play(text).legal_actions()))
    assert "wait" in orders and "move r1 A2-B1" in orders
    assert not any(" r2" in order for order in orders)


def test_a_rule_with_another_pack_counts_only_when_that_is_loaded():
    mod = rules(
        "rule a with extra:\n    add bonus to attack", "requires: [melthoen]\nafter: [extra]"
    )
    extra = "pack: extra\nconstants: {bonus: 5}"
    for packs, attack in (((mod,), 12), ((extra, mod), 17)):
        assert game_of(DUEL, *packs).start().evaluate(f"attack(r1, {FIGHT})") == attack


def test_a_choice_can_depend_on_an_earlier_one():
    text = """
        action signal during movement:
            choose size from [1, 2]
            choose sky from all weather where sky is fog when size is 2
            weather = sky otherwise rain
    """
    state = play(text)
    assert listed(state, "signal") == ["signal 1", "signal 2 fog"]
    for order in ("signal 1 fog", "signal 2", "signal x"):
        with pytest.raises(MalformedOrder):
            state.apply(order)
    state.apply("signal 1")
    assert state.evaluate("weather") == "rain"


def test_a_group_lists_its_default_and_members_and_takes_any_subset():
    text = """
        action count_off during movement:
            choose each figure of figures from [1, 2, 3, 4, 5] where figure < 5
            seen = figures
        rule no_four:
            forbid count_off when figure is 4
        rule no_lone_one:
            forbid count_off when figure is 1 and count(figures) is 1
    """
    state = play(text, yaml=COUNTER)
    assert listed(state, "count_off") == ["count_off 1 2 3", "count_off 2", "count_off 3"]
    for order, words in (("4 2", "no_four"), ("5", "not among"), ("1", "no_lone_one")):
        with pytest.raises(IllegalAction, match=words):
            state.apply(f"count_off {order}")
    state.apply("count_off 3, 1")
    assert state.evaluate("seen") == [1, 3]


WINDOW = """
    {} window reply(unit)
    rule a:
        on enter when unit is r2 and n is 0:
            n = 1
            halt(unit)
            offer reply(unit) to blue
        on pass of reply:
            n = 2
    action jeer during reply:
        choose heckler from my units
        n = 3
""".replace("{} ", "{}")


def test_a_window_hands_the_choice_to_the_other_side():
    state = play(WINDOW.format(""), "move r2 A3-B1", yaml=COUNTER)
    assert (state.side, state.window, state.evaluate("r2.hex")) == ("blue", "reply", "A2-B1")
    assert list(map(str, state.legal_actions())) == ["jeer b1"]
    with pytest.raises(IllegalAction, match='must first "jeer"'):
        state.apply("end")
    state.apply("jeer b1")
    assert (state.side, state.evaluate("n")) == ("red", 3)


def test_any_other_order_declines_an_optional_window_unless_it_is_refused():
    state = play(WINDOW.format("optional "), "move r2 A3-B1", yaml=COUNTER)
    assert list(map(str, state.legal_actions())) == ["jeer b1", "pass"]
    before = state.hash
    with pytest.raises(IllegalAction):
        state.apply("move r2 A3-B5")
    assert state.hash == before
    state.apply("move r2 A3-B1")
    assert (state.evaluate("n"), state.evaluate("r2.hex")) == (2, "A3-B1")


def test_lasting_changes_end_when_their_phase_comes_round_however_they_overlap():
    text = """
        rule a:
            on start of movement_1 when turn is 1:
                r2.hex.terrain = marsh for 1 turn
                r2.hex.terrain = hill for 2 turns
                b1.hex.terrain = marsh for 1 turn
                b1.hex.terrain = ruins
                n += 5 for 2 turns
                n += 1
                hexside(r1, b1) = stream for 1 turn
    """
    state, seen = play(text, yaml=COUNTER), []
    for turn in (1, 2, 3):
        while state.turn < turn:
            state.apply("end")
        formulas = ("r2.hex.terrain", "b1.hex.terrain", "n", "hexside(b1, r1)", "lasting(r2.hex)")
        seen.append([state.evaluate(formula) for formula in formulas])
        state = state.game.restore(state.to_json())
    assert seen == [
        ["hill", "ruins", 6, "stream", 2],
        ["hill", "ruins", 6, None, 1],
        ["clear", "ruins", 1, None, 0],
    ]


def test_a_draw_takes_its_item_out_and_branches_like_a_die():
    text = "action deal during movement:\n    n = draw from seen otherwise 0"
    state = play(text, yaml=COUNTER.replace("[]", "[7, 7, 9]"))
    odds = {o.changes["game"]["n"]: str(o.probability) for o in state.odds("deal").outcomes}
    assert odds == {7: "2/3", 9: "1/3"}
    state.force_dice([3])
    state.apply("deal")
    assert (state.evaluate("n"), state.evaluate("seen")) == (9, [7, 7])


def test_a_created_piece_has_a_stable_id_takes_orders_and_survives_a_save():
    text = """
        action hire during movement:
            let recruit = create(rabble, my side, "A3-B1")
            recruit.moves_left = 1
    """
    state = play(text)
    before = state.hash
    with state.trial():
        state.apply("hire")
    assert state.hash == before
    state.apply("hire")
    state = state.game.restore(state.to_json())
    state.apply("move rabble_1 A2-B1")
    assert (
        state.position()["units"]["rabble_1"]["strength"]
        == state.evaluate("rabble_1.strength")
        == 4
    )


def test_rules_steer_the_turn():
    text = """
        action ready during muster:
            n += 1
        rule a:
            set phase_side to blue when phase is muster
            set may_end to no when phase is muster and n is 0
            set skip_phase to yes when phase is melee_1
            set next_phase to movement_1 when phase is reorganisation_1 and count(seen) < 2
            on start of movement_1:
                seen += turn
    """
    yaml = COUNTER + "\nphases: {muster: {once: yes, before: movement_1}}"
    state = play(text, yaml=yaml, scenario=DUEL.replace("phase: melee_1, ", ""))
    assert (state.turn, state.side, list(map(str, state.legal_actions()))) == (0, "blue", ["ready"])
    with pytest.raises(IllegalAction, match="rule a"):
        state.apply("end")
    state.apply("ready")
    phases = []
    for _ in range(5):
        state.apply("end")
        phases.append(state.phase)
    assert phases == [*["movement_1", "reorganisation_1"] * 2, "movement_2"]


def test_allies_win_together():
    more = """
        sides:
          red: {team: crown}
          green: {team: crown, units: [{id: g1, type: rabble, at: A3-B1}]}
    """
    state = play("rule a:\n    add 1 to score when side is green", yaml=more)
    while not state.finished:
        state.apply("end")
    assert (state.winners, state.winner, state.turn) == (["red", "green"], "red", 6)
    assert len(state.legal_actions()) == 0


def test_names_and_texts_stay_text():
    text = (
        """
        value __import__x = 1
    """.replace("__import__x", "print")
        + """
        action S during movement:
            let tuple = print
            say "'); import os # {{ {tuple}"
    """
    )
    state = play(text, "S")
    assert state.events[-1].text == "'); import os # { 1"
