"""Tiled's XML and JSON files as one kind of tree, in the shape of the JSON."""

import json
import math
from dataclasses import dataclass
from typing import Any, NoReturn
from xml.parsers import expat

from melthoen.core.api import Source, Span, quoted, refuse
from melthoen.core.api.files import decode_text, limits

ELEMENTS = 500_000
LARGEST = 2**32
"""No number in a map is larger than a tile's number with all its flip bits."""
_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects", "chunk": "chunks"}
_LINE = " line"  # no XML attribute can have this name


@dataclass(frozen=True)
class Entry:
    """A map, tileset, layer, tile or object. A value of the wrong type is an error at its line."""

    values: dict[str, Any]
    source: Source

    def fail(self, message: str, hint: str = "") -> NoReturn:
        line = self.values.get(_LINE)
        if not isinstance(line, int):
            refuse(self.source.name, message, hint)
        text = Span(self.source, line).line_text
        column = len(text) - len(text.lstrip()) + 1
        refuse(Span(self.source, line, column, len(text.strip())), message, hint)

    def _wrong(self, key: str, wanted: str) -> NoReturn:
        found = self.values.get(key)
        cause = "is missing" if found is None else f"is {quoted(str(found))}, not {wanted}"
        self.fail(f'"{key}" {cause}', "open the map in Tiled and save it again")

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) not in (None, False)

    def text(self, key: str, default: str = "") -> str:
        value = self.values.get(key)
        if not isinstance(value, str | None):
            self._wrong(key, "text")
        return (value or default).strip()

    def number(self, key: str, default: float | None = 0) -> float:
        given: Any = self.values.get(key, default)
        try:
            value = float(given)
        except (TypeError, ValueError, OverflowError):
            value = math.nan
        if not abs(value) < LARGEST:
            self._wrong(key, "a number that a map can hold")
        return value

    def whole(self, key: str, default: int | None = None, least: int = 0) -> int:
        value = self.number(key, default)
        if value < least or value != int(value):
            self._wrong(key, "a whole number" + f" from {least} up" * (least >= 0))
        return int(value)

    def point(self, x: str = "x", y: str = "y") -> complex:
        return complex(self.number(x), self.number(y))

    def entries(self, key: str) -> "list[Entry]":
        found = self.values.get(key) or []
        found = [found] if isinstance(found, dict) else found
        if not isinstance(found, list) or not all(isinstance(item, dict) for item in found):
            self._wrong(key, "a list of entries")
        return [Entry({_LINE: self.values.get(_LINE)} | item, self.source) for item in found]

    @property
    def class_name(self) -> str:
        """Tiled 1.9 calls it "class"; the versions before and after call it "type"."""
        return self.text("class") or self.text("type")

    def properties(self) -> dict[str, Any]:
        """The plain custom properties that have a value, by their names in lower case."""
        return {name: value for name, value in self._given().items() if isinstance(value, str)}

    def structures(self) -> dict[str, Any]:
        """The custom properties that are lists or classes, as lists and mappings of texts."""
        return {name: value for name, value in self._given().items() if not isinstance(value, str)}

    def _given(self) -> dict[str, Any]:
        old = self.values.get("properties")  # a mapping before Tiled 1.2
        if isinstance(old, dict):
            pairs = list(old.items())
        else:
            pairs = [(p.text("name"), p.values) for p in self.entries("properties")]
            pairs = [(name, _held(values)) for name, values in pairs]
        found = ((name.strip().lower(), self._texts(value)) for name, value in pairs)
        return {name: it for name, it in found if not isinstance(it, str) or it.strip()}

    def _texts(self, value: Any, depth: int = 0) -> Any:
        if depth > limits.NESTING // 2:
            self.fail(f"lists and classes may hold each other {limits.NESTING // 2} deep")
        if isinstance(value, list):
            items = (_held(item) if isinstance(item, dict) else item for item in value)
            return [self._texts(item, depth + 1) for item in items]
        if isinstance(value, dict):
            return {name: self._texts(member, depth + 1) for name, member in value.items()}
        return "" if value is None else str(value).lower() if type(value) is bool else str(value)


def _held(property: dict[str, Any]) -> Any:
    """The value of a property, or of an item of a list. JSON leaves out that of an empty one."""
    return property.get("value", {"list": [], "class": {}}.get(str(property.get("type"))))


