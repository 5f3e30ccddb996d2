"""A faulty plugin gets one message that names it, and only when it is asked for."""

import sys

import pytest
from support import DUEL, command, rules

import melthoen


def hook(name, body, parameters=""):
    return f"@hookimpl\ndef melthoen_{name}({parameters}):\n    {body}\n"


def bot(body):
    return f"class B:\n    def choose(self, view):\n        {body}\n" + hook(
        "bots", "return {'odd': lambda seed: B()}"
    )


FINE = hook("bots", "return {}")
FAULTS = {
    "a missing import": (
        "import no_such_library",
        ["failed to import", "no_such_library", ".py:2"],
    ),
    "a syntax error": ("def (", ["failed to import", "SyntaxError", "trial_bad.py:2"]),
    "an exit on import": ("raise SystemExit(3)", ["failed to import", "SystemExit"]),
    "no hooks": ("x = 1", ["no function marked @hookimpl"]),
    "a misspelt hook": (hook("pakcs", "pass"), ['"melthoen_pakcs"', 'mean "melthoen_packs"']),
    "a misspelt prefix": ("@hookimpl\ndef meltheon_bots(): pass", ['mean "melthoen_bots"']),
    "an unmarked hook": ("def melthoen_bots(): pass", ["does not mark melthoen_bots"]),
    "a misspelt argument": (hook("check", "pass", "contnet"), ["faulty hook", "contnet"]),
    "another engine": ("requires_engine = '>=9'\n" + FINE, ["needs engine version >=9"]),
    "no version": ("requires_engine = 'new'\n" + FINE, ['write it like ">=1,<2"']),
    **{
        f"a crash in {name}": (hook(name, "1 / 0"), [f"melthoen_{name}", "ZeroDivision", ".py:4"])
        for name in ("packs", "scenarios", "maps", "functions", "check", "observers", "bots")
    },
    "a missing pack": (hook("packs", "return {'bad': 'nowhere'}"), ["nowhere", "does not exist"]),
    "a bare path": (hook("packs", "return 'here'"), ["'here'", "a dict of paths"]),
    "a text for a problem": (hook("check", "return ['wrong']"), ["a list of Problem"]),
    "a problem with no place": (hook("check", "return [Problem(None, 'x')]"), ["with a span"]),
    "a bare function": (hook("functions", "return [len]"), ["a list of Function"]),
    "a crash in an observer": (hook("observers", "return [lambda e: 1 / 0]"), ["in an observer"]),
    "a crash in a factory": (hook("bots", "return {'odd': lambda seed: 1 / 0}"), ['bot "odd"']),
    "a crash in a bot": (bot("1 / 0"), ['in its bot "odd"', "ZeroDivision"]),
    "an illegal order": (bot("return 'rally r1'"), ['illegal order "rally r1"']),
    "no order": (bot("pass"), ['illegal order "None"']),
}


@pytest.fixture
def duel(tmp_path):
    (tmp_path / "duel.yaml").write_text(DUEL)
    return tmp_path / "duel.yaml"


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_gets_one_line_that_names_the_plugin(install, duel, fault):
    source, words = FAULTS[fault]
    install("bad", source)
    result = command("run", duel, "--mod", "bad", "--bots", "odd" if "odd" in source else "random")
    (line,) = result.err.splitlines()
    assert result.status == 1
    assert [word for word in ['the plugin "bad"', *words] if word not in line] == []


def test_a_scenario_that_requires_a_faulty_plugin_is_shown_its_line(install, duel):
    install("bad", "import no_such_library")
    duel.write_text(DUEL.replace("[melthoen]", "[melthoen, bad]"))
    with pytest.raises(melthoen.PackError) as caught:
        melthoen.load(duel)
    (problem,) = caught.value.problems
    assert problem.span.line == 4
    assert 'the plugin "bad" failed to import' in problem.message


