"""Writing SVG. A user's words reach a picture only through `escape`."""

import html
import unicodedata

from melthoen.core.api import printable

Point = complex
"""x + y·j, with y running down. Multiplying by a point of length 1 turns clockwise."""

SANS = "Arial, 'Liberation Sans', Helvetica, sans-serif"
SERIF = "'Times New Roman', 'Liberation Serif', Times, serif"
PAPER = "#f3ecd8"
INK = "#33291d"


def escape(words: str) -> str:
    return html.escape(printable(words).replace("\ufffe", "").replace("\uffff", ""))


def number(value: float) -> str:
    return f"{round(value, 1) + 0:g}" if abs(value) < 1e5 else f"{value:.0f}"


def xy(*points: Point) -> str:
    return " ".join(f"{number(point.real)},{number(point.imag)}" for point in points)


def polygon(*points: Point) -> str:
    return f"M{xy(*points)}Z"


def circle(centre: Point, radius: float) -> str:
    r, across = number(radius), number(2 * round(radius, 1))
    return f"M{xy(centre - radius)}a{r},{r} 0 1 0 {across},0a{r},{r} 0 1 0 -{across},0Z"


def path(data: str, fill: str = "none", stroke: str = "", width: float = 1, **more: object) -> str:
    """A path element. `stroke_dasharray=` stands for the attribute `stroke-dasharray`."""
    if not data:
        return ""
    line = f' stroke="{stroke}" stroke-width="{width:g}"' if stroke else ""
    return f'<path d="{data}" fill="{fill}"{line}{_attributes(more)}/>'


def text(words: str, at: Point, size: float, fill: str = INK, **more: object) -> str:
    """Words on a baseline. They are centred unless `text_anchor` says otherwise."""
    place = f'x="{number(at.real)}" y="{number(at.imag)}" font-size="{number(size)}"'
    return f'<text {place} fill="{fill}"{_attributes(more)}>{escape(words)}</text>'


def group(inside: str, at: Point = 0, scale: float = 1, turn: float = 0, **more: object) -> str:
    steps = [
        f"translate({xy(at)})" if at else "",
        f"rotate({number(turn)})" if turn else "",
        f"scale({scale:.3g})" if scale != 1 else "",
    ]
    if any(steps):
        more["transform"] = "".join(steps)
    return f"<g{_attributes(more)}>{inside}</g>"


def title(words: str) -> str:
    return f"<title>{escape(words)}</title>"


def document(inside: str, size: Point, **more: object) -> str:
    width, height = round(size.real), round(size.imag)
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"{_attributes(more)}>'
        f'<g font-family="{SANS}" text-anchor="middle" stroke-linejoin="round" '
        f'stroke-linecap="round">{inside}</g></svg>\n'
    )


def _attributes(named: dict[str, object]) -> str:
    return "".join(
        f' {name.strip("_").replace("_", "-")}="{escape(str(value))}"'
        for name, value in named.items()
    )


def width_of(words: str) -> float:
    """Roughly how wide bold sans-serif words are at size 1. The serif face is a tenth narrower."""
    total = 0.0
    for letter in printable(words):
        if letter in " .,:;!|'’ijlI":
            total += 0.28
        elif letter in "ftr-()/":
            total += 0.36
        elif letter in "mwMW@%" or unicodedata.east_asian_width(letter) in "WF":
            total += 0.9 if letter.isascii() else 1.1
        else:
            total += 0.73 if letter.isupper() else 0.58
    return total


def fit(words: str, room: float, size: float, least: float) -> tuple[str, float]:
    """Words and a size that fit the room: smaller down to `least`, and then cut short."""
    words = " ".join(words[:200].split())
    if width_of(words) * least <= room:
        return words, min(size, room / max(width_of(words), 0.1))
    while words and (width_of(words) + 1) * least > room:
        words = words[:-1]
    return words + "…", least


def fitted(words: str, at: Point, room: float, size: float, fill: str, **more: object) -> str:
    words, size = fit(words, room, size, size * 0.6)
    return text(words, at, size, fill, font_weight="bold", **more)
