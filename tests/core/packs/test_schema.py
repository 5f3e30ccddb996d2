"""The schemas, for editors and for loading."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest
import yaml
from jsonschema import Draft7Validator

from melthoen.core.packs.files import is_yaml
from melthoen.core.packs.installed import installed
from melthoen.core.packs.loading import engine_pack, load_content
from melthoen.core.packs.pack_reader import read_map, read_packs
from melthoen.core.packs.schema import map_schema, pack_schema
from melthoen.core.packs.sources import Sources


def errors(schema, text):
    data = json.loads(json.dumps(yaml.load(text, yaml.CSafeLoader), default=str)) or {}
    return [f"{e.json_path}: {e.message}" for e in Draft7Validator(schema).iter_errors(data)]


SHELVES = installed()


@pytest.mark.parametrize(
    ("read", "id"),
    [(read_packs, id) for id in SHELVES.packs + SHELVES.scenarios]
    + [(read_map, id) for id in SHELVES.maps],
)
def test_whatever_is_installed_loads_cleanly_and_fits(read, id):
    sources = read(id)
    content = load_content(sources, thorough=True)
    assert [str(problem) for problem in content.problems] == []
    own = sources.packs[-1]
    schema = pack_schema(content)
    for file in (*own.files, *(() if own.requires else engine_pack().files)):
        assert not is_yaml(file.name) or errors(schema, file.text) == [], file.name
    for map in own.maps:
        assert errors(map_schema(content), map.file.text) == [], map.file.name


@pytest.fixture(scope="module")
def schema(load):
    return pack_schema(load("kinds: {omens: {singular: omen, fields: {weight: whole number}}}"))


def test_it_is_a_schema_with_descriptions(schema, duel):
    Draft7Validator.check_schema(json.loads(json.dumps(schema)))
    strength = schema["definitions"]["one-of-units"]["properties"]["strength"]
    assert strength["description"] == "Its strength at the start."
    assert errors(schema, duel) == errors(schema, "omens: {comet: {weight: 2}}") == []


@pytest.mark.parametrize(
    "text",
    [
        "unit: {}",
        "units: {pikemen: {strenght: 7}}",
        "units: {pikemen: {strength: -1}}",
        "units: {pikemen: {weapon: gun}}",
        "terrain: {wood: {cost: {fot: 1}}}",
        "omens: {comet: {weight: heavy}}",
        "sides: {red: {units: [{type: pikmen}]}}",
        "variables: {unit: {x: {type: flag, defualt: no}}}",
        "map: {edges: {strem: []}}",
    ],
)
def test_it_refuses_a_slip(schema, text):
    assert errors(schema, text)


@pytest.mark.slow
def test_a_game_that_comes_with_the_engine_loads_without_jsonschema():
    code = "import sys, melthoen; melthoen.load('tithe'); print('jsonschema' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def with_die(sources, die):
    """As if a file of the last pack, which comes with the engine, had been edited."""
    *others, pack = sources.packs
    file = replace(pack.files[0], name="more.yaml", text=f"dice: {{odd: {die}}}")
    sources = replace(sources, paths={**sources.paths, file.name: file.name})
    return replace(sources, packs=(*others, replace(pack, files=(*pack.files, file))))


@pytest.mark.parametrize(
    ("die", "words"),
    [("{sides: six}", "whole number"), ("{sides: 6, cont: 2}", '"cont"'), ("{}", 'needs "sides"')],
)
def test_what_cannot_be_read_is_reported_even_in_the_engines_own_packs(base, die, words):
    [problem] = load_content(with_die(base, die)).problems
    assert words in problem.message


def test_bounds_hold_in_a_check_and_in_the_packs_of_a_save(base):
    edited = with_die(base, "{sides: 5000}")
    saved = Sources.from_json(edited.to_json())
    for content in (load_content(edited, thorough=True), load_content(saved)):
        assert ["at most 1000" in problem.message for problem in content.problems] == [True]
