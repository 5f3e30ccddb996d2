import json
import re
import zipfile
from pathlib import Path

import jsonschema
import pytest
import yaml
from support import DUEL, command

from melthoen import load
from melthoen.saves import Match


def passes(*names):
    checked, tested = command("check", *names, "--strict"), command("test", *names, "--json")
    assert checked.status == 0, checked.err
    assert tested.status == 0, tested.err
    assert tested.json["passed"] > 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [
        ["mod"],
        ["scenario"],
        ["game"],
        ["plugin"],
        ["mod", "--requires", "crossroads"],
        ["mod", "--requires", "tithe"],
        ["scenario", "--requires", "crossroads"],
    ],
    ids=" ".join,
)
def test_a_start_passes_as_it_is_and_fits_its_schemas(write, arguments):
    assert command("new", arguments[0], "My start", *arguments[1:]).status == 0
    passes("My start")
    for file in Path("My start").rglob("*.yaml"):
        text = file.read_text()
        schema = json.loads((file.parent / re.search(r"\$schema=(.*)", text)[1]).read_text())
        jsonschema.Draft7Validator(schema).validate(yaml.safe_load(text))


@pytest.mark.parametrize(
    ("kind", "path", "mods"),
    [
        ("game", "x/scenarios/x_battle.yaml", []),
        pytest.param("scenario", "x", [], marks=pytest.mark.slow),
        pytest.param("mod", "duel.yaml", ["x"], marks=pytest.mark.slow),
        pytest.param("plugin", "duel.yaml", ["x/melthoen_x/pack"], marks=pytest.mark.slow),
    ],
)
def test_a_start_plays_to_its_end_and_replays(write, kind, path, mods):
    command("new", kind, "x")
    game = load(path, mods=mods)
    for seed in range(5):
        match = Match(game, seed, bots=["random", "random"])
        match.play_out()
        *_, again = match.retrace()
        assert again.state.finished
        assert again.state.hash == match.state.hash


def test_copied_rules_change_nothing_until_they_are_edited(write):
    copies = ["--copy", "pikes_stand_firm", "--copy", "values.attack", "--copy", "shoot"]
    assert command("new", "mod", "x", *copies).status == 0
    passes("x")
    assert command("diff", "x").out == "Nothing changes.\n"
    write("x/x.rules", Path("x/x.rules").read_text().replace("add 1 to", "add 2 to"))
    assert "~ rules.pikes_stand_firm" in command("diff", "x").out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["duel.yaml"], "is there already"),
        (["melthoen"], "is installed already"),
        (["1812"], "start with a letter"),
        (["x", "--copy", "pikes_stand_frim"], 'did you mean "pikes_stand_firm"?'),
        (["x", "--copy", "attack"], "values.attack or actions.attack"),
        (["x", "--copy", "walk"], "cannot be replaced"),
        (["duel.yaml/x"], "cannot be written"),
    ],
)
def test_a_refused_start_writes_nothing(write, arguments, words):
    result = command("new", "mod", *arguments)
    assert result.status == 1
    assert words in result.err
    assert [path.name for path in Path().iterdir()] == ["duel.yaml"]


@pytest.mark.slow
def test_a_zip_holds_the_pack_with_its_author_and_licence(write):
    author = 'Zoë "Z": {{ 1 }}\nunits: no'
    command("new", "mod", "x", "--author", author, "--licence", "CC0-1.0")
    for name in ("x/LICENCE", "x/x.rules~", "x/.git/config", "x/game.json"):
        write(name, "text")
    result = command("pack", "x", "--json", "--strict")
    assert (result.json["author"], result.json["left_out"]) == (author, ["game.json"])
    with zipfile.ZipFile("x-0.1.zip") as archive:
        assert archive.namelist() == ["x/LICENCE", "x/pack.yaml", "x/tests/x.yaml", "x/x.rules"]
        assert b"Licence: CC0-1.0" in archive.comment
    passes("x-0.1.zip")
    command("pack", "x", "--out", "again.zip")
    assert Path("again.zip").read_bytes() == Path("x-0.1.zip").read_bytes()


@pytest.mark.slow
def test_a_one_file_scenario_takes_its_tiled_map_along(write):
    command("map", "duel.yaml", "--out", "land/field.tmx")
    write("away.yaml", "scenario: away\nturns: 1\nmap: land/field.tmx\nsides: [red, blue]")
    result = command("pack", "away.yaml", "--json")
    assert {"pack.yaml", "land/field.tmx"} <= set(result.json["files"]), result.err
    assert "duel.yaml" not in result.json["files"]
    assert "names no author" in result.err
    assert load("away.zip").start().hash == load("away.yaml").start().hash


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "arguments", "words"),
    [
        ("unts: {}", [], '"units"'),
        ("tests: {a: {expect: [no]}}", [], "1 of its tests failed"),
        ("pack: x", ["--strict"], "names no licence"),
        ("pack: x", ["--out", "duel.yaml"], "end its name with .zip"),
    ],
)
def test_a_faulty_pack_is_not_zipped(write, text, arguments, words):
    result = command("pack", write("x.yaml", text), *arguments)
    assert result.status == 1
    assert words in result.err
    assert not list(Path().glob("*.zip"))
    assert Path("duel.yaml").read_text() == DUEL


def test_schemas_know_a_plugins_kinds(write):
    assert "spells" not in command("schema").json["properties"]
    assert command("schema", "--mod", "magic", "--out", "out").status == 0
    schemas = {path.name: json.loads(path.read_text()) for path in Path("out").iterdir()}
    assert schemas.keys() == {"pack.schema.json", "map.schema.json", "tests.schema.json"}
    assert "spells" in schemas["pack.schema.json"]["properties"]
    tests = jsonschema.Draft7Validator(schemas["tests.schema.json"])
    assert tests.is_valid({"a": {"expect": ["yes"], "start": {"weather": "fog"}}})
    assert not tests.is_valid({"a": {"start": {"weather": "fogg"}}})
