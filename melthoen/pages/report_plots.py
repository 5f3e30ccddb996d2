"""The pictures of a balance report, as inline SVG."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from markupsafe import Markup

from melthoen.core.api import Game, Position
from melthoen.lab import phrases
from melthoen.pictures import colours
from melthoen.pictures.board import Board
from melthoen.pictures.svg import INK, circle, document, fit, group, path, polygon, text, title, xy

GREY = "#8b8270"
_RULE, _FAINT, _BAND = "#d3c6a4", "#6f624c", "#e9e0c4"
_WIDTH = 940
_HEAT = ("#fff3b0", "#fdb44b", "#e4572e", "#8f1030")


@dataclass(frozen=True)
class Bar:
    """An estimate in a plot of intervals."""

    label: str
    estimate: Mapping[str, Any]
    colour: str
    caption: str
    hollow: bool = False


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    estimates: Sequence[Mapping[str, Any]]


def shares(bars: Sequence[Bar], even: float) -> Markup:
    """Shares from 0 to 100%, with a line at what would be `even`."""
    ticks = [tenth / 10 for tenth in range(11)]
    return _intervals(bars, ticks, lambda tick: f"{tick:.0%}", even, "Shares of games")


def changes(bars: Sequence[Bar], margin: float) -> Markup:
    """Changes in shares, with a band for those too small to matter."""
    reach = max(2 * margin, *(max(-bar.estimate["low"], bar.estimate["high"]) for bar in bars))
    step = _step(reach / 4)
    count = math.ceil(reach / step - 1e-9)
    ticks = [step * at for at in range(-count, count + 1)]
    name = "Changes in percentage points"
    return _intervals(bars, ticks, lambda t: f"{t * 100:+.0f}" if t else "0", 0, name, margin)


def _intervals(
    bars: Sequence[Bar],
    ticks: Sequence[float],
    tick_text: Callable[[float], str],
    mark: float,
    name: str,
    band: float = 0,
) -> Markup:
    left, right, height = 230, _WIDTH - 190, 34 * len(bars) + 8

    def x(value: float) -> float:
        return left + (right - left) * (value - ticks[0]) / (ticks[-1] - ticks[0])

    drawn = _box(x(mark - band), complex(x(mark + band), height), _BAND)
    for tick in ticks:
        drawn += _line(x(tick), complex(x(tick), height), _RULE)
        drawn += text(tick_text(tick), complex(x(tick), height + 17), 12, _FAINT)
    drawn += _line(x(mark), complex(x(mark), height), INK, stroke_dasharray="4 4")
    for at, bar in enumerate(bars):
        y = (21 + 34 * at) * 1j
        low, value, high = (x(bar.estimate[key]) + y for key in ("low", "value", "high"))
        drawn += group(
            title(f"{bar.label}: {bar.caption}")
            + _label(bar.label, left - 16 + y + 5j, left - 20, "end")
            + _whisker(low, high, 6j, bar.colour)
            + path(circle(value, 6.5), "#fff" if bar.hollow else bar.colour, _dark(bar.colour), 2)
            + text(bar.caption, right + 16 + y + 5j, 14, text_anchor="start")
        )
    return _picture(drawn, complex(_WIDTH, height + 26), name)


def curves(
    labels: Sequence[str], series: Sequence[Series], chosen: int | None, even: float
) -> Markup:
    """Shares against the values of a sweep. Each line has a marker of its own, and its name."""
    left, right, top, bottom = 50, _WIDTH - 190, 26, 330
    pitch = (right - left) / len(labels)

    def point(at: float, share: float) -> complex:
        return complex(left + pitch * (at + 0.5), bottom - (bottom - top) * share)

    drawn = ""
    if chosen is not None:
        drawn += _box(point(chosen - 0.5, 1), point(chosen + 0.5, 0), _BAND)
        drawn += text("nearest to fair", point(chosen, 1) - 9j, 13, font_weight="bold")
    for share in (0, 0.25, 0.5, 0.75, 1):
        drawn += _line(point(-0.5, share), point(len(labels) - 0.5, share), _RULE)
        drawn += text(f"{share:.0%}", point(-0.5, share) - 8 + 4j, 12, _FAINT, text_anchor="end")
    drawn += _line(point(-0.5, even), point(len(labels) - 0.5, even), INK, stroke_dasharray="4 4")
    every = math.ceil(len(labels) / 14)
    for at in range(0, len(labels), every):
        drawn += _label(labels[at], point(at, 0) + 22j, pitch * every - 4, "middle")
    ends = []
    for number, line in enumerate(series):
        aside = (number - (len(series) - 1) / 2) * min(8, pitch / 2 / len(series))
        points = [point(at, found["value"]) + aside for at, found in enumerate(line.estimates)]
        drawn += path(f"M{xy(*points)}", stroke=_dark(line.colour), width=1.5, opacity=0.7)
        for at, found in enumerate(line.estimates):
            low, high = (point(at, found[key]) + aside for key in ("low", "high"))
            drawn += group(
                title(f"{labels[at]}: {line.name} {phrases.share_with_range(found)}")
                + _whisker(low, high, min(4, pitch / 6), line.colour, 1.5)
                + _marker(number, points[at], line.colour)
            )
        ends.append((points[-1].imag, number))
    y = 0.0
    for rank, (level, number) in enumerate(sorted(ends)):
        y = min(max(level, y + 20), bottom - 20 * (len(ends) - 1 - rank))
        drawn += _marker(number, complex(right + 16, y), series[number].colour)
        drawn += _label(series[number].name, complex(right + 28, y + 5), 158, "start")
    return _picture(drawn, complex(_WIDTH, bottom + 34), "Shares of games for each value")


def columns(counts: Mapping[str, int]) -> Markup:
    """How many games ended in each turn."""
    first, last = min(1, *map(int, counts)), max(map(int, counts))
    each = math.ceil((last - first + 1) / 30)
    starts = range(first, last + 1, each)
    totals = [sum(n for turn, n in counts.items() if 0 <= int(turn) - s < each) for s in starts]
    pitch, floor, games = min(70, (_WIDTH - 60) / len(starts)), 120, sum(totals)
    drawn = text("Turn", complex(0, floor + 18), 13, _FAINT, text_anchor="start")
    for at, (start, total) in enumerate(zip(starts, totals, strict=True)):
        x, top = 50 + pitch * (at + 0.5), floor - 98 * total / max(totals)
        drawn += text(f"{start}{'+' * (each > 1)}", complex(x, floor + 18), 13)
        if total:
            drawn += _box(complex(x - pitch * 0.4, top), complex(x + pitch * 0.4, floor), GREY)
            share = f"{total / games:.0%}" if total * 100 >= games else "<1%"
            drawn += text(share, complex(x, top - 6), 12, _FAINT)
    drawn += _line(complex(50, floor), complex(50 + pitch * len(starts), floor), INK)
    return _picture(drawn, complex(_WIDTH, floor + 26), "Games by their last turn")


def meter(share: float, colour: str = GREY) -> Markup:
    """A bar for a table's cell."""
    drawn = _box(1 + 1j, 1 + 130 * share + 11j, colour, _dark(colour)) if share else ""
    return Markup(document(drawn, 132 + 12j, class_="meter", aria_hidden="true"))


