from textwrap import dedent, indent

import pytest
from support import DUEL, command

SETUP = """\
setup:
  phase: melee_1
  red:
    r1: heavy_infantry at A2-B2
  blue:
    b1: pikemen at A2-B3
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mod/tests").mkdir(parents=True)
    (tmp_path / "mod/pack.yaml").write_text("pack: mod\n")

    def run(text, *arguments):
        (tmp_path / "mod/tests/a.yaml").write_text(dedent(text))
        return command("test", "mod", "--json", *arguments)

    return run


def one(body):
    """A file whose only test is named on line 7."""
    return f"{SETUP}the test:\n{indent(dedent(body), '  ')}\n"


def test_every_sort_of_check_can_pass(run):
    result = run(
        SETUP
        + dedent("""\
        melee:
          odds: {attack A2-B3: {r1: 1.6}}
          allowed: [attack A2-B3, end]
          refused: {move r1 A1-B1: move, attack A9-B9: ""}
          dice: [5]
          orders: attack A2-B3
          expect:
            - r1.strength is 11
            - b1.strength: 8
            - {r1.hex: a2 - b2, units: [b1, r1], r1.has_attacked: yes, winner: none, 1/3: 1/3}
          says: the ROLL is 5
          fired: pikes_stand_firm
          not_fired: pikes_meet_charge
        steps:
          phase: movement_1
          blue: {remove: [b1]}
          map: {rows: [". w p"]}
          red:
            r1: heavy_infantry at A1-B1, strength 3
          steps:
            - moves: {r1: [A1-B2]}
            - moves: {r1: {A1-B2: 2, A1-B3: no}}
              refused: {move r1 A1-B3: terrain_costs}
            - move r1 A1-B2
            - {until: turn 2 melee_2, expect: {turn: 2, deciding: blue, r1.strength: 3}}
        """).replace("  blue: {remove: [b1]}", "  blue: {b1: {at: none, arrives: 9}}")
    )
    assert (result.status, result.json["passed"], result.json["failed"]) == (0, 2, 0), result.err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "expected", "actual"),
    [
        ("expect: [r1.strength is 3]", "r1.strength is 3", "r1.strength is 12"),
        ("expect: [yes and b1.strength > r1.strength]", "which is 12", "b1.strength is 9"),
        ("expect: [distance(r1, b1) is 2]", "distance(r1, b1) is 2", "distance(r1, b1) is 1"),
        ("expect: {r1.hex: A1-B1}", "A1-B1", "A2-B2"),
        ("expect: {r1.has_attacked: 0}", "0", "no"),
        ("expect: {units: [r1]}", "[r1]", "[r1, b1]"),
        ("expect: {winner: red}", "red", "nothing"),
        ("refused: [attack A2-B3]", "refused", "allowed"),
        ("refused: {move r1 A1-B1: stacking}", "refused by stacking", "move is for movement"),
        ("allowed: [move r1 A1-B1]", "allowed", "refused"),
        ("orders: [move r1 A1-B1]\nexpect: [yes]", "allowed", "refused"),
        ("dice: [5, 5, 7]\norders: attack A2-B3\nexpect: [yes]", "3 rolled", "leaving [5, 7]"),
        ("odds: {attack A2-B3: {r1: 1.5}}", "1.5", "1.6"),
        ("moves: {r1: {A12-B12: yes}}", "within reach", "out of reach"),
        ("says: hello", "hello", "nothing is said"),
        ("fired: pikes_meet_charge", "it fires", "it did not fire"),
        ("until: turn 99\nexpect: [yes]", "turn 99", "the game is over"),
        ("steps: [{until: end}, {refused: [end]}]", "refused", "the game is over"),
    ],
)
def test_every_sort_of_check_can_fail(run, body, expected, actual):
    result = run(one(body))
    (failure,) = result.json["tests"][0]["failures"]
    assert (result.status, failure["file"], failure["line"]) == (1, "mod/tests/a.yaml", 8)
    assert expected in failure["expected"]
    assert actual in failure["actual"]


def test_a_failure_tells_what_happened_and_which_rules_fired(run):
    body = """\
    rules: |
      rule extra:
          add 1 to defence
    dice: [5]
    orders: attack A2-B3
    expect: {b1.strength: 1}"""
    result = run(one(body))
    assert "FAILED  the test  (mod/tests/a.yaml:7)" in result.err
    assert "> attack A2-B3 with r1" in result.err
    assert {"extra", "pikes_stand_firm"} <= set(result.json["tests"][0]["fired"])
    assert any(line.split() == ["extra", "mod/tests/a.yaml:9"] for line in result.err.split("\n"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "place", "words"),
    [
        ("orders: [end]", "7:1", "checks nothing"),
        ("expcet: [yes]", "8:3", '"expect"'),
        ("expect: []", "8:3", "is empty"),
        ("expect: [r1.strenght is 3]", "8:15", '"strength"'),
        ("expect: [r1.strength]", "8:12", '"r1.strength: 12"'),
        ("expect: [r1.hex is A2-B2]", "8:22", 'write "A2-B2"'),
        ("refused: [atack A2-B3]", "8:13", '"attack"'),
        ("fired: pikes_stand_frim", "8:10", '"pikes_stand_firm"'),
        ("until: mele_2\nexpect: [yes]", "8:10", '"melee_2"'),
        ("dice: [five]\nexpect: [yes]", "8:9", "whole number"),
        ("dice: [11]\norders: attack A2-B3\nexpect: [yes]", "9:11", "face 11"),
        ("moves: {r9: [A1-B1]}", "8:11", 'no piece "r9"'),
        ("moves: {r1: [Z9]}", "8:16", 'no hex "Z9"'),
        ("red: {r2: pikeman at A1-B1}\nexpect: [yes]", "8:13", '"pikemen"'),
        ("red:\n  r2: archers at A1-B1, strenght 1\nexpect: [yes]", "9:27", '"strength"'),
        ("red: {r2: archers on A1-B1}\nexpect: [yes]", "8:13", "TYPE at HEX"),
        ("weather: fog\nexpect: [yes]", "8:3", "start: {weather: fog}"),
        ("mods: [nowhere]\nexpect: [yes]", "8:10", 'no pack or file "nowhere"'),
        ("mods: [../x.yaml]\nexpect: [yes]", "8:10", "outside the pack"),
        ("rules: |\n  rule x:\n      add 1 to defense\nexpect: [yes]", "10:18", '"defence"'),
        ("expect: [1 / (r1.strength - 12) > 0]", "8:12", "zero"),
        ("steps: [end]\nexpect: [yes]", "9:3", "last step"),
    ],
)
def test_a_fault_in_a_test_is_located(run, body, place, words):
    result = run(one(body))
    assert result.status == 1
    assert f"mod/tests/a.yaml:{place}: error" in result.err
    assert words in result.err


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "holds no tests"),
        ('a: "open', "never closed"),
        ("expect: {turn: 1}", "is not a test"),
        ("a: {expect: [yes]}\na: {expect: [no]}", "given twice"),
        ("setup: {orders: [end]}\na: {expect: [yes]}", "cannot be shared"),
    ],
)
def test_a_faulty_file_fails(run, text, words):
    result = run(text)
    assert (result.status, result.json["failed"]) == (1, 1)
    assert words in result.err


def test_another_game_has_its_own_labels_terrain_and_sides(run, tmp_path):
    (tmp_path / "mod/pack.yaml").write_text("requires: [crossroads]\n")
    result = run("""\
        colours:
          red: [hussars at 0101]
          green: [guns at 1212]
          phase: march_3
          expect: {deciding: green, hussars_1.hex.terrain: meadow, finished: no}
        names:
          sides: [north, south, west]
          south: {s1: hussars at 0203}
          expect: {s1.side: south, s1.hex: "0203", count(sides): 3}
        installed:
          scenario: crossroads
          elector: {e1: {at: "0101"}}
          expect: {e1.hex: "0101"}
        """)
    assert (result.status, result.json["passed"]) == (0, 3), result.err


@pytest.mark.slow
def test_a_scenario_is_tested_from_its_own_position(run, tmp_path):
    (tmp_path / "duel.yaml").write_text(
        f"{DUEL}tests:\n  - {{name: a, expect: {{r2.strength: 3}}}}"
    )
    assert command("test", "duel.yaml").out == "1 passed, 0 failed\n"
    assert command("test", "duel.yaml", "--set", "sides.red.units.r2.strength=1").status == 1


def test_a_packs_own_scenarios_and_maps_serve_its_tests(run, tmp_path):
    (tmp_path / "mod/scenarios").mkdir()
    (tmp_path / "mod/maps").mkdir()
    (tmp_path / "mod/scenarios/duel.yaml").write_text(f"{DUEL}tests: {{a: {{expect: [yes]}}}}")
    (tmp_path / "mod/maps/tiny.yaml").write_text('rows: ["w w"]')
    text = (
        "b: {scenario: duel, expect: {r2.strength: 3}}\nc: {map: tiny, expect: {count(hexes): 2}}"
    )
    assert run(text).json["passed"] == 3


@pytest.mark.slow
def test_tests_can_be_chosen_and_shared_among_processes(run):
    text = "".join(f"case {n}: {{expect: {{turn: {n}}}}}\n" for n in range(4))
    together = run(text, "--workers", "2")
    assert [test["passed"] for test in together.json["tests"]] == [False, True, False, False]
    assert run(text, "-k", "CASE 2").json["failed"] == 1
    assert run(text, "-k", "nothing").status == 1
    assert command("test", "mod/tests/a.yaml", "-k", "case 1", "-v").out.startswith(
        "passed  case 1"
    )


def test_no_tests_and_a_faulty_pack_are_told_once(run, tmp_path):
    result = command("test", "mod")
    assert (result.status, result.out) == (0, "")
    assert "has no rule tests" in result.err
    (tmp_path / "mod/pack.yaml").write_text("units: {pikemen: {strenght: 1}}\n")
    result = run("a: {expect: [yes]}\nb: {expect: [yes]}")
    assert (result.status, result.err.count("error:")) == (1, 1)


CHANGING = """\
variables: {game: {blows: {type: whole number, default: 0}}}
rules: |
  rule count_blows:
      after attack:
          blows += 1
          blows += 2
