"""Where one deed of a venture can be done."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from melthoen.bots.study.solitaire import Deed, Solitaire
from melthoen.bots.study.stage import Settings
from melthoen.core.api import ActionType, area_of
from melthoen.core.api.lookahead import Cell

_SAMPLES = 4
_SMALL = 24
_MOST_TRIED = 150
_STANDS_APART = 3


class Task(NamedTuple):
    action: ActionType | None
    """None if it is enough to come there, or to stay."""
    area: int
    needs: Settings
    """What earlier deeds must have made of the hex."""
    is_beside: bool
    """Whether the piece stands next to the hex."""
    readiness: Settings
    is_slow: bool
    """Whether nothing shows until a turn has passed."""
    luck: int


def task_of(game: Solitaire, before: Sequence[Deed], deed: Deed, needed: dict[Cell, Any]) -> Task:
    """`needed` is what the deeds `before` it have brought about."""
    grid, action = game.scouting.grid, game.actions.get(deed.action)

    def does_the_same(hex: int) -> bool:
        stands = grid.neighbours[hex][::_STANDS_APART] if is_beside else [hex]
        others = (other for stand in stands for other in game.variants(deed, stand))
        effects = (effect_of(game, other, is_slow=is_slow) for other in others)
        return any(its == effect and hexes in ([], [hex]) for its, hexes in effects)

    with game.playing():
        game.play(before)
        readiness = game.readiness(deed) if action else ()
        effect, touched = effect_of(game, deed, is_slow=False)
        if is_slow := not effect:
            effect, touched = effect_of(game, deed, is_slow=True)
        near = [of for name, of in needed if name[:4] == "hex." and grid.distance(of, deed.hex) < 2]
        subject = [*touched, *near, deed.hex][0]
        needs = tuple((n, v) for (n, of), v in needed.items() if n[:4] == "hex." and of == subject)
        is_beside = subject != deed.hex
        area = grid.area if needs else _where(game, subject, does_the_same)
    return Task(action, area, tuple(sorted(needs)), is_beside, readiness, is_slow, deed.luck)


def _where(game: Solitaire, first: int, works: Callable[[int], bool]) -> int:
    """A large class is judged by a few of its hexes. Other hexes are tried, around each find."""
    grid, area, queue = game.scouting.grid, 0, [first]
    for hexes in game.scouting.classes:
        samples = hexes[len(hexes) // _SAMPLES // 2 :: len(hexes) // _SAMPLES or 1]
        if len(hexes) > _SMALL and all(map(works, samples)):
            area |= area_of(hexes)
        elif not game.places.keys().isdisjoint(hexes):
            queue += [hex for hex in hexes if hex in game.places]
    tried = area
    for hex in queue:
        if not tried >> hex & 1 and (tried ^ area).bit_count() < _MOST_TRIED:
            tried |= 1 << hex
            if works(hex):
                area |= 1 << hex
                alike = game.scouting.classes[game.scouting.class_numbers[hex]]
                queue += [*grid.neighbours[hex], *alike[:_SMALL]]
    return area | 1 << first


def effect_of(game: Solitaire, deed: Deed, *, is_slow: bool) -> tuple[frozenset[Any], list[int]]:
    """The new values that a deed gives to any of the means or aims, and the hexes among them."""
    ahead = game.ahead
    with game.scene.trying():
        mark = ahead.mark()
        game.act(deed)
        if is_slow:
            game.wait(deed.luck)
        cells = [cell for cell in ahead.changed_since(mark) if cell[0] in game.telling]
        hexes = sorted({of for name, of in cells if name[:4] == "hex."})
        return frozenset((cell[0], ahead.read(*cell)) for cell in cells), hexes
    return frozenset(), []
