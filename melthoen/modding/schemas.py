"""The JSON Schemas that an editor needs, as the text of files."""

import json

from melthoen.core.api import Content
from melthoen.core.api.packs import map_schema, pack_schema
from melthoen.ruletests.schema import tests_schema

SCHEMAS = {"pack": pack_schema, "map": map_schema, "tests": tests_schema}


def schema_files(content: Content) -> dict[str, str]:
    return {
        f"{name}.schema.json": json.dumps(make(content), separators=(",", ":")) + "\n"
        for name, make in SCHEMAS.items()
    }