dice: [5]
orders: attack A2-B3
"""


@pytest.mark.parametrize(
    ("formula", "changed"),
    [
        ("blows is 0", ["blows goes from 1 to 3  (count_blows, mod/tests/a.yaml:13)"]),
        ("{b1.strength: 9}", ["strength of b1 pikemen goes from 9 to 8  ("]),
        ("r1.strength is b1.strength", ["strength of ", "strength of "]),
        ("b1 is eliminated", [" of b1 pikemen goes from "]),
        ("{b1.hex: A1-B1}", []),
        ("turn is 2", []),
    ],
)
def test_a_failed_expectation_tells_what_last_changed_the_things_in_it(run, formula, changed):
    result = run(one(f"{CHANGING}expect:\n  - {formula}"))
    (failure,) = result.json["tests"][0]["failures"]
    assert len(failure["changed"]) == len(changed), result.err
    for words, sentence in zip(changed, failure["changed"], strict=True):
        assert words in sentence and f"  changed:  {sentence}\n" in result.err


def test_a_failed_expectation_tells_what_moved_a_piece_or_changed_a_hex(run):
    body = """\
    phase: movement_1
    rules: |
      rule trample:
          after move:
              unit.hex.terrain = hill
    orders: move r1 A2-B1
    expect: ['distance(r1, b1) is 1', 'cover("A2-B1") is 99']"""
    result = run(one(body))
    (moved,), (trampled,) = (f["changed"] for f in result.json["tests"][0]["failures"])
    assert moved.startswith("r1 heavy infantry moves from A2-B2 to A2-B1  (move, melthoen/")
    assert trampled == "terrain of A2-B1 goes from Clear to Hill  (trample, mod/tests/a.yaml:12)"
