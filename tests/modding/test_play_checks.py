"""`check --play`, and what `run` and `pack` take over from `check`."""

import pytest
from support import command, rules, words_of

pytestmark = pytest.mark.usefixtures("sharing")

ON_DUEL = "requires: [duel]\nauthor: me\nlicence: CC0-1.0"
LATE_FAULT = "rule dues:\n    on start of turn:\n        r1.moves_left = 6 / (3 - turn)"


def played(*arguments):
    result = command("check", "--play", "--json", *arguments)
    assert result.json["games"] > 1
    return result.status, result.json["problems"]


def test_a_failure_is_reported_once_with_a_command_that_repeats_it(write):
    write("mod.yaml", rules(LATE_FAULT, ON_DUEL))
    assert command("check", "duel.yaml", "mod.yaml").status == 0
    status, (problem,) = played("duel.yaml", "mod.yaml")
    assert (status, problem["file"], problem["line"]) == (1, "mod.yaml", 7)
    assert problem["message"] == "this divides by zero"
    again = problem["hint"].partition("to see it again: melthoen ")[2].splitlines()[0]
    write("FILE", "\n".join(problem["orders"]))
    assert "mod.yaml:7:" in command(*words_of(again)).err


def test_an_order_that_a_mod_adds_is_tried(write):
    code = "action pray during movement:\n    r1.moves_left = 1 / (turn - turn)"
    _, (problem,) = played("duel.yaml", write("mod.yaml", rules(code, ON_DUEL)))
    assert problem["orders"][-1] == "pray"


def test_a_broken_law_is_a_warning_at_the_line_that_broke_it(write):
    code = "rule wade:\n    on start of turn when turn is 2:\n        r2.hex.terrain = marsh\n"
    code += 'law dry_feet(unit):\n    require unit.hex is not marsh else "{unit} is wet"'
    yaml = ON_DUEL + "\nterrain: {marsh: {symbol: M}}"
    status, (problem,) = played("duel.yaml", write("mod.yaml", rules(code, yaml)))
    assert (status, problem["severity"], problem["line"]) == (0, "warning", 8)
    assert 'the law "dry_feet" is broken in turn 2' in problem["message"]


@pytest.mark.slow
def test_a_mod_with_no_scenario_is_played_in_those_of_its_game(write):
    code = "rule dues:\n    on start of turn when 6 / (2 - turn) > 9:\n        stop"
    status, (problem,) = played(write("mod.yaml", rules(code)))
    assert (status, problem["file"]) == (1, "mod.yaml")
    assert "--mod mod.yaml" in problem["hint"]


def test_pack_plays_and_warns_but_only_strict_refuses(write):
    write("mod.yaml", rules(LATE_FAULT, ON_DUEL))
    assert command("pack", "mod.yaml", "--mod", "duel.yaml", "--strict").status == 1
    result = command("pack", "mod.yaml", "--mod", "duel.yaml")
    assert result.status == 0
    assert "warning: this divides by zero" in result.err


@pytest.mark.parametrize("names", [("maps/Ford.yaml", "maps/ford.yaml"), ("NOTES.md", "notes.md")])
def test_names_that_differ_only_by_case(write, tmp_path, names):
    write("twins/pack.yaml", "pack: twins")
    if (tmp_path / "TWINS").exists():
        pytest.skip("this file system cannot hold both")
    paths = [write(f"twins/{name}", "rows: [w]") for name in names]
    for verb, status in (("check", 0), ("pack", 1)):
        result = command(verb, "twins")
        assert result.status == status
        assert all(path in result.err for path in paths)


def test_run_prints_what_check_refuses_and_plays_on(write):
    write("mod.yaml", "requires: [duel]\nmap: {terrain: {A1-B1: pond}}")
    refused = command("check", "duel.yaml", "mod.yaml")
    result = command("run", "duel.yaml", "--mod", "mod.yaml", "--bots", "idle", "--json")
    assert (refused.status, result.status, result.json["finished"]) == (1, 0, True)
    assert "impassable" in refused.err
    assert result.err.startswith(refused.err)
