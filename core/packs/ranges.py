"""Ranges of numbers as keys: "1-2", "6 or less", "13 or more", "4" and "3:2"."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.packs.content import Bands
from melthoen.core.packs.scalars import number_of, plain_dashes
from melthoen.core.types import NEVER, Number, plain_number
from melthoen.grammar.positions import Span

FORMS = 'write it like 4, 1-2, "6 or less", "13 or more" or 3:2'
_RANGE = re.compile(r"([+-]?[0-9./]+) ?(?:-|to|\.\.) ?([+-]?[0-9./]+)")


@dataclass(frozen=True)
class Band:
    low: Number
    high: Number
    label: str
    key: str
    """The key under which it was written; a later pack may have cut it shorter since."""

    def cut(self, low: Number, high: Number) -> "Band":
        first, last = plain_number(low), plain_number(high)
        label = f"{first}" if low == high else f"{first}-{last}"
        label = (
            f"{last} or less" if low == -NEVER else f"{first} or more" if high == NEVER else label
        )
        return Band(low, high, label, self.key)


def band_of(key: str) -> Band | None:
    text = " ".join(plain_dashes(key[:100]).lower().split())
    low: Number | None
    high: Number | None
    if text.endswith((" or less", " or fewer")):
        low, high = -NEVER, number_of(text.partition(" or ")[0])
    elif text.endswith((" or more", "+")):
        low, high = number_of(text.removesuffix("+").removesuffix(" or more")), NEVER
    elif found := _RANGE.fullmatch(text):
        low, high = number_of(found[1]), number_of(found[2])
    else:
        low = high = number_of(text.replace(" : ", ":").replace(":", "/"))
    return None if low is None or high is None or low > high else Band(low, high, key, key)


def read_bands(layers: list[list[tuple[str, Span]]], log: Log) -> Bands | None:
    """Bands whose values are their keys. Each layer's ranges cut into those of the layers below."""
    bands: list[Band] = []
    sound = True
    for layer in layers:
        spans, fresh = dict(layer), []
        for key, span in layer:
            if band := band_of(key):
                fresh.append(band)
            else:
                log.error(span, f"{quoted(key)} is not a number or a range", FORMS)
                sound = False
        fresh.sort(key=lambda band: band.low)
        for first, second in pairwise(fresh):
            if second.low <= first.high:
                here, there = spans[second.key], spans[first.key]
                place = f" at {there}" * (here.source != there.source)
                log.error(here, f'"{second.key}" overlaps "{first.key}"{place}')
            elif sound and not bands and first.low < first.high < second.low - 1:
                message = f'there is a gap between "{first.key}" and "{second.key}"'
                log.error(spans[second.key], message, "widen one, or add a range between them")
        if bands and layer:
            log.spend("ranges to compare", len(bands) * len(fresh), 2_000_000, layer[0][1])
            for band in fresh:
                bands = [piece for old in bands for piece in _outside(old, band)]
        bands += fresh
    bands.sort(key=lambda band: band.low)
    if not (sound and bands):
        return None
    return _joined(bands, [band.key for band in bands])


def bands_of(values: Mapping[str, object]) -> Bands:
    """From values by the labels that `read_bands` gave. Raises `ValueError` for any other."""
    bands = sorted(filter(None, map(band_of, values)), key=lambda band: band.low)
    if not bands or len(bands) < len(values):
        raise ValueError
    return _joined(bands, [values[band.key] for band in bands])


def _joined(bands: list[Band], values: Sequence[object]) -> Bands:
    starts = tuple(band.high if band.low == -NEVER else band.low for band in bands)
    return Bands(starts, tuple(band.label for band in bands), tuple(values))


def _outside(old: Band, new: Band) -> list[Band]:
    if old.high < new.low or old.low > new.high:
        return [old]
    pieces = []
    if old.low < new.low:
        pieces.append(old.cut(old.low, max(old.low, new.low - 1)))
    if old.high > new.high:
        pieces.append(old.cut(min(old.high, new.high + 1), old.high))
    return pieces
