"""Plain JSON values in the words that a pack uses for them."""

from collections.abc import Sequence
from typing import Any


def words(value: Any) -> str:
    if value is None:
        return "nothing"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return f"[{', '.join(map(words, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {words(item)}" for key, item in value.items()) + "}"
    return str(round(value, 4)).removesuffix(".0") if isinstance(value, float) else str(value)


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
