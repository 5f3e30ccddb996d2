"""Colours. Whatever a pack says is turned into "#rrggbb" here, or not used at all."""

import colorsys
import re
import zlib

NAMES = {
    "beige": "#e6dcbc",
    "black": "#26242a",
    "blue": "#3f6fb5",
    "brown": "#7a5230",
    "crimson": "#a8203a",
    "cyan": "#6cc6d0",
    "gold": "#d9ad33",
    "gray": "#8d8d8a",
    "green": "#3f7a45",
    "grey": "#8d8d8a",
    "lime": "#9ccb4a",
    "magenta": "#b83f9a",
    "maroon": "#6e2028",
    "navy": "#22335f",
    "olive": "#77793a",
    "orange": "#e28a2b",
    "pink": "#eeb0bd",
    "purple": "#653d86",
    "red": "#a92c2a",
    "silver": "#c4c6c8",
    "tan": "#cdb083",
    "teal": "#27777a",
    "violet": "#9a7ac8",
    "white": "#f7f6f1",
    "yellow": "#ecd055",
}


def parse(written: str) -> str:
    """A name, "#abc" or "#aabbcc" as "#aabbcc". Anything else gives ""."""
    word = written.strip().lower()
    if re.fullmatch("#[0-9a-f]{3}", word):
        return "#" + "".join(digit * 2 for digit in word[1:])
    if re.fullmatch("#[0-9a-f]{6}", word):
        return word
    if found := re.fullmatch("(light|dark)[ _-]?([a-z]+)", word):
        plain = NAMES.get(found[2], "")
        return plain and (lighter(plain, 0.5) if found[1] == "light" else darker(plain, 0.35))
    return NAMES.get(word, "")


def channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


def mix(colour: str, other: str, share: float) -> str:
    pairs = zip(channels(colour), channels(other), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def lighter(colour: str, share: float) -> str:
    return mix(colour, "#fffdf2", share)


def darker(colour: str, share: float) -> str:
    return mix(colour, "#1c1a12", share)


def lightness(colour: str) -> float:
    red, green, blue = channels(colour)
    return (0.299 * red + 0.587 * green + 0.114 * blue) / 255


def ink_for(colour: str) -> str:
    """What can be read on top of a colour."""
    return "#1d1a17" if lightness(colour) > 0.55 else "#fffaf0"


def automatic(id: str, light: float) -> str:
    """A muted colour that depends on nothing but an id."""
    code = zlib.crc32(id.encode("utf-8", "replace"))
    shades = colorsys.hls_to_rgb(code * 0.618034 % 1, light + (code % 5 - 2) * 0.03, 0.4)
    return "#" + bytes(round(shade * 255) for shade in shades).hex()
