"""The large pictures for hex markers, about (0, 0). Buildings stand on the line y = 8."""

from collections.abc import Callable
from functools import partial

from melthoen.pictures.colours import darker, lighter, mix
from melthoen.pictures.layout import heading
from melthoen.pictures.looks import Look
from melthoen.pictures.svg import INK, circle, group, path, xy

# Each building is a list of (paint, path data), from the back to the front.
_BUILDINGS: dict[str, list[tuple[str, str]]] = {
    "house": [
        ("shade", "M8,-23h4v8h-4z"),
        ("wall", "M-6,-5H19V8H-6Z"),
        ("shade", "M-19,-5L-12.5,-17 -6,-5V8H-19Z"),
        ("roof", "M-13,-18H14L21,-4H-6Z"),
        ("dark", "M4,0h5v8h-5zM-2,-1h3v3h-3zM12,-1h3v3h-3zM-14,-3h3v4h-3z"),
    ],
    "cottage": [
        ("wall", "M-15,-4H15V8H-15Z"),
        ("roof", "M-19,-2Q-15,-14 -9,-16H9Q15,-14 19,-2Z"),
        ("line", "M-10,-5l2,-5M-3,-5l1,-5M4,-5l-1,-5M11,-5l-2,-5"),
        ("dark", "M-7,1h5v7h-5zM5,1h4v3h-4z"),
    ],
    "barn": [
        ("wall", "M-19,-5L-11,-16 0,-21 11,-16 19,-5V8H-19Z"),
        ("roof", "M-22,-4L-13,-19 0,-25 13,-19 22,-4H16L9,-14 0,-18 -9,-14 -16,-4Z"),
        ("shade", "M-8,-5H8V8H-8Z"),
        ("line", "M-8,-5L8,8M8,-5L-8,8"),
        ("dark", "M-2,-13h4v4h-4z"),
    ],
    "hall": [
        ("wall", "M-22,-10H22V8H-22Z"),
        ("roof", "M-24,-9L-17,-20H17L24,-9Z"),
        ("wall", "M-6,8V-21H6V8Z"),
        ("roof", "M-8,-21L0,-31 8,-21Z"),
        ("dark", "M-3,8V1a3,3 0 0 1 6,0V8zM-18,-5h3v7h-3zM-12,-5h3v7h-3zM9,-5h3v7h-3z"),
        ("dark", f"M15,-5h3v7h-3z{circle(-13j, 2.2)}"),
    ],
    "inn": [
        ("wall", "M-17,-13H15V8H-17Z"),
        ("roof", "M-20,-12L-13,-25H11L18,-12Z"),
        ("line", "M-17,-3H15M-7,-12v9M5,-12v9M15,-7h10M21,-7v2"),
        ("roof", "M18,-5h7v7h-7z"),
        ("dark", "M-4,0h6v8h-6zM-13,0h4v4h-4zM7,0h4v4h-4zM-13,-9h3v3h-3zM-2,-9h3v3h-3z"),
    ],
    "forge": [
        ("shade", "M8,8V-20h7V8z"),
        ("wall", "M-19,-5H10V8H-19Z"),
        ("roof", "M-22,-4L-15,-16H6L12,-4Z"),
        ("glow", "M-12,8V3a6,5 0 0 1 12,0V8z"),
        ("line", "M11,-23q-3,-3 1,-5t2,-4"),
    ],
    "tower": [
        ("wall", "M-12,8L-9,-17H9L12,8Z"),
        ("shade", "M4,-17H9L12,8H5Z"),
        ("wall", "M-12,-16V-27h5v4h4.5v-4h5v4H7v-4h5v11z"),
        ("dark", "M-3,8V2a3,3 0 0 1 6,0V8zM-1,-11h2v6h-2z"),
        ("line", "M-10,-3h5M-7,-8h3"),
    ],
    "temple": [
        ("wall", "M-8,-6H21V8H-8Z"),
        ("roof", "M-8,-17H17L23,-5H-8Z"),
        ("wall", "M-20,8V-16H-7V8Z"),
        ("roof", "M-22,-16L-13.5,-31 -5,-16Z"),
        ("dark", "M-16,8V2a2.5,3 0 0 1 5,0V8zM-15,-12h3v5h-3zM-2,-2h2v6h-2zM6,-2h2v6h-2z"),
        ("dark", "M14,-2h2v6h-2z"),
    ],
    "abbey": [
        ("wall", "M-19,-12H19V2H-19Z"),
        ("roof", "M-21,-11L-16,-20H16L21,-11Z"),
        ("wall", "M-6,2V-23H6V2Z"),
        ("roof", "M-8,-23L0,-34 8,-23Z"),
        ("shade", "M-24,8V-3H24V8Z"),
        ("wall", "M-30,9V-8h9V9zM21,9V-8h9V9z"),
        ("roof", "M-32,-8l6.5,-9 6.5,9zM19,-8l6.5,-9 6.5,9z"),
        ("dark", "M-4,8V3a4,4 0 0 1 8,0V8zM-1.5,-19h3v6h-3zM-14,-9h2v4h-2zM12,-9h2v4h-2z"),
    ],
    "windmill": [
        ("wall", "M-10,8L-6,-14H6L10,8Z"),
        ("roof", "M-8,-13Q0,-26 8,-13Z"),
        ("dark", "M-2,2h4v6h-4z"),
        ("sail", "M3,-17L15,-29l4,4L7,-13zM3,-11L15,1l-4,4L-1,-7z"),
        ("sail", "M-3,-11L-15,1l-4,-4L-7,-15zM-3,-17L-15,-29l4,-4L1,-21z"),
        ("line", "M-15,-29L15,1M15,-29L-15,1"),
    ],
    "watermill": [
        ("wall", "M-19,-7H11V8H-19Z"),
        ("roof", "M-22,-6L-15,-21H7L14,-6Z"),
        ("dark", "M-13,0h5v8h-5zM-4,-2h4v4h-4z"),
        ("shade", circle(18 + 0j, 10) + circle(18 + 0j, 6.5)),
        ("line", "M6,0H30M18,-12V12M9.5,-8.5l17,17M26.5,-8.5l-17,17"),
    ],
    "ruin": [
        ("line", "M-12,-10L-2,-21 5,-13M-2,-21l9,1M8,-3L14,-16"),
        ("char", "M-18,8V-8l5,-6 3,7 5,2 2,6 6,-1 3,-5 5,2 2,-5 4,2V8Z"),
        ("dark", "M-14,-3h4v4h-4zM6,1h5v7h-5zM-24,8l3,-3 2,3zM19,8l2,-4 3,4z"),
    ],
    "tent": [
        ("line", "M0,-20V-27l7,2 -7,2"),
        ("roof", "M-20,8L0,-20 20,8Z"),
        ("dark", "M-5,8L0,-6 5,8Z"),
    ],
}


