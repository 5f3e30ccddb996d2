"""SVG path data as runs of straight lines."""

import cmath
import math
import re
from collections.abc import Iterator
from itertools import pairwise

_ARGUMENTS = {"m": 2, "l": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4, "t": 2, "a": 7}
_NUMBER = re.compile(r"[-+]?(?:\d{1,6}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d(?!\d))?")
_STEPS = [n / 8 for n in range(1, 9)]


def outlines(data: str) -> list[list[complex]]:
    """The points of each part of a path. A closed part ends where it starts."""
    runs: list[list[complex]] = []
    at = control = 0j
    last = ""
    for letter, n in _commands(data):
        kind, origin = letter.lower(), at if letter.islower() else 0j
        points = [origin + complex(x, y) for x, y in zip(n[::2], n[1::2], strict=False)]
        if kind == "m" or not runs:
            runs.append([])
        if kind in "st":
            smooth = last in (("c", "s") if kind == "s" else ("q", "t"))
            points.insert(0, 2 * at - control if smooth else at)
        if kind in "csqt":
            control, points = points[-2], [_bezier([at, *points], step) for step in _STEPS]
        elif kind == "h":
            points = [complex(origin.real + n[0], at.imag)]
        elif kind == "v":
            points = [complex(at.real, origin.imag + n[0])]
        elif kind == "a":
            points = _arc(at, origin + complex(n[5], n[6]), n)
        elif kind == "z":
            points = runs[-1][:1] or [at]
        runs[-1] += points
        at, last = points[-1], kind
    return runs


def _commands(data: str) -> Iterator[tuple[str, list[float]]]:
    for letter, rest in re.findall(r"(?i)([mlhvcsqtaz])([^mlhvcsqtaz]*)", data):
        numbers, each = list(map(float, _NUMBER.findall(rest))), _ARGUMENTS.get(letter.lower())
        if each is None:
            yield letter, []
            continue
        for start in range(0, len(numbers) - each + 1, each):
            yield letter, numbers[start : start + each]
            letter = {"m": "l", "M": "L"}.get(letter, letter)


def _bezier(points: list[complex], step: float) -> complex:
    while len(points) > 1:
        points = [a + (b - a) * step for a, b in pairwise(points)]
    return points[0]


def _arc(start: complex, end: complex, numbers: list[float]) -> list[complex]:
    wide, high, degrees, large, clockwise = numbers[:5]
    if not wide or not high or start == end:
        return [end]
    tilt = cmath.rect(1, math.radians(degrees))
    half = (end - start) / 2 / tilt
    half = complex(half.real / abs(wide), half.imag / abs(high))  # now it is part of a circle
    radius = max(1, abs(half))
    side = 1j if bool(large) != bool(clockwise) else -1j
    centre = half / abs(half) * side * math.sqrt(radius**2 - abs(half) ** 2)
    turn = cmath.phase((half - centre) / (-half - centre)) % math.tau
    turn -= 0 if clockwise else math.tau
    rim = (centre + (-half - centre) * cmath.rect(1, turn * step) for step in _STEPS)
    return [(start + end) / 2 + complex(p.real * abs(wide), p.imag * abs(high)) * tilt for p in rim]
