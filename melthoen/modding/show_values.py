"""A merged value as `show` prints it: each field, who set it, and what that replaced."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from melthoen.core.api import Content, Span
from melthoen.core.api.catalogue import Entry, Setting, value_text


def lines(entry: Entry, content: Content) -> list[str]:
    section, *keys = entry.path.split(".")
    if not entry.children:
        if isinstance(entry.value, str) and "\n" in entry.value.strip():
            head = [f"{entry.path} =", *textwrap.indent(entry.value, "    ").splitlines()]
        else:
            head = [f"{entry.path} = {value_text(entry.value)}"]
        history = [(one_line(step.value), _where(step)) for step in entry.history]
        return [*head, *_about(entry, content), *columns(history)]
    if not keys and (section in content.records or section in ("tables", "kinds")):
        rows = [(key, _summary(child), str(_first(child))) for key, child in entry.children.items()]
        return [entry.path, *columns(rows)]
    if section == "tables" and len(keys) == 1:
        return _table(entry)
    return [entry.path, *columns(list(_rows(entry, "")))]


def _about(entry: Entry, content: Content) -> list[str]:
    """What the field, constant or region means."""
    section, *keys = entry.path.split(".")
    found: Any = content.constants.get(keys[0]) if section == "constants" and keys else None
    if section == "regions" and keys:
        found = content.asked_regions.get(keys[0])
    if section in content.kinds and len(keys) > 1:
        found = content.kinds[section].fields.get(keys[1])
    return [f"  {found.description}"] if found and found.description else []


def _first(entry: Entry) -> Any:
    return entry.history[-1].span if entry.history else ""


def _summary(entry: Entry) -> str:
    value = entry.value if isinstance(entry.value, dict) else {}
    return one_line(value.get("name") or value.get("description") or "")


def one_line(value: Any, longest: int = 200) -> str:
    text = " ".join(value_text(value).split())
    return text if len(text) <= longest else f"{text[:longest]}..."


def _where(step: Setting) -> str:
    how = {"inherited": f" (from {step.parent})", "default": " (default)", "edited": " (edit)"}
    return f"{step.span}{how.get(step.how, '')}"


def _leaves(entry: Entry) -> Iterator[Entry]:
    for child in entry.children.values():
        yield from _leaves(child) if child.children else [child]


def _rows(entry: Entry, prefix: str) -> Iterator[tuple[str, str, str]]:
    for key, child in entry.children.items():
        packs = {step.pack for leaf in _leaves(child) for step in leaf.history}
        if child.children and (len(packs) > 1 or len(value_text(child.value)) > 80):
            yield from _rows(child, f"{prefix}{key}.")
            continue
        unset = child.value in (None, "") and all(s.how == "default" for s in child.history)
        if unset:
            continue
        now, *earlier = child.history or (None,)
        yield prefix + key, one_line(child.value), _where(now) if now else ""
        for step in filter(None, earlier):
            yield "", f"was {one_line(step.value)}", _where(step)


def _table(entry: Entry) -> list[str]:
    value = entry.value

    def cell(item: Any) -> str:
        return "/".join(map(value_text, item)) if isinstance(item, list) else value_text(item)

    heads = value.get("columns", [])
    rows = [
        [label, *map(cell, row.values() if heads else [row])]
        for label, row in value["rows"].items()
    ]
    found = [f"{entry.path}   ({_first(entry)})   {value.get('source', '')}".rstrip()]
    found += [f"  {value['description']}"] if "description" in value else []
    found += [f"  Each cell is {'/'.join(value['parts'])}."] if "parts" in value else []
    found += ["", *columns([["", *heads], *rows] if heads else rows)]
    own = entry.history[-1].pack if entry.history else ""
    for leaf in _leaves(entry.children["rows"]):
        if leaf.history and leaf.history[0].pack != own:
            was = f", and was {cell(leaf.history[1].value)}" if leaf.history[1:] else ""
            where = leaf.path.removeprefix(f"{entry.path}.")
            found.append(f"  {where} is set at {leaf.span}{was}")
    return found


def place(span: Span | None) -> dict[str, Any]:
    return {"file": span and span.source.name, "line": span and span.line}


def as_json(entry: Entry) -> dict[str, Any]:
    """The place and history of a value, and of each of its fields."""

    def traced(one: Entry) -> dict[str, Any]:
        history = [
            {"value": step.value, "pack": step.pack, **place(step.span), "how": step.how}
            for step in one.history
        ]
        return {**place(one.span), "history": history}

    fields = {key: traced(child) for key, child in entry.children.items()}
    return traced(entry) | ({"fields": fields} if fields else {})


def columns(rows: Sequence[Sequence[str]], indent: str = "  ", widest: int = 44) -> list[str]:
    """Rows with their cells lined up. A very long cell pushes only its own row along."""
    widths = [
        max((len(cell) for cell in column if len(cell) <= widest), default=0)
        for column in zip(*rows, strict=True)
    ]
    cells = (zip(row, widths, strict=True) for row in rows)
    return [
        (indent + "  ".join(cell.ljust(width) for cell, width in row)).rstrip() for row in cells
    ]
