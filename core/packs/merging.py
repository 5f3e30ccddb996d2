"""Laying one tree over another: mappings merge by key, and anything else is replaced.

A list edit such as `{add: [x]}` stays as written, linked to what it edits, until the value is
read. Only then is it known what lies underneath: an earlier pack's list, a parent's or a default.
"""

from collections.abc import Callable, Iterator

from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.diagnostics.suggestions import nearest
from melthoen.core.packs import limits
from melthoen.core.packs.keys import check_keys
from melthoen.core.packs.scalars import found, number_of
from melthoen.core.packs.yaml_nodes import Node

Path = tuple[str, ...]
EDIT_KEYS = ("add", "remove", "before", "after")


def is_edit(node: Node) -> bool:
    return "add" in node.entries or "remove" in node.entries


def merge(
    old: Node | None, new: Node, path: Path, meet: Callable[[Node, Node, Path], None] | None = None
) -> Node:
    """`new` over `old`. `meet` is told of each place where both give something."""
    if old is None:
        return new
    if meet:
        meet(old, new, path)
    editable = len(path) > 2 or (len(path) == 2 and path[0] in ("start", "regions"))
    whole = new.is_mapping and all(step.is_mapping for step in history(new))
    if not (old.is_mapping and whole) or (editable and (is_edit(old) or is_edit(new))):
        for step in reversed(list(history(new))):
            old = step.but(replaced=old)
        return old
    entries = dict(old.entries)
    for key, value in new.entries.items():
        entries[key] = merge(entries.get(key), value, (*path, key), meet)
    return old.but(value=entries, replaced=old, laid=new)


def history(node: Node | None) -> Iterator[Node]:
    """A value and then each that it replaced."""
    while node:
        yield node
        node = node.replaced


def layers_of(node: Node) -> list[Node]:
    """The mappings that were merged to make this one, from the bottom up."""
    layers: list[Node] = []
    waiting = [node]
    while waiting:
        node = waiting.pop()
        if node.laid and node.replaced:
            waiting += [node.laid, node.replaced]
        else:
            layers.append(node)
    return layers


def edits_of(node: Node, log: Log) -> tuple[Node | None, list[Node]]:
    """What a run of edits starts from, if anything, and the edits in order."""
    edits: list[Node] = []
    for step in history(node):
        if not is_edit(step):
            return step, edits[::-1]
        check_keys(log, step, EDIT_KEYS, "a list edit")
        edits.append(step)
    return None, edits[::-1]


def items_of(
    node: Node, log: Log, default: Node | None = None, *, counted: bool = False
) -> list[Node]:
    """A list's items once every edit is made. If `counted`, `{a: 2, b: 1}` is `[a, a, b]`."""
    start, edits = edits_of(node, log)
    start = start or default
    items = [] if start is None or start.is_nothing else list(start.items)
    if counted and start and start.is_mapping and start.entries:
        items = _copies(start, log)
    gone: set[str] = set()
    for edit in edits:
        log.spend("list items", len(items), 5_000_000, edit.span)
        names = [_name(item) for item in items]
        there = set(names)
        removed = {_name(item): item for item in listed(edit, "remove")}
        for name, item in removed.items():
            if name not in there and name not in gone:
                log.error(item.span, f"{quoted(name)} is not in the list", nearest(name, names))
        gone |= removed.keys()
        items = [item for item, name in zip(items, names, strict=True) if name not in removed]
        at = len(items)
        if anchor := edit.get("before") or edit.get("after"):
            names = [_name(item) for item in items]
            if (name := _name(anchor)) in names:
                at = names.index(name) + ("before" not in edit.entries)
            else:
                log.error(anchor.span, f"{quoted(name)} is not in the list", nearest(name, names))
        added = edit.part("add")
        items[at:at] = _copies(added, log) if counted and added.entries else listed(edit, "add")
    return items


def has_counts(node: Node, item_type: str) -> bool:
    """Whether a mapping that stands for a list is meant to say how many there are of each item."""
    counts = node.entries.values()
    return bool(counts) and (item_type == "record" or any(n.text.isdigit() for n in counts))


def _copies(counts: Node, log: Log) -> list[Node]:
    items: list[Node] = []
    for name, given in counts.entries.items():
        count = number_of(given.text)
        if isinstance(count, int) and 0 <= count <= limits.COPIES:
            log.spend("filled-in values", count, limits.FILLED_VALUES, given.span)
            items += [given.but(value=name, span=given.key, style="")] * count
        else:
            message = f"how many there are of {quoted(name)} must be a whole number"
            message += f" from 0 to {limits.COPIES:,}, {found(given)}"
            log.error(given.span, message, "write it like {a: 3, b: 1}, or as a list: [a, a, a, b]")
    return items


def listed(node: Node, key: str) -> list[Node]:
    """The items under a key that may be absent."""
    given = node.get(key)
    return given.items if given else []


def _name(item: Node) -> str:
    return item.text if item.is_scalar else str(item.written())


def split_path(text: str, root: Node | None) -> list[str]:
    """The keys of a dotted path. A key that is in the tree may itself hold a dot."""
    parts, keys = [part.strip() for part in text.split(".")], []
    while parts:
        entries = root.entries if root else {}
        length = next((n for n in (1, 2, 3) if ".".join(parts[:n]) in entries), 1)
        keys.append(".".join(parts[:length]))
        parts, root = parts[length:], entries.get(keys[-1])
    return keys
