import io
import os
import subprocess
import sys
import zipfile

import pytest
from support import DUEL, command, rules

from melthoen.core.packs.installed import installed
from melthoen.modding.checks import check

pytestmark = pytest.mark.usefixtures("sharing")


def faults(*arguments):
    result = command("check", *arguments, "--json")
    problems = result.json["problems"]
    assert result.status == any(problem["severity"] == "error" for problem in problems)
    return [
        f"{p['file']}:{p['line']}:{p['column']}: {p['severity']}: {p['message']} {p['hint']}"
        for p in problems
    ]


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize("id", sorted({*installed().packs, *installed().scenarios}))
def test_whatever_is_shipped_has_no_fault(id):
    assert list(map(str, check([id]))) == []


def test_every_misspelling_is_named_in_one_run(write):
    yaml = "unts: {}\nunits:\n  pikemen: {strenght: 7}\n  guards: {extends: pikeman}"
    code = "rule a:\n    add 1 to defense\nrule b:\n    add unit.strenght to attack"
    found = faults(write("mod.yaml", rules(code, yaml)))
    wanted = {"1:1": "units", "3:13": "strength", "4:21": "pikemen", "7:16": "defence"}
    for fault, (place, word) in zip(found, [*wanted.items(), ("9:16", "strength")], strict=True):
        assert fault.startswith(f"mod.yaml:{place}: error")
        assert f'did you mean "{word}"?' in fault


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("units:\n  a: {extends: pikemen}\n  a: {}", "given twice, here and at mod.yaml:2"),
        ("units: {a: {extends: b}, b: {extends: a}}", "a -> b -> a"),
        (rules("value a = b\nvalue b = a"), "a -> b -> a"),
        ("remove: [units.barbarians]", "was removed at mod.yaml:1"),
        ("remove: [units.slinger]", 'did you mean "slingers"?'),
        (rules("remove rule pikes_meet_charg"), 'did you mean "pikes_meet_charge"?'),
        (rules("replace value defense(unit) = 1"), 'did you mean "defence"?'),
        ("terrain: {bog: {cost: {foot: 2}}}", "mounted"),
        ("terrain: {bog: {cost: 0}}", "0"),
        ("units: {pikemen: {strength: 3:1}}", "3:1"),
        ('title: "open', "never closed"),
        ("", "empty"),
        ("# Ciężka jazda\npack: x".encode("cp1250"), "Windows-1250"),
    ],
)
def test_a_fault_in_a_mod(write, text, words):
    found = faults(write("mod.yaml", text))
    assert ": error: " in found[0]
    assert words in found[0]


def test_removing_what_only_a_reinforcement_uses(write):
    write("late.yaml", DUEL + "      - {type: slingers, arrives: 5}\n")
    (fault,) = faults("late.yaml", "--mod", write("mod.yaml", "remove: [units.slingers]"))
    assert fault.startswith("late.yaml:26:")
    assert "removed at mod.yaml:1" in fault


def test_folders_that_are_faulty_as_a_whole(write):
    write("empty/readme.txt", "")
    write("twice/pack.yaml", "units: {a: {extends: pikemen}}")
    write("twice/more.yaml", "\nunits: {a: {extends: archers}}")
    write("one.yaml", "requires: [two]")
    write("two.yaml", "requires: [one]")
    found = "\n".join(faults("empty", "twice", "missing", "one.yaml", "two.yaml"))
    assert "empty:1:1: error: there is no pack.yaml" in found
    assert 'there is no pack or file "missing"' in found
    assert "one -> two -> one" in found or "two -> one -> two" in found
    assert "twice/more.yaml:2:9" in found
    assert "twice/pack.yaml:1" in found


def test_mods_given_together_are_checked_together(write):
    write("a.yaml", "units: {pikemen: {strength: 1}, guards: {extends: pikemen}}")
    write("b.yaml", "\nunits: {pikemen: {strength: 2}}")
    write("c.yaml", "requires: [a]\nunits: {guards: {strength: 2}}")
    (warning,) = faults("a.yaml", "b.yaml")
    assert warning.startswith("b.yaml:2:19: warning")
    assert "a.yaml:1" in warning
    assert command("check", "a.yaml", "b.yaml", "--strict").status == 1
    assert faults("c.yaml", "a.yaml", "crossroads", "duel.yaml") == []


@pytest.mark.slow
@pytest.mark.parametrize("names", [("adds.yaml", "doubles.yaml"), ("doubles.yaml", "adds.yaml")])
def test_the_order_of_mods_does_not_change_a_value(write, names):
    write("adds.yaml", rules("rule adds:\n    add 1 to allowance"))
    write("doubles.yaml", rules("rule doubles:\n    multiply allowance by 2"))
    write("probe.yaml", "tests: {a: {red: {r1: pikemen at A1-B1}, expect: {allowance(r1): 9}}}")
    assert faults(*names) == []
    assert command("test", "probe.yaml", "--mod", names[0], "--mod", names[1]).status == 0


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("    ", "\t").rstrip().encode(),
        lambda text: text.replace('"Ł', "“Ł").replace('."', ".”").encode(),
    ],
)
def test_however_a_rules_file_is_saved(write, saved):
    write("mod/PACK.YAML", "pack: mod")
    write("mod/A.Rules", saved('rule a:\n    "Łucznicy."\n    add 1 to defence\n'))
    assert faults("mod") == []
    assert (
        command("show", "a", "--mod", "mod", "--json").json["value"]["description"] == "Łucznicy."
    )


