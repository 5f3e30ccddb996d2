"""The base game under mods, and in the corners where engines tend to fail."""

import pytest
from support import rules

from melthoen import IllegalAction, RuleError, bots

pytestmark = pytest.mark.slow

VETERAN_PIKES = """
pack: veteran_pikes
version: "1.0"
requires: [melthoen]
after: [other_mod]
conflicts: []

units:
  pikemen: {strength: 10}
  halberdiers: {extends: pikemen, name: Halberdiers, movement: 5}
terrain:
  wood: {defence: 3}
remove: [units.slingers]

rules: |
  rule pikes_hold_the_woods:
      "Pikemen in a wood add 2 to their defence."
      add 2 to defence when unit is pikemen and unit.hex.terrain is wood
  remove rule pikes_meet_charge
"""

FIELD = {"rows": [". . . . ."] * 5}


def column(signs):
    return {"rows": list(signs)}


def melee_line(state, order):
    state.force_dice([0, 1] if order.startswith("charge") else [])
    state.apply(order)
    return next(event.text for event in state.events if "makes odds" in event.text)


def played_out(game):
    state = game.start(seed=1)
    bots.play_out(state, ["greedy", "random"], 1)
    return state


class TestTheOneFileMod:
    @pytest.mark.parametrize(
        ("mods", "defence", "losses"),
        [((), 9 + 1 + 2, [1.6, 1.6]), ((VETERAN_PIKES,), 10 + 1 + 2 + 3, [2.0, 1.0])],
    )
    def test_pikemen_in_a_wood(self, drill, mods, defence, losses):
        sides = [("heavy_infantry", "A1-B1")], [("pikemen", "A2-B1")]
        state = drill(column(".w."), *sides, *mods, phase="melee_1").start(seed=0)
        assert list(state.odds("attack A2-B1").expected_loss.values()) == pytest.approx(losses)
        assert melee_line(state, "attack A2-B1").startswith(f"12 against {defence} ")

    @pytest.mark.parametrize(("mods", "defence"), [((), 28), ((VETERAN_PIKES,), 11)])
    def test_charged_pikemen(self, drill, mods, defence):
        game = drill(column("...."), [("heavy_cavalry", "A1-B1")], [("pikemen", "A3-B1")], *mods)
        line = melee_line(game.start(seed=0), "charge r1 A3-B1")
        assert line.startswith(f"18 against {defence} ")

    def test_halberdiers_are_pikemen_who_walk_faster(self, drill):
        swap = "sides: {blue: {units: {b1: {type: halberdiers}}}}"
        sides = [("heavy_infantry", "A1-B1")], [("pikemen", "A2-B1")]
        state = drill(column(".w."), *sides, VETERAN_PIKES, swap, phase="melee_1").start(seed=0)
        assert state.evaluate("allowance(b1)") == 5
        assert state.evaluate("unit_types where it is pikemen") == [
            "pikemen",
            "halberdiers",
        ]
        assert melee_line(state, "attack A2-B1").startswith("12 against 16 ")


@pytest.mark.parametrize(
    ("change", "cost"),
    [
        ("weather = rain", 2),
        ("hex.terrain = wood", 3),
        ("hexside(hex, r1) = stream", 4),
        ("hex.terrain = marsh", None),
        ("hex.fire = yes", None),
    ],
)
def test_the_very_next_move_pays_for_a_change_in_mid_phase(drill, change, cost):
    mod = rules(f"""
        action meddle during movement:
            choose hex from neighbours(r1)
            {change}
    """)
    game = drill(column("....."), [("light_cavalry", "A1-B1")], [("rabble", "A5-B1")], mod)
    state = game.start(seed=0)
    assert "move r1 A2-B1" in map(str, state.legal_actions())
    state.apply("meddle A2-B1")
    listed = [action for action in state.legal_actions() if str(action) == "move r1 A2-B1"]
    if cost is None:
        assert not listed
        with pytest.raises(IllegalAction):
            state.apply("move r1 A2-B1")
    else:
        state.apply(listed[0])
        assert state.evaluate("r1.moves_left") == 12 - cost


def test_reinforcing_a_full_hex_among_full_hexes_erases_nobody(drill):
    hexes = [f"A{row}-B{column}" for row in (1, 2) for column in (1, 2)]
    red = [("rabble", hex) for hex in hexes[:3] for _ in range(2)]
    red.append(("pikemen", None, {"entry": "A1-B1"}))
    state = drill({"rows": [". ."] * 2}, red, [("rabble", hexes[3])]).start(seed=0)
    found = [(unit["status"], unit["at"]) for unit in state.position()["units"].values()]
    assert found == [
        *(("present", at) for _, at in red[:6]),
        ("waiting", None),
        ("present", "A2-B2"),
    ]


def test_bots_and_odds_cope_with_units_that_cannot_move(drill):
    red = [("heavy_cavalry", "A2-B3", {"movement": 0}), ("archers", "A1-B1", {"movement": 0})]
    game = drill(FIELD, red, [("rabble", "A3-B3", {"movement": 0})])
    state = game.start(seed=0)
    assert state.moves("r1") == {}
    assert [str(action) for action in state.legal_actions()] == ["end"]
    state.apply("end")
    assert state.odds("attack A3-B3").expected_loss["b1"] == pytest.approx(2.4)
    assert played_out(game).finished


def test_bots_and_odds_cope_with_a_defence_of_nothing(drill):
    mod = rules("rule asleep:\n    multiply defence by 0")
    game = drill(FIELD, [("slingers", "A2-B3")], [("foot_guard", "A3-B3")], mod, phase="melee_1")
    losses = game.start(seed=0).odds("attack A3-B3").expected_loss
    assert losses == pytest.approx({"r1": 0.2, "b1": 5})
    assert played_out(game).finished


def test_a_rule_that_divides_by_such_a_figure_names_its_line(drill):
    mod = rules("rule nimble:\n    add 12 / unit.movement to defence")
    blue = [("rabble", "A3-B3", {"movement": 0})]
    state = drill(FIELD, [("pikemen", "A2-B3")], blue, mod, phase="melee_1").start(seed=0)
    before = state.hash
    for attempt in (state.odds, state.apply):
        with pytest.raises(RuleError, match=r"mod1\.yaml:4:.*zero"):
            attempt("attack A3-B3")
    assert state.hash == before