def _building(parts: list[tuple[str, str]], look: Look) -> str:
    roof, wall = look.colour or "#b5583c", look.ink or "#efe2c4"
    paints = {
        "roof": roof,
        "wall": wall,
        "shade": darker(wall, 0.2),
        "char": mix(wall, "#4a4440", 0.65),
        "sail": lighter(wall, 0.75),
        "glow": "#f08a2c",
        "line": "none",
    }
    shadow = path("M-25,8a26,4.5 0 1 0 52,0a26,4.5 0 1 0 -52,0", "#3a3018", opacity=0.2)
    return shadow + "".join(
        path(data, INK) if paint == "dark" else path(data, paints[paint], INK)
        for paint, data in parts
    )


def _flames(look: Look) -> str:
    colour = look.colour or "#e2491f"
    tongue = (
        "M0,10C-12,9 -12,-2 -7,-9 -7,-5 -5,-4 -4,-4 -6,-12 -2,-18 3,-22 2,-13 11,-9 10,1 "
        "10,6 6,10 0,10Z"
    )
    flame = path(tongue, colour, darker(colour, 0.4), 0.8)
    flame += group(path(tongue, look.ink or "#ffd34d"), 4j, 0.55)
    spots = ((-12j, 1), (-26 + 2j, 0.85), (26 + 2j, 0.85), (-10 + 2j, 0.9), (11 + 3j, 0.75))
    return "".join(group(flame, at, scale) for at, scale in spots)


def _stakes(look: Look) -> str:
    colour = look.colour or "#a9763f"
    rails = [(-12j, 12j), *((x + y, -x + y + 6j) for x in (-4, 4) for y in (-8j, 2j))]
    ways = [heading(60 * side + 30) for side in range(6)]
    data = "".join(f"M{xy(way * (29 + a), way * (29 + b))}" for way in ways for a, b in rails)
    return path(data, stroke=look.ink or INK, width=3.6) + path(data, stroke=colour, width=2)


def _cloud(look: Look) -> str:
    puffs = "M-22,14a11,11 0 0 1 -2,-21a14,14 0 0 1 25,-10a12,12 0 0 1 20,8a12,12 0 0 1 1,23z"
    return path(puffs, look.colour or "#c9c9c6", look.ink or "#77777a", opacity=0.8)


SCENERY: dict[str, Callable[[Look], str]] = {
    **{name: partial(_building, parts) for name, parts in _BUILDINGS.items()},
    "flames": _flames,
    "stakes": _stakes,
    "cloud": _cloud,
}
