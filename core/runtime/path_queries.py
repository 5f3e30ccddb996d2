"""What `path_length`, `reachable` and their like do in play."""

from collections.abc import Sequence

from melthoen.core.board import paths
from melthoen.core.board.grid import Grid, area_of
from melthoen.core.packs.content import Record
from melthoen.core.runtime.limits import Failure
from melthoen.core.runtime.operations import spend
from melthoen.core.runtime.slots import HEXSIDES, LINKS, World
from melthoen.core.types import Number


def _is_among(record: Record | None, ids: set[str]) -> bool:
    """As with `is`, a record counts as each that it extends."""
    return record is not None and not ids.isdisjoint(record.family)


def hexes_on(world: World, wanted: Sequence[Record]) -> int:
    ids = {link.id for link in wanted}
    spend(world, 5 * len(world[LINKS]))
    joined = world[LINKS].items()
    return area_of(hex for (hex, _), links in joined if any(_is_among(it, ids) for it in links))


def step_test(
    world: World,
    along: Sequence[Record] | None,
    not_across: Sequence[Record] | None,
    each_step: paths.Allows | None,
) -> paths.Allows:
    links, hexsides = world[LINKS], world[HEXSIDES]
    followed, barring = ({one.id for one in given or ()} for given in (along, not_across))

    def allows(origin: int, hex: int) -> bool:
        step = origin, hex
        if along is not None and not any(_is_among(it, followed) for it in links.get(step, ())):
            return False
        return not _is_among(hexsides.get(step), barring) and (not each_step or each_step(*step))

    return allows


def length(
    world: World,
    grid: Grid,
    hex: int,
    goal: int,
    through: int,
    allows: paths.Allows | None,
    most: Number,
) -> Number:
    if hex is None:
        raise Failure("this seeks a path from a piece that is not on the map")
    if allows is None:
        spend(world, 20 * through.bit_count())
        return paths.path_length(grid, hex, goal, through, most=most)
    return paths.path_length(grid, hex, goal, through, _paid(world, allows), most)


def reachable(
    world: World, grid: Grid, area: int, through: int, allows: paths.Allows | None, most: Number
) -> int:
    if allows:
        return paths.reachable_by(grid, area, through, _paid(world, allows), most)[0]
    found, steps = paths.reachable(grid, area, through, most)
    spend(world, 10 * grid.weight * (int(steps) + 1))
    return found


def _paid(world: World, allows: paths.Allows) -> paths.Allows:
    def ask(origin: int, hex: int) -> bool:
        spend(world, 20)
        return allows(origin, hex)

    return ask
