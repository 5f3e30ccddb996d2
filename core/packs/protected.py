"""What no pack may change, because the engine or every later pack rests on it."""

from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.packs.merging import Path
from melthoen.core.packs.scalars import found
from melthoen.core.packs.sources import ENGINE
from melthoen.core.packs.yaml_nodes import Node

_ENGINES = (("kinds", 2), ("kinds", 4), ("look_fields", 2))
_SETTLED = ("singular", "type", "per", "optional", "minimum", "maximum", "above", "never")
_CLOSED = ("borders", "statuses")
_DEPTHS = {"kinds": 4, "variables": 3, "look_fields": 2, "tables": 2, "constants": 2}


def allowed(old: Node | None, new: Node, path: Path, log: Log) -> Node | None:
    """A pack's part, less whatever would undo a shelf of declarations or the engine's own."""
    if old is None:
        if len(path) == 2 and path[0] in _CLOSED:
            log.error(new.key, f'the engine settles what "{path[0]}" there are', "delete this")
            return None
        return new
    depth = _DEPTHS.get(path[0], path[0] in (*_CLOSED, "grid", "report", "start", "regions"))
    if len(path) > depth or not old.is_mapping:
        return new
    if not new.is_mapping:
        if not new.is_null and not log.faulted(new.key):
            log.error(new.key, f"{quoted(path[-1])} must be a mapping, {found(new)}")
        return None
    engines = old.pack == ENGINE and (path[0], len(path)) in _ENGINES
    entries = {}
    for key, inner in new.entries.items():
        if engines and key in _SETTLED and inner.written() != old.part(key).written():
            log.error(inner.key, f'the engine settles the "{key}" of "{path[-1]}"', "delete this")
        elif kept := allowed(old.get(key), inner, (*path, key), log):
            entries[key] = kept
    return new.but(value=entries)