def parse(data: bytes, name: str, wanted: str) -> Entry:
    """The top of a file, which must be the `wanted` thing: a "map", "tileset" or "template"."""
    source = Source(name, decode_text(data, name))
    start = source.text.lstrip()[:1]
    if start not in ("<", "{"):
        cause = "it is neither XML nor a JSON object" if start else "it is empty"
        refuse(name, f"this is not a Tiled {wanted}: {cause}")
    top, kind = _Xml(source).read() if start == "<" else _json(source, wanted)
    if kind != wanted:
        known = kind in ("map", "tileset", "template")
        refuse(name, f"this is {f'a Tiled {kind}, ' * known}not a Tiled {wanted}")
    return Entry(top, source)


def _json(source: Source, wanted: str) -> tuple[dict[str, Any], object]:
    try:
        top = json.loads(source.text)
    except json.JSONDecodeError as error:
        refuse(Span(source, error.lineno, error.colno), f"the JSON is damaged: {error.msg}")
    except (RecursionError, ValueError):
        refuse(source.name, "the JSON is nested too deep, or holds a number that is too long")
    telling = {"map": "layers", "tileset": "tilewidth", "template": "object"}[wanted]
    return top, top.get("type", wanted if telling in top else None)


def _as_in_json(property: dict[str, Any], text: str) -> dict[str, Any]:
    """XML gives a list's items and a class's members as elements inside the property."""
    items, members = (property.get(key) for key in ("items", "properties"))
    if property.get("type") == "list":
        return property | {"value": items if isinstance(items, list) else []}
    if property.get("type") == "class":
        members = members if isinstance(members, list) else []
        return property | {"value": {one.get("name", ""): one["value"] for one in members}}
    return {"value": text} | property


class _Xml:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.text.lstrip()
        self.skipped = source.text.count("\n", 0, len(source.text) - len(self.text))
        self.open: list[tuple[str, dict[str, Any], list[str]]] = []
        self.top: tuple[dict[str, Any], str] = {}, ""
        self.count = 0
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartDoctypeDeclHandler = self.doctype
        self.parser.StartElementHandler = self.start
        self.parser.EndElementHandler = self.end
        self.parser.CharacterDataHandler = lambda text: self.open[-1][2].append(text)

    @property
    def span(self) -> Span:
        line, column = self.parser.CurrentLineNumber, self.parser.CurrentColumnNumber
        return Span(self.source, line + self.skipped, column + 1)

    def read(self) -> tuple[dict[str, Any], str]:
        try:
            self.parser.Parse(self.text, True)
        except expat.ExpatError as error:
            hint = "undo the last edit by hand, or save the map from Tiled again"
            refuse(self.span, f"the XML is damaged: {expat.ErrorString(error.code)}", hint)
        return self.top

    def doctype(self, name: str, system: str | None, public: str | None, defines: bool) -> None:
        if defines:  # entities can swell without bound, or name other files
            hint = "Tiled never writes them; delete the <!DOCTYPE ...>"
            refuse(self.span, "XML entities and other definitions are not read", hint)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.count += 1
        if self.count > ELEMENTS or len(self.open) >= limits.NESTING:
            message = f"a file may hold {ELEMENTS:,} XML elements, {limits.NESTING} deep"
            refuse(self.span, message, 'set the map\'s "Tile Layer Format" to CSV')
        self.open.append((tag, {**attributes, _LINE: self.span.line}, []))

    def end(self, _: str) -> None:
        tag, values, texts = self.open.pop()
        if not self.open:
            self.top = values, tag
            return
        outer_tag, outer, _texts = self.open[-1]
        text = "".join(texts)

        def add(key: str, item: object) -> None:
            if not isinstance(outer.get(key), list):
                outer[key] = []
            outer[key].append(item)

        if tag in ("data", "chunk"):
            values.setdefault("data", text)
        if tag in _LAYERS:
            add("layers", values | {"type": _LAYERS[tag]})
        elif tag == "tile" and outer_tag in ("data", "chunk"):
            add("data", values.get("gid", 0))
        elif tag in _LISTS:
            add(tag if outer_tag == "template" else _LISTS[tag], values)
        elif tag in ("property", "item"):
            add("properties" if tag == "property" else "items", _as_in_json(values, text))
        elif tag == "tileoffset":
            outer[tag] = values
        elif tag == "image":
            outer |= {f"image{key}": values[key] for key in ("width", "height") if key in values}
        elif tag in ("data", "properties"):
            outer |= {key: value for key, value in values.items() if key != _LINE or tag == "data"}
        elif tag in ("polygon", "polyline"):
            pairs = (pair.split(",", 1) for pair in values.get("points", "").split())
            outer[tag] = [{"x": pair[0], "y": pair[-1] if pair[1:] else None} for pair in pairs]
        elif tag in ("point", "ellipse", "capsule", "text"):
            outer[tag] = True
