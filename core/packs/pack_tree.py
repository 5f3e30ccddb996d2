"""One pack as one tree: its files joined, and each short form written out."""

import re
import unicodedata
from dataclasses import dataclass, field

from melthoen.core.diagnostics.errors import PackError
from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.packs import limits, manifest
from melthoen.core.packs.campaign_section import CAMPAIGNS
from melthoen.core.packs.files import is_rules
from melthoen.core.packs.foreign_files import ForeignFiles
from melthoen.core.packs.merging import Path, listed, split_path
from melthoen.core.packs.sources import PackSource
from melthoen.core.packs.yaml_nodes import Node, parse
from melthoen.grammar.positions import Excerpt, Source, Span

DECLARATIONS = ("kinds", "variables", "constants", "tables", "look_fields", "grid", "report")
SCENARIO_KEYS = ("story", "turns", "map", "regions", "start")
TOP_KEYS = (*manifest.KEYS, *DECLARATIONS, *SCENARIO_KEYS, "remove", "rules", "tests")
"""Every key of a pack that is not the section of a kind."""
_WHOLE = ("story", "turns", "map")


@dataclass
class PackTree:
    """What one pack lays over those before it."""

    tree: Node
    rules: list[Excerpt] = field(default_factory=list)
    removals: list[Node] = field(default_factory=list)
    maps: list[Node] = field(default_factory=list)
    """Its map files, the innermost first, and then its own `map`."""


def read_tree(pack: PackSource, log: Log, below: Node) -> PackTree:
    top = Span(next(pack.all_files()))
    layer = PackTree(Node({}, top, top, pack.id))
    foreign = ForeignFiles(pack, below, (*TOP_KEYS, CAMPAIGNS))
    for file in pack.files:
        if pack.role == "setting":
            root = _setting(file, pack.id, log, below)
        elif is_rules(file.name) and file is not pack.files[0]:
            layer.rules.append(Excerpt(file, unicodedata.normalize("NFC", file.text)))
            continue
        elif foreign.passes_over(file, log):
            continue
        else:
            root = _root(file, pack.id, log)
        if root:
            _take(layer, root, log, first=file is pack.files[0] and pack.role == "pack")
    log.converted.update(map.file for map in pack.maps if map.converted)
    for map in reversed(pack.maps):
        for warning in map.warnings:
            log.warning(Span(Source(map.file.name, "")), *warning.split("; ", 1))
        root = _root(map.file, pack.id, log)
        layer.maps.append(root or Node({"rows": layer.tree}, top, top, pack.id))
    if own := layer.tree.entries.pop("map", None):
        if own.is_mapping:
            layer.maps.append(own)
        if not pack.maps and (own.get("from") or not own.is_mapping):
            hint = 'write "map: my_map", or put "rows:" under it'
            log.error(own.key, '"map" must be the id or path of a map, or a mapping', hint)
            log.broken.add("map")
    return layer


def _root(file: Source, pack: str, log: Log, text: str | None = None) -> Node | None:
    """A file's mapping. If it has none, any word in it may be a name that is now lost."""
    try:
        document = parse(file, pack, text)
    except PackError as error:
        problems, root = error.problems, None
    else:
        problems, root = document.problems, document.root
        log.spend("values", document.size, limits.TOTAL_VALUES, root.span)
        log.broken |= document.lost
    for problem in problems:
        log.add(problem)
    if root and (root.is_mapping or text is not None):
        return root
    if root and root.is_null:
        if not file.text.strip():
            log.error(Span(file), "the file is empty", "delete it, or save it again")
    elif root:
        hint = 'it is made of lines such as "units:", each with its entries indented below'
        log.error(root.span, "this file must be a mapping of sections", hint)
    if not (root and root.is_null):
        log.broken.update(re.findall(r"\w+", file.text))
    return None


def _setting(file: Source, pack: str, log: Log, below: Node) -> Node | None:
    """`a.b=c` as the tree `{a: {b: c}}`."""
    path, sign, value = file.text.partition("=")
    keys = split_path(path, below)
    if not (sign and all(keys) and value.strip()) or len(keys) > limits.NESTING or "\n" in path:
        hint = "write it like --set section.id.field=10"
        log.error(Span(file, length=len(file.text)), "a setting needs a path, = and a value", hint)
        return None
    node = _root(file, pack, log, " " * (len(path) + 1) + value)
    if node is None:
        return None
    end = len(path)
    for key in reversed(keys):
        end = max(0, path.rfind(key, 0, end))
        span = Span(file, 1, end + 1, len(key))
        node = Node({key: node.but(key=span)}, span, span, pack)
    return node


def _take(layer: PackTree, root: Node, log: Log, first: bool) -> None:
    for key, node in root.entries.items():
        if key in manifest.KEYS:
            if not first:
                log.error(node.key, f'"{key}" belongs in pack.yaml', "a pack says it once, there")
        elif key == "rules":
            if not node.is_scalar or node.style == ">":
                hint = 'write "rules: |", and indent the rules below it'
                log.error(node.key, '"rules" must be a block of text', hint)
                log.broken.update(re.findall(r"\w+", str(node.written())))
            elif not node.is_null:
                layer.rules.append(node.excerpt())
        elif key == "remove":
            layer.removals += listed(root, key)
        elif key != "tests":
            _join(layer.tree.entries, node, (key,), log)


def _is_shelf(path: Path) -> bool:
    """Whether several files of a pack may each add entries here."""
    if path[0] == "kinds":
        return len(path) < 3 or path[2:] == ("fields",)
    return len(path) <= (path[0] == "variables") + 1 and path[0] not in _WHOLE


def _join(shelf: dict[str, Node], node: Node, path: Path, log: Log) -> None:
    key, first = path[-1], shelf.get(path[-1])
    if _is_shelf(path) and node.is_null:
        node = node.but(value={})
    if _is_shelf(path) and node.is_mapping and (first is None or first.is_mapping):
        joined = shelf.setdefault(key, node.but(value={}))
        for name, entry in node.entries.items():
            _join(joined.entries, entry, (*path, name), log)
    elif first and (dressed := _dressed(first, _in_full(node, path))):
        shelf[key] = dressed
    elif first:
        message = f"{quoted(key)} is given twice in this pack, here and at {first.key}"
        log.error(node.key, message, "join the two, or delete one")
    else:
        shelf[key] = _in_full(node, path)


def _dressed(first: Node, second: Node) -> Node | None:
    """One entry from two, if one gives nothing but the `look` that the other lacks."""
    for entry, other in ((first, second), (second, first)):
        if other.entries.keys() == {"look"} and "look" not in entry.entries:
            return entry.with_entries(**other.entries) if entry.is_mapping else other
    return None


def _in_full(node: Node, path: Path) -> Node:
    """`x: 3` is short for a constant's `value`, and `x: flag` for a declaration's `type`."""
    if node.is_mapping or node.is_null:
        return node
    if (path[0], len(path)) == ("constants", 2):
        return node.but(value={"value": node}, style="")
    if (path[0], len(path)) in (("variables", 3), ("kinds", 4), ("look_fields", 2)):
        return node.but(value={"type": node}, style="")
    return node
