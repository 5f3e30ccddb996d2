"""The area that an order covers: the shapes that its rules draw from what it is aimed at."""

from melthoen.core.play.actions import Action
from melthoen.core.play.odds import traced_runs
from melthoen.core.play.playthrough import Playthrough
from melthoen.core.runtime.slots import ACTING, HEX, SIDE, TRACE
from melthoen.core.runtime.trace import Shape
from melthoen.core.types import UNIT


def _aims(play: Playthrough, action: Action) -> set[tuple[str, int]]:
    """Each as a shape may be given it. An order that names no more than its piece aims at that."""
    world, said = play.world, list(action.items())
    pieces = [(choice, item) for choice, item in said if choice.type == UNIT]
    actor = next((choice for choice, piece in pieces if world[SIDE][piece] == world[ACTING]), None)
    aims = {(c.type.name, item) for c, item in said if c.type.name in ("hex", "direction")}
    aims |= {("unit", piece) for choice, piece in pieces if choice is not actor}
    aims = aims or {("unit", piece) for _, piece in pieces}
    hexes = {world[HEX][it] if kind == "unit" else it for kind, it in aims if kind != "direction"}
    hexes.discard(None)
    return aims | {("hex", hex) for hex in hexes} | {("area", 1 << hex) for hex in hexes}


def area_of_effect(original: Playthrough, order: str) -> int:
    """The first such shape that the order draws, as a ring, a cone or a beam; or else no hexes."""
    found: list[tuple[Action, list[Shape]]] = []

    def take(traced: Playthrough) -> None:
        if traced.step.action:
            found.append((traced.step.action, traced.world[TRACE].shapes))

    traced_runs(original.copy("trace"), order, take)
    aims = _aims(original, found[0][0]) if found else set()
    shapes = (shape for _, drawn in found for shape in drawn)
    return next((shape.area for shape in shapes if not aims.isdisjoint(shape.given)), 0)
