"""Merged values as JSON, and who set each."""

import json

import pytest

from melthoen.core.diagnostics.errors import MelthoenError
from melthoen.core.packs.provenance import describe, sections


@pytest.fixture(scope="module")
def content(load):
    mod = """
        units:
          pikemen: {strength: 10}
          guard: {extends: pikemen, movement: 5}
        phases: {melee_1: {tags: {add: [late]}}}
        tables: {melee_table: {rows: {1-2: {3:1: 0/3}}}}
        remove: [units.slingers]
    """
    return load(mod, settings=["units.pikemen.strength=11"])


def story(content, path):
    return [(step.pack, step.how, step.value) for step in describe(content, path).history]


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("units.pikemen.strength", 11),
        ("units.archers.weapon", "bow"),
        ("terrain.marsh.cost", {"foot": 3, "mounted": "never"}),
        ("weather.fog.next", {"1-4": "clear", "5-9": "fog", "10": "rain"}),
        ("constants.front_rank", 2),
        ("constants.front_rank.value", 2),
        ("tables.melee_table.rows.1-2.3:1", [0, 3]),
        ("sides.red.units.r2.endurance", 60),
        ("start.wind", "N"),
        ("map.buildings.a3-b5", "mill"),
        ("variables.unit.has_shot.default", False),
        ("turns", 6),
    ],
)
def test_values(content, path, value):
    assert describe(content, path).value == value


def test_a_field_names_each_pack_that_set_it(content):
    steps = [("--set 1", "set", 11), ("a", "set", 10), ("melthoen", "set", 9)]
    assert story(content, "units.pikemen.strength") == steps
    assert (
        str(describe(content, "units.pikemen").children["strength"].history[1].span) == "a.yaml:2"
    )


def test_inherited_default_and_edited_values_say_so(content):
    assert story(content, "units.guard.movement") == [("a", "set", 5), ("melthoen", "inherited", 4)]
    assert describe(content, "units.guard.loyalty").history[0].parent == "pikemen"
    assert story(content, "units.pikemen.resistance.bolts") == [("melthoen", "default", 0)]
    assert story(content, "phases.melee_1.tags")[0] == ("a", "edited", {"add": ["late"]})


def test_everything_is_plain_json(content):
    whole = {name: describe(content, name).value for name in sections(content)}
    assert json.loads(json.dumps(whole, allow_nan=False)) == whole


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("unit.pikemen", 'did you mean "units"'),
        ("pikemen", 'did you mean "units.pikemen"'),
        ("units.pikemen.strenght", 'did you mean "strength"'),
        ("units.slingers", "was removed at a.yaml:6"),
    ],
)
def test_a_wrong_path(content, path, words):
    with pytest.raises(MelthoenError, match=words):
        describe(content, path)
