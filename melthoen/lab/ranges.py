"""The values of a sweep: `8..12`, `8..16:2`, `0.5..2:0.25` and lists such as `8,10,14..16`."""

import re
from collections.abc import Sequence
from decimal import Decimal
from math import prod

from melthoen.core.api import MelthoenError, quoted

MOST = 200
"""Batches in one sweep."""
_NUMBER = r"([+-]?[0-9]{1,15}(?:\.[0-9]{1,9})?)"
_RANGE = re.compile(rf"{_NUMBER}\s*(?:\.\.\.?|…)\s*{_NUMBER}(?:\s*(?::|step|by)\s*{_NUMBER})?")
_FORMS = "write PATH=8..12, PATH=8..16:2 or PATH=8,10,15"


def split_settings(settings: Sequence[str]) -> tuple[list[str], dict[str, list[str]]]:
    """The settings that have one value, and the values of each path that has several."""
    fixed, swept, paths = [], {}, set()
    for setting in settings:
        path, _, text = (part.strip() for part in setting.partition("="))
        if path in paths:
            raise MelthoenError(f"{quoted(path)} is set twice; to try several values, {_FORMS}")
        paths.add(path)
        items = _items(text)
        if len(items) > 1 or _is_range(text):
            values = (value for item in items for value in _values(item, setting))
            swept[path] = list(dict.fromkeys(values))
        else:
            fixed.append(setting)
    if not swept:
        raise MelthoenError(f"a sweep needs a --set with several values; {_FORMS}")
    if (count := prod(map(len, swept.values()))) > MOST:
        raise MelthoenError(f"that makes {count:,} batches, and a sweep may have {MOST}")
    return fixed, swept


def refuse_ranges(settings: Sequence[str]) -> None:
    """For the commands that take one value."""
    for setting in settings:
        if _RANGE.fullmatch(setting.partition("=")[2].strip()):
            raise MelthoenError(f'--set {quoted(setting)} is a range; try it with "melthoen sweep"')


def _items(text: str) -> list[str]:
    """Split at the commas that are outside brackets and quotes."""
    items, depth = [""], 0
    for token in re.findall(r"""(?<!\w)"[^"]*"|(?<!\w)'[^']*'|.""", text, re.DOTALL):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token == "," and not depth:
            items.append("")
        else:
            items[-1] += token
    return [item.strip() for item in items]


def _is_range(text: str) -> bool:
    return (".." in text or "…" in text) and not text.startswith(("[", "{", '"', "'"))


def _values(item: str, setting: str) -> list[str]:
    def fault(cause: str) -> MelthoenError:
        return MelthoenError(f"--set {quoted(setting)} {cause}")

    if not item:
        raise fault(f"has a comma with no value beside it; {_FORMS}")
    if not _is_range(item):
        return [item]
    if not (found := _RANGE.fullmatch(item)):
        raise fault(f"has a range that is not of numbers; {_FORMS}")
    first, last = Decimal(found[1]), Decimal(found[2])
    if not found[3] and (last - first) % 1:
        raise fault(f"needs a step, as in {item}:0.1")
    if not (step := abs(Decimal(found[3] or 1))):
        raise fault("has a step of 0")
    if (count := int(abs(last - first) / step) + 1) > MOST:
        raise fault(f"makes {count:,} batches, and a sweep may have {MOST}; give a larger step")
    if count == 1 and first != last:
        raise fault("has a step that is longer than its range")
    step = step.copy_sign(last - first)
    return [f"{(first + step * at).normalize() + 0:f}" for at in range(count)]
