"""What the rule tests beside the packs cannot say: odds, checks, shapes, mods and bots."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from support import game_of, problems_of

import melthoen
from melthoen.bots import decide, make_bots, play_out
from melthoen.plugins.magic.shapes import beam, cone

pytestmark = pytest.mark.usefixtures("sharing")

FIELD = """
scenario: field
requires: [fantasy]
turns: 6
map:
  rows: [". w .", ". . f", ". . .", ". . .", ". w ."]
sides:
  red:
    units:
      - {id: m1, type: mage, at: A2-B2}
      - {id: r1, type: pikemen, at: A2-B2, has_met_the_dead: yes}
  blue:
    units:
      - {id: b1, type: skeleton_warriors, at: A5-B2}
      - {id: b2, type: rabble, at: A5-B2}
"""
FROST = """
requires: [magic]
spells:
  frost:
    cost: 1
    range: 5
    target: enemy
    effect: wound(target, 6)
"""


def spell(text):
    return f"requires: [magic]\nspells:\n  odd:\n    cost: 1\n    {text}"


@pytest.mark.slow
@pytest.mark.parametrize("order", ["cast m1 fireball A5-B2", "cast m1 lightning b2"])
def test_the_odds_of_a_spell_equal_running_every_die_face(order):
    start = game_of(FIELD).start()
    ends, losses = Counter(), Counter()
    before = {id: unit["strength"] for id, unit in start.position()["units"].items()}
    # The dice: tens, units, the wild table, and which of three hexes a stray fire falls on.
    for tens, units in product(range(10), repeat=2):
        wild = (10 * tens + units or 100) > 90
        rests = list(product(range(1, 11), range(1, 4))) if wild else [()]
        for rest in rests:
            state = start.copy()
            state.force_dice([tens, units, *rest])
            state.apply(order)
            state.force_dice([])
            chance, after = Fraction(1, 100 * len(rests)), state.position()["units"]
            ends[state.hash] += chance
            for id, strength in before.items():
                losses[id] += chance * (strength - after[id]["strength"])
    odds = start.odds(order)
    assert odds.exact
    assert len(ends) >= 11
    assert sorted(outcome.probability for outcome in odds.outcomes) == sorted(ends.values())
    assert odds.expected_loss == pytest.approx({id: float(loss) for id, loss in losses.items()})
    assert losses["r1"] == Fraction(1, 10) * Fraction(2, 10) * 2  # backlash


def test_a_new_spell_gets_its_order_its_odds_and_its_use_by_a_bot():
    game = game_of(FIELD, FROST)
    state = game.start()
    assert "cast m1 frost b1" in state.legal_actions()
    works, surges, stray_fire = 0.85, 0.1 * 0.1, 0.1 * 0.1 / 3
    expected = 6 * (works + surges) + stray_fire
    assert state.odds("cast m1 frost b1").expected_loss["b1"] == pytest.approx(expected)
    assert "frost" in str(decide(make_bots(game, ["greedy"], 0)["red"], state, 0))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("range: 0\n    target: enemy\n    effect: wound(target, 1)", 3, "can reach nothing"),
        ("range: 3\n    target: hex\n    effect: wound(target, 1)", 7, 'speaks of "target"'),
        (
            "range: 3\n    target: hex\n    effect: |\n      stop\n      wind = direction",
            9,
            "direction",
        ),
        ('range: 3\n    target: hex\n    effect: |\n      say "{target} glows"', 8, '"target"'),
        ("range: 3\n    target: enemi\n    effect: stop", 6, "enemi"),
    ],
)
def test_a_faulty_spell_is_reported_on_its_line(text, line, words):
    (problem,) = problems_of(FIELD, spell(text))
    assert (problem.span.source.name, problem.span.line) == ("mod1.yaml", line)
    assert words in problem.message


@pytest.mark.slow
@pytest.mark.parametrize(
    "effect",
    [
        "wind = direction(caster, hex)",
        "for target in hex.units: wound(target, 1)",
        'say "no target"  # sky',
        'say "{spell.target}"',
    ],
)
def test_a_word_that_is_not_the_choice_is_no_fault(effect):
    assert not problems_of(
        FIELD, spell(f"range: 3\n    target: hex\n    effect: |\n      {effect}")
    )


@pytest.mark.parametrize(
    ("piece", "words"),
    [("r1: {mana: 5}", "no skill"), ("m1: {mana: 2, spellbook: [fireball]}", "can never cast")],
)
def test_a_mage_who_cannot_cast_gets_a_warning(piece, words):
    (problem,) = problems_of(FIELD, f"requires: [field]\nsides: {{red: {{units: {{{piece}}}}}}}")
    assert problem.severity == "warning"
    assert words in problem.message


@pytest.mark.parametrize(("pointy", "shifted"), list(product([False, True], ["even", "odd"])))
def test_a_cone_is_what_lies_within_30_degrees_in_the_picture(pointy, shifted):
    grid = melthoen.Grid(11, 11, pointy=pointy, shifted=shifted)

    def bearing(origin, hex):
        (x, y), (to_x, to_y) = grid.centre(origin), grid.centre(hex)
        return math.degrees(math.atan2(to_y - y, to_x - x))

    for origin, direction in product([12, 60, 61], range(6)):
        ahead = bearing(origin, grid.around[origin][direction])
        expected = {
            hex
            for hex in grid.hexes
            if 0 < grid.distance(origin, hex) <= 4
            and abs((bearing(origin, hex) - ahead + 180) % 360 - 180) < 30.01
        }
        assert set(cone(grid, origin, direction, 4)) == expected
    assert cone(grid, 60, 0, -1) == []
    assert cone(grid, 60, 0, math.inf) == cone(grid, 60, 0, 11)


def test_a_beam_takes_both_hexes_along_a_hexside():
    grid = melthoen.Grid(5, 5, labels="A{row}-B{column}")
    found = beam(grid, grid.find("A3-B1"), grid.find("A3-B3"))
    assert sorted(map(grid.label, found)) == ["A2-B2", "A3-B2", "A3-B3"]


@pytest.mark.slow
@pytest.mark.parametrize("mod", ["magic", "fantasy"])
def test_without_a_mage_the_same_orders_give_the_same_game(mod):
    plain, modded = melthoen.load("tithe").start(5), melthoen.load("tithe", [mod]).start(5)
    play_out(plain, ["random"], 5)
    for order in plain.orders:
        modded.apply(order)
    for state in (plain, modded):
        assert state.finished

    def outcome(state):
        units = state.position()["units"].items()
        return state.scores, {id: (u["at"], u["strength"], u["state"]) for id, u in units}

    assert outcome(modded) == outcome(plain)


@pytest.mark.parametrize("scenario", ["tithe", "stream"])
def test_the_example_mod_adds_a_mage_who_can_cast_at_once(scenario):
    state = melthoen.load(scenario, ["court_mage"]).start()
    assert state.phase == "magic_1"
    assert state.legal_actions("court_mage")


def test_the_manual_gives_each_spell_its_real_figures():
    manual = (Path(__file__).parents[2] / "docs" / "magic.md").read_text(encoding="utf-8")
    for id, found in game_of(FIELD).content.records["spells"].items():
        assert f"| `{id}` | {found['cost']} | {found['range']} | {found['difficulty']} |" in manual


def test_a_mod_can_remove_every_spell():
    paths = [f"spells.{id}" for id in game_of(FIELD).content.records["spells"]]
    state = game_of(FIELD, f"requires: [fantasy]\nremove: [{', '.join(paths)}]").start()
    assert list(map(str, state.legal_actions())) == ["end"]


def test_every_listed_cast_is_taken_as_typed():
    state = game_of(FIELD).start()
    for action in state.legal_actions():
        listed, typed = state.copy(), state.copy()
        listed.apply(action)
        typed.apply(str(action).upper())
        assert typed.hash == listed.hash


@pytest.mark.slow
def test_greedy_bots_cast_every_spell_and_each_side_wins():
    game = melthoen.load("stream")
    uncast, winless = set(game.content.records["spells"]), set(game.sides)
    assert len(uncast) == 11
    for seed in range(40):
        state = game.start(seed)
        play_out(state, ["greedy"], seed)
        uncast -= {order.split()[2] for order in state.orders if order.startswith("cast")}
        winless -= set(state.winners)
        if not uncast and not winless:
            break
    assert (uncast, winless) == (set(), set())
