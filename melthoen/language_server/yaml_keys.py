"""The keys and values that may stand at a place in a YAML file, by the packs' JSON Schema."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from melthoen.core.api.finding import is_test_path
from melthoen.core.api.installed import shipped_ids
from melthoen.core.api.packs import Schema, map_schema, pack_schema
from melthoen.core.api.vocabulary import Name, Vocabulary, keywords, of_field, of_record
from melthoen.language_server.file_parts import ITEM, Scalar
from melthoen.ruletests.schema import tests_schema

_PACK_LISTS = ("requires", "after", "conflicts", "mods")
Path = tuple[str, ...]


class Keys:
    def __init__(self, known: Vocabulary, path: str, text: str) -> None:
        self.known, self.content = known, known.content
        top = set(re.findall(r"^(\w+):", text, re.MULTILINE))
        self.is_map = bool(top & {"rows", "from"}) and not top & {"pack", "scenario", "map"}
        self.is_tests = is_test_path(os.path.dirname(path))  # a new file is not on disk yet
        self._at: dict[Path, list[Schema]] = {}

    @cached_property
    def _root(self) -> Schema:
        if self.is_tests:
            return tests_schema(self.content)
        if self.is_map:
            return map_schema(self.content)
        schema, tests = pack_schema(self.content), tests_schema(self.content)
        schema["properties"]["tests"] |= {"allOf": tests["allOf"]}
        return schema | {"definitions": tests["definitions"]}

    def _choices(self, schema: Schema) -> Iterator[Schema]:
        yield schema
        if name := schema.get("$ref", "").rpartition("/")[2]:
            yield from self._choices(self._root["definitions"][name] | {"name": name})
        for inner in (*schema.get("anyOf", ()), *schema.get("allOf", ())):
            yield from self._choices(inner)

    def at(self, path: Path) -> list[Schema]:
        """Every schema that what stands under these keys may follow."""
        if not path:
            return list(self._choices(self._root))
        if path not in self._at:
            key, above = path[-1], self.at(path[:-1])
            inner = [
                s.get("items") if key == ITEM else s.get("properties", {}).get(key) for s in above
            ]
            if not any(inner) and key != ITEM:
                inner = [schema.get("additionalProperties") for schema in above]
            found = (self._choices(schema) for schema in inner if isinstance(schema, dict))
            self._at[path] = list(chain.from_iterable(found))
        return self._at[path]

    def keys(self, path: Path) -> Iterator[Name]:
        for schema in self.at(path):
            for key, inner in schema.get("properties", {}).items():
                about = inner.get("description", "")
                yield self._declared(path, key, schema) or Name(key, "key", about)
        if path == ("constants",) or path == ("tables",):
            yield from (n for n in self.known.figures() if f"{n.kind}s" == path[0])
        elif path == ("kinds",):
            yield from self.known.sections()
        elif len(path) == 2 and path[0] == "variables":
            variables = self.content.variables.get(path[1], {}).values()
            yield from (of_field(field, f"{path[1]} variable") for field in variables)
        elif path[::2] == ("kinds", "fields") and (kind := self.content.kinds.get(path[1])):
            yield from map(of_field, kind.fields.values())

    def _declared(self, path: Path, key: str, schema: Schema) -> Name | None:
        """The kind, record, field or variable that a key names."""
        content, title = self.content, schema.get("title", "")
        if title == "A pack" and (kind := content.kinds.get(key)):
            return Name(key, "kind", kind.description, kind.span)
        section = title if title in content.kinds else path[-1] if path and not title else ""
        is_record = schema.get("name", "").startswith("one-of-")
        if not is_record and (record := content.records.get(section, {}).get(key)):
            return of_record(record)
        singulars = {kind.singular: kind for kind in content.kinds.values()}
        kind = content.kinds["units"] if title == "a piece" else singulars.get(title)
        owner = {"a piece": "unit", "side": "side", "start": "game"}.get(title, "")
        if variable := content.variables.get(owner, {}).get(key):
            return of_field(variable, f"{owner} variable")
        fields = content.look_fields if title == "a look" else kind.fields if kind else {}
        return of_field(fields[key]) if key in fields else None

    def values(self, path: Path) -> Iterator[Name]:
        keys = [key for key in path if key != ITEM]
        if keys and keys[-1] in _PACK_LISTS and (len(keys) == 1 or keys[-1] == "mods"):
            yield from (Name(p.id, "pack", p.description, p.span) for p in self.content.packs[1:])
        for schema in self.at(path):
            words = [*schema.get("enum", ()), *schema.get("examples", ()), schema.get("const")]
            if True in words:
                yield from keywords("yes, no")
                words = words if "name" in schema else []
            section = schema.get("name", "").removeprefix("id-of-")
            known = [section] if section else [*keys[::-1], *self.content.records]
            among = [self.content.records.get(name, {}) for name in known]
            listed = [word for word in words if isinstance(word, str)]
            records = next((found for found in among if found.keys() >= set(listed)), {})
            yield from (of_record(records[w]) if records else Name(w, "keyword") for w in listed)

    def installed(self, path: Path) -> list[Name]:
        """The ids of packs and maps that are there to be named, though not loaded."""
        key = next((key for key in reversed(path) if key != ITEM), "")
        is_map = path in (("map",), ("from",), ("map", "from"))
        is_pack = key == "mods" or (key in _PACK_LISTS and path[0] == key)
        if not (is_map or is_pack):
            return []
        kind = "map" if is_map else "pack"
        return [Name(id, kind) for id in shipped_ids(f"{kind}s")]

    def meaning(self, scalar: Scalar) -> Name | None:
        options = self.keys(scalar.path) if scalar.is_key else self.values(scalar.path)
        return next((name for name in options if name.text == scalar.text), None)
