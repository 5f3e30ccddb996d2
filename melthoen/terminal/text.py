"""Numbers, values and long lists as a terminal shows them."""

import textwrap
from collections.abc import Callable, Iterable
from typing import Any

from melthoen.core.api import catalogue

WIDTH = 100

Say = Callable[[Iterable[str]], None]
"""Shows some lines. They are made lazily, so one that shows nothing costs nothing."""


def wrapped(items: Iterable[str], first: str, width: int = WIDTH, gap: str = "  ") -> list[str]:
    """Lines that break only between items."""
    text = gap.join(item.replace(" ", "\0") for item in items)
    lines = textwrap.wrap(
        text,
        max(width, len(first) + 20),
        initial_indent=first,
        subsequent_indent=" " * len(first),
        break_on_hyphens=False,
        break_long_words=False,
    )
    return [line.replace("\0", " ") for line in lines]


def value_text(value: Any) -> str:
    """A plain JSON value as the rules language would write it, to all the places that it has."""
    return catalogue.value_text(value, places=6)


def number(value: float | str) -> str:
    """To two places at most."""
    return f"{value:.2f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)
