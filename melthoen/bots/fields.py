"""How far each hex is from a piece's goals."""

from melthoen.core.board.paths import DistanceField
from melthoen.core.runtime.routes import Pathfinder
from melthoen.core.runtime.slots import World

Field = DistanceField


def field_to(pathfinder: Pathfinder, world: World, piece: int, goals: int) -> Field:
    return pathfinder.distance_field(world, piece, goals)
