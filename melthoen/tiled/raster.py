"""Our own small pictures as a PNG, since not every Tiled can show SVG.

It draws the paths and groups that `melthoen.pictures` writes. Text and dashes are left out.
"""

import cmath
import math
import re
import struct
import zlib
from collections.abc import Iterable
from itertools import pairwise
from xml.etree import ElementTree

from melthoen.pictures.colours import channels
from melthoen.tiled.outlines import outlines

_FINE = 2
"""Samples across and down one pixel."""
_ROUND = [cmath.rect(1, -math.tau * n / 8) for n in range(8)]


def sheet(pictures: list[str], width: int, height: int, columns: int) -> bytes:
    """A PNG of SVG fragments in rows. Each is drawn about the middle of its own cell."""
    rows: list[bytes] = []
    for start in range(0, len(pictures), columns):
        cells = [_Canvas(picture, width, height).rows() for picture in pictures[start:][:columns]]
        for row in zip(*cells, strict=True):
            rows.append(b"".join(row).ljust(4 * width * columns, b"\0"))
    header = struct.pack(">IIBBBBB", width * columns, len(rows), 8, 6, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + row for row in rows))
    chunks = (b"IHDR" + header, b"IDAT" + pixels, b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


class _Canvas:
    """Four planes of samples: red, green and blue, each multiplied by the fourth, opacity."""

    def __init__(self, picture: str, width: int, height: int) -> None:
        self.width, self.height = width * _FINE, height * _FINE
        self.planes = [bytearray(self.width * self.height) for _ in range(4)]
        middle = complex(self.width, self.height) / 2
        self.draw(ElementTree.fromstring(f"<g>{picture}</g>"), middle, _FINE)

    def draw(self, element: ElementTree.Element, shift: complex, factor: complex) -> None:
        for step, numbers in re.findall(r"(\w+)\((.*?)\)", element.get("transform", "")):
            amount = complex(*map(float, numbers.split(",")))
            if step == "translate":
                shift += amount * factor
            else:
                factor *= amount if step == "scale" else cmath.rect(1, math.radians(amount.real))
        for child in element:
            self.draw(child, shift, factor)
        if element.tag != "path" or element.get("stroke-dasharray"):
            return
        runs = [[shift + p * factor for p in run] for run in outlines(element.get("d", ""))]
        opacity = float(element.get("opacity", 1))
        if (fill := element.get("fill", "none")) != "none":
            self.fill(runs, fill, opacity, element.get("fill-rule") == "evenodd")
        if stroke := element.get("stroke"):
            half = float(element.get("stroke-width", 1)) * abs(factor) / 2
            shapes = [[p + half * way for way in _ROUND] for run in runs for p in run]
            for a, b in (pair for run in runs for pair in pairwise(run) if pair[0] != pair[1]):
                side = (b - a) / abs(b - a) * half * 1j
                shapes.append([a + side, b + side, b - side, a - side])
            self.fill(shapes, stroke, opacity, False)

    def fill(self, shapes: Iterable[list[complex]], colour: str, opacity: float, odd: bool) -> None:
        crossings: dict[int, list[tuple[float, int]]] = {}
        for shape in shapes:
            for a, b in pairwise(shape + shape[:1]):
                top, bottom = sorted((math.ceil(a.imag - 0.5), math.ceil(b.imag - 0.5)))
                for y in range(max(0, top), min(self.height, bottom)):
                    x = a.real + (b.real - a.real) * (y + 0.5 - a.imag) / (b.imag - a.imag)
                    crossings.setdefault(y, []).append((x, 1 if b.imag > a.imag else -1))
        blends = [
            bytes(round(old + (new - old) * opacity) for old in range(256))
            for new in (*channels(colour), 255)
        ]
        for y, found in crossings.items():
            depth = 0
            for (left, way), (right, _) in pairwise(sorted(found)):
                depth += way
                if depth % 2 if odd else depth:
                    start, end = (min(self.width, max(0, round(x))) for x in (left, right))
                    span = slice(y * self.width + start, y * self.width + end)
                    for plane, blend in zip(self.planes, blends, strict=True):
                        plane[span] = plane[span].translate(blend)

    def rows(self) -> list[bytes]:
        found = []
        for top in range(0, self.height, _FINE):
            starts = [(top + y) * self.width + x for y in range(_FINE) for x in range(_FINE)]
            cuts = [slice(at, at + self.width - at % _FINE, _FINE) for at in starts]
            sums = [map(sum, zip(*(p[cut] for cut in cuts), strict=True)) for p in self.planes]
            row = bytearray()
            for *colour, alpha in zip(*sums, strict=True):
                row += bytes(min(255, c * 255 // (alpha or 1)) for c in colour)
                row.append(alpha // _FINE**2)
            found.append(bytes(row))
        return found
