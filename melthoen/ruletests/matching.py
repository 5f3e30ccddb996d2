"""Holding a value that the rules gave against one that a test wrote."""

import re
from fractions import Fraction
from typing import Any

from melthoen.core.api import Grid, tidy_label
from melthoen.core.api.files import Node

_NUMBER = re.compile(r"[+-]?[0-9]{1,18}(\.[0-9]{1,18}|/[1-9][0-9]{0,17})?")
_FLAGS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


def matches(actual: Any, wanted: Node, grid: Grid, margin: float = 1e-6) -> bool:
    """Lists match in any order, and a mapping matches in the keys that it gives."""
    if isinstance(actual, list):
        left = list(actual)
        for item in [] if wanted.is_nothing else wanted.items:
            at = next((at for at, one in enumerate(left) if matches(one, item, grid)), None)
            if at is None:
                return False
            del left[at]
        return not left
    if isinstance(actual, dict):
        parts = wanted.entries.items()
        return bool(parts) and all(k in actual and matches(actual[k], v, grid) for k, v in parts)
    if actual is None:
        return wanted.is_nothing
    text = wanted.text.strip()
    if isinstance(actual, bool):
        return _FLAGS.get(text.lower()) is actual
    if _NUMBER.fullmatch(text) and (not isinstance(actual, str) or "/" in actual):
        is_number = not isinstance(actual, str) or _NUMBER.fullmatch(actual)
        return bool(is_number) and abs(Fraction(actual) - Fraction(text)) <= margin
    hex = grid.find(text)
    same_hex = hex is not None and grid.label(hex) == actual
    return wanted.is_scalar and (same_hex or tidy_label(text) == tidy_label(str(actual)))