def test_a_broken_plugin_that_nobody_asked_for_stops_nothing(install, announce, duel):
    ran = install("bad", "open(__file__ + '.ran', 'w').close()\n1 / 0").with_suffix(".py.ran")
    announce("damaged", "this line is no entry point")
    assert command("run", duel, "--bots", "random", "--mod", "magic").status == 0
    assert not ran.exists()
    listed = command("list")
    assert (listed.status, "tithe" in listed.out) == (0, True)
    assert 'warning: the plugin "bad"' in listed.err
    assert ran.exists()


def test_a_sound_plugin_changes_nothing_until_it_is_named(siege, duel):
    sys.modules.pop("melthoen_siege", None)
    assert "catapult" not in melthoen.load(duel).content.records["units"]
    assert "melthoen_siege" not in sys.modules
    assert "catapult" in melthoen.load(duel, ["siege"]).content.records["units"]


def test_a_plugin_that_one_game_uses_takes_no_part_in_another(install, duel):
    install("strict", hook("check", "return [Problem(content.pieces[0].span, 'no')]", "content"))
    install("mild", FINE)
    with pytest.raises(melthoen.PackError, match="error: no"):
        melthoen.load(duel, ["strict"])
    assert melthoen.load(duel, ["mild"]).content.problems == ()


def test_a_plugin_that_was_refused_is_refused_again(install, duel):
    install("bad", FINE + hook("check", "pass", "contnet"))
    for _ in range(2):
        with pytest.raises(melthoen.MelthoenError, match='"bad" has a faulty hook'):
            melthoen.load(duel, ["bad"])


def test_one_module_may_be_two_plugins_and_share_a_name_with_a_built_in(install, announce, duel):
    install("tiled", hook("observers", "return [lambda event: None]"))
    announce("alias", "alias = trial_tiled")
    assert len(melthoen.load(duel, ["tiled", "alias"]).sources.observers()) == 2


def test_two_packages_cannot_share_a_name(install, duel):
    install("twin", FINE, "trial_one")
    install("twin", FINE, "trial_two")
    with pytest.raises(melthoen.MelthoenError, match="twice, as trial_one and trial_two"):
        melthoen.load(duel, ["twin"])


def test_two_plugins_cannot_share_a_bot(install, duel):
    install("one", bot("return 'end'"))
    install("two", bot("return 'end'"))
    result = command("run", duel, "--mod", "two", "--mod", "one", "--bots", "odd")
    assert 'the plugin "two" supplies the bot "odd", as "one" does' in result.err


@pytest.mark.parametrize(
    ("call", "words"), [("1 / 0", "ZeroDivisionError"), ("'seven'", "gave 'seven'")]
)
def test_a_faulty_function_names_the_rule_and_undoes_the_order(install, duel, call, words):
    function = f"Function('luck(n: Number) gives Number', lambda grid, n: {call})"
    install("bad", hook("functions", f"return [{function}]"))
    mod = duel.with_name("lucky.yaml")
    mod.write_text(rules("rule lucky:\n    add luck(2) to attack", "requires: [melthoen, bad]"))
    state = melthoen.load(duel, [mod]).start()
    before = state.hash
    with pytest.raises(melthoen.RuleError) as caught:
        state.apply("attack A2-B3")
    (problem,) = caught.value.problems
    assert 'the plugin "bad"' in problem.message
    assert words in problem.message
    assert "add luck(2)" in problem.span.line_text
    assert state.hash == before


def test_a_save_is_refused_by_name_without_its_plugin(install, duel):
    from melthoen.core.packs import plugins

    file, save = install("gone", FINE), duel.with_name("game.json")
    assert command("run", duel, "--mod", "gone", "--bots", "random", "--save", save).status == 0
    (file.parent / "trial_gone-1.0.dist-info" / "entry_points.txt").unlink()
    plugins._manager.unregister(name="gone")
    result = command("replay", save)
    assert result.status == 1
    assert '"gone"' in result.err
    assert "not installed" in result.err