def heat_map(game: Game, fallen: Mapping[str, int], most: int, prefix: str) -> Markup:
    """The board, with each hex coloured by the pieces that fell in it. `most` is the hottest."""
    board, words = Board(game.content, prefix), game.words
    overlay = board.tint(board.grid.hexes, "#ffffff", 0.45)
    for label, count in fallen.items():
        hex = board.grid.find(label)
        if hex is not None and hex in board.layout.centres:
            colour, centre = _heat(count / most), board.layout.centres[hex]
            figure, size = fit(f"{count:,}", 56, 26, 10)
            overlay += group(
                title(f"{words.hex(hex)}: {phrases.counted(count, 'piece')} fell")
                + path(board.layout.hexagon(centre, 1.5), colour, opacity=0.88)
                + text(figure, centre + size * 0.35j, size, colours.ink_for(colour)),
                class_="fallen",
                pointer_events="all",
                font_weight="bold",
            )
    bare = replace(Position.as_written(game.content), pieces=())
    return Markup(board.picture(bare, overlay, with_key=False))


def place(game: Game, label: str) -> str:
    """A hex's label, with the name of what stands there."""
    hex = game.content.map.grid.find(label)
    return label if hex is None else game.words.hex(hex)


def heat_key(most: int) -> Markup:
    counts = sorted({max(1, round(most * (at / 6) ** 2)) for at in range(7)})
    drawn = "".join(
        _box(56 * at, 56 * at + 54 + 14j, _heat(count / most))
        + text(f"{count:,}", 56 * at + 27 + 29j, 12, _FAINT)
        for at, count in enumerate(counts)
    )
    return _picture(drawn, 56 * len(counts) + 34j, "Pieces fallen in a hex")


def _heat(share: float) -> str:
    """By the square root, so that one bloody hex does not blank out the rest."""
    level = math.sqrt(share) * (len(_HEAT) - 1)
    at = min(int(level), len(_HEAT) - 2)
    return colours.mix(_HEAT[at], _HEAT[at + 1], level - at)


def _step(least: float) -> float:
    return next(step for step in (0.02, 0.05, 0.1, 0.2, 0.25, math.inf) if step >= least)


def _dark(colour: str) -> str:
    """For lines, which must show on paper even if a side's colour is white."""
    return colours.darker(colour, 0.55 if colours.lightness(colour) > 0.7 else 0.3)


def _marker(number: int, at: complex, colour: str) -> str:
    square, diamond = (-5 - 5j, 5 - 5j, 5 + 5j, -5 + 5j), (-7, -7j, 7, 7j)
    corners = ((), square, diamond, (-7j, 6 + 5j, -6 + 5j), (7j, 6 - 5j, -6 - 5j))[number % 5]
    outline = polygon(*(at + corner for corner in corners)) if corners else circle(at, 5.5)
    return path(outline, colour, _dark(colour))


def _whisker(low: complex, high: complex, cap: complex, colour: str, width: float = 2.5) -> str:
    strokes = ((low, high), (low - cap, low + cap), (high - cap, high + cap))
    data = "".join(f"M{xy(*ends)}" for ends in strokes)
    return path(data, stroke=_dark(colour), width=width, class_="interval")


def _label(label: str, at: complex, room: float, anchor: str) -> str:
    shown, size = fit(label, room * 1.06, 14, 11)
    return text(shown, at, size, text_anchor=anchor)


def _line(start: complex, end: complex, colour: str, **more: object) -> str:
    return path(f"M{xy(start, end)}", "none", colour, 1, **more)


def _box(a: complex, b: complex, colour: str, edge: str = "") -> str:
    return path(polygon(a, complex(b.real, a.imag), b, complex(a.real, b.imag)), colour, edge)


def _picture(drawn: str, size: complex, name: str) -> Markup:
    return Markup(document(drawn, size, class_="plot", role="img", aria_label=name))
