"""The keys of a mapping that are not known: reporting each once, and nothing that follows."""

import re
from collections.abc import Collection

from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.diagnostics.suggestions import near_miss, nearest
from melthoen.core.packs.yaml_nodes import Node

_TAKEN_FOR = {"title": "name"}
"""A pack has a title, and all else a name."""


def check_keys(log: Log, node: Node, known: Collection[str], owner: str, noun: str = "key") -> None:
    """Report each key of a mapping that is not known."""
    for key, value in node.entries.items():
        if key not in known and key not in log.broken:
            meant = _TAKEN_FOR.get(key, "")
            hint = nearest(meant if meant in known else key, known)
            if owner == '"variables"' and key.removesuffix("s") in ("hexside", "edge", "link"):
                hint = 'give each hex a "list of hex" instead, to hold the neighbours concerned'
            elif ":" in key and value.is_null:
                hint = "put a space after the colon"
            elif value.is_null and not hint.startswith("did") and "{" in value.key.line_text:
                hint = "inside { }, a value that holds a comma needs quotes"
            log.error(value.key, f"{owner} has no {noun} {quoted(key)}", hint)


def misspelt(log: Log, key: str, node: Node) -> bool:
    """Whether a key that a mapping lacks has been reported under a wrong spelling."""
    other = node.get(near_miss(key, node.entries))
    return other is not None and log.faulted(other.key)


def lose_names(log: Log, node: Node) -> None:
    """Note that any name in a part that cannot be used may be missed elsewhere."""
    if node.is_scalar:
        log.broken.update(re.findall(r"\w+", node.text))
    log.broken.update(node.entries)
    for inner in node.items if node.is_list else node.entries.values():
        log.broken.update(inner.entries)
