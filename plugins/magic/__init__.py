"""The magic expansion. Its rules are the data in `pack`; this adds what data cannot say."""

from collections.abc import Iterator
from pathlib import Path

from melthoen import Content, Function, Problem, hookimpl
from melthoen.plugins.magic import checks, shapes

requires_engine = ">=1,<2"


@hookimpl
def melthoen_packs() -> dict[str, Path]:
    return {"magic": Path(__file__).parent / "pack"}


@hookimpl
def melthoen_functions() -> list[Function]:
    return [
        Function(
            "cone(origin: Hex, towards: Direction, length: Number) gives Area",
            shapes.cone,
            "The hexes up to that far away and within 30 degrees of a direction.",
        ),
        Function(
            "beam(origin: Hex, target: Hex) gives Area",
            shapes.beam,
            "The hexes that a straight line crosses or runs along, with the target's.",
        ),
    ]


@hookimpl
def melthoen_check(content: Content) -> Iterator[Problem]:
    return checks.problems(content)
