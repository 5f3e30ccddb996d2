"""The JSON Schema of a file of rule tests, for editors."""

from melthoen.core.api import Content
from melthoen.core.api.packs import MANIFEST_KEYS, Schema, pack_schema
from melthoen.ruletests.keys import STEP_KEYS
from melthoen.ruletests.positions import HOMES

_POSITION = {
    **{side: f'The pieces of {side}, each like "r1: TYPE at HEX".' for side in HOMES},
    "sides": "Sides in full, as in a scenario.",
    "scenario": "A scenario to start from.",
    "mods": "More packs to load.",
    "seed": 'For the rolls that "dice" does not give.',
    "name": "What the test shows.",
    "description": "More about it.",
}


def tests_schema(content: Content) -> Schema:
    """A side's name is a key too, so a test may have keys that this does not list."""
    pack = pack_schema(content)
    keys = {k: v for k, v in pack["properties"].items() if k not in (*MANIFEST_KEYS, "tests")}
    keys |= {key: {"description": text} for key, text in _POSITION.items()}
    keys["phase"] = {
        "description": "The phase to start in.",
        "examples": [*content.records["phases"]],
    }
    step = {key: {"description": about.description} for key, about in STEP_KEYS.items()}
    one_step = {"type": ["object", "string"], "properties": step}
    steps = {"description": "Further steps.", "type": "array", "items": one_step}
    test = {"$ref": "#/definitions/a-test"}
    tests = {"$ref": "#/definitions/some-tests"}
    definitions = {
        "a-test": {"type": "object", "properties": {**keys, **step, "steps": steps}},
        "some-tests": {
            "type": ["object", "array"],
            "items": test,
            "properties": {"setup": test, "tests": tests},
            "additionalProperties": test,
        },
    }
    return {
        "$schema": pack["$schema"],
        "title": "Rule tests",
        "allOf": [tests],
        "definitions": pack["definitions"] | definitions,
    }