def test_a_zip_is_checked_with_its_scenarios_and_tests(write):
    files = {
        "outer/mod/pack.yaml": "pack: mod",
        "outer/mod/pack.yaml~": "[",
        "__MACOSX/._pack.yaml": "\0",
        "outer/mod/scenarios/duel.yaml": DUEL.replace("archers", "archer"),
        "outer/mod/maps/short.yaml": 'rows: [". . .", ". .", ". . ."]',
        "outer/mod/tests/a.yaml": "a: {orders: [end]}",
    }
    scenario, map, test = faults(write("mod.zip", zipped(files)))
    assert scenario.startswith("mod.zip/outer/mod/scenarios/duel.yaml:21:")
    assert "row 2 has 2 hexes" in map
    assert "checks nothing" in test


def test_a_tests_position_and_formulas_are_checked(write):
    write("mod.yaml", "tests:\n  a:\n    red: {r1: pikeman at A1-B1}\n    expect: [turn > > 1]")
    assert [fault.split(": ")[0] for fault in faults("mod.yaml")] == [
        "mod.yaml:3:15",
        "mod.yaml:4:21",
    ]


def test_what_only_a_packs_scenario_uses_is_used(write):
    write("mod/pack.yaml", "constants: {used: 1, unused: 2}")
    scenario = DUEL.replace("[melthoen]", "[mod]") + rules("rule a:\n    add used to attack")
    write("mod/scenarios/duel.yaml", scenario)
    (warning,) = faults("mod")
    assert '"unused" is never used' in warning


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mod", "words"),
    [
        (
            "sides: {blue: {units: [{type: rabble, at: A2-B3}, {type: rabble, at: A2-B3}]}}",
            "mod.yaml:2:70: error: A2-B3 is overstacked",
        ),
        ("sides: {blue: {units: {b1: {at: A2-B2}}}}", "mod.yaml:2:33: error: b1 pikemen cannot"),
        ("map: {terrain: {A2-B3: pond}}", "duel.yaml:25:37: error: b1 pikemen starts in A2-B3"),
        (
            "map: {terrain: {A1-B4 to A3-B4: pond}}\nvictory: [{side: red, hold: [mill]}]",
            'mod.yaml:3:29: warning: no piece of "red" can ever reach A3-B5',
        ),
        ("sides: {blue: {units: {remove: [b1]}}}", "over before the first order"),
        (rules('rule a:\n    on end of turn:\n        say "{1 / (turn - 1)}"'), "mod.yaml:6:"),
    ],
)
def test_a_fault_that_running_the_rules_shows(write, mod, words):
    (fault,) = faults("duel.yaml", write("mod.yaml", f"requires: [duel]\n{mod}"))
    assert words in fault


@pytest.mark.parametrize(("turns", "count"), [(4, 1), (5, 0)])
def test_an_aim_must_be_within_the_turns(write, turns, count):
    write(
        "far.yaml",
        f"""\
        scenario: far
        turns: {turns}
        map: {{rows: ["{". " * 21}"]}}
        sides:
          red: {{units: [{{type: pikemen, at: A1-B1}}]}}
          blue: {{units: [{{type: pikemen, at: A1-B2}}]}}
        victory: [{{side: red, hold: [A1-B21]}}, {{hold: [A1-B18]}}]
        """,
    )
    found = faults("far.yaml")
    assert len(found) == count
    assert all("A1-B21 by turn 4" in fault and "about 5 turns" in fault for fault in found)


def test_a_piece_that_the_rules_hold_back_takes_no_room(write):
    late = "      - {type: rabble, at: A2-B3, arrives: 3}\n"
    assert faults(write("late.yaml", DUEL + 2 * late)) == []


def test_a_piece_that_never_moves_may_start_anywhere(write):
    write("mod.yaml", rules("rule a:\n    set step_cost to never when unit is pikemen"))
    assert faults("duel.yaml", "mod.yaml") == []


def test_the_current_folder_and_a_part_of_a_pack(write, monkeypatch):
    write("mod/pack.yaml", "pack: mod")
    write("mod/deep/a.rules", "rule a:\n    add 1 to defense")
    assert "melthoen check mod" in command("check").err
    assert faults("mod/deep/a.rules")[0].startswith("mod/deep/a.rules:2:14")
    assert check(["mod"], overlay={"mod/deep/a.rules": "rule a:\n    add 1 to defence"}) == ()
    monkeypatch.chdir("mod")
    assert "deep/a.rules:2:14" in faults()[0]


def melthoen(*arguments, **options):
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    return subprocess.Popen(
        [sys.executable, "-m", "melthoen", *arguments],
        stdout=subprocess.PIPE,
        env=environment,
        **options,
    )


@pytest.mark.slow
def test_watching_checks_again_after_a_save_in_any_locale(write):
    write("我的 mod/pack.yaml", "pack: mod")
    with melthoen("check", "我的 mod", "--watch", stderr=subprocess.DEVNULL) as process:
        try:
            assert b"no faults" in process.stdout.readline()
            write("我的 mod/new.yaml", "unts: {}")
            assert b"1 error" in process.stdout.readline()
        finally:
            process.kill()


@pytest.mark.slow
def test_a_pipe_that_closes_early(write):
    with melthoen("docs", stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
