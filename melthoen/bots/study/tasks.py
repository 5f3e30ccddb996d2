"""Where one deed of a venture can be done."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from melthoen.bots.study.solitaire import Deed, Solitaire
from melthoen.bots.study.stage import Settings
from melthoen.core.api import ActionType, area_of
from melthoen.core.api.lookahead import Cell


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
    grid, scouting, action = game.scouting.grid, game.scouting, game.actions.get(deed.action)
    with game.playing():
        game.play(before)
        readiness = game.readiness(deed) if action else ()
        effect, touched = effect_of(game, deed, is_slow=False)
        if is_slow := not effect:
            effect, touched = effect_of(game, deed, is_slow=True)
        near = [of for name, of in needed if name[:4] == "hex." and grid.distance(of, deed.hex) < 2]
        subject = [*touched, *near, game.doors.get(deed.hex, deed.hex)][0]
        needs = tuple((n, v) for (n, of), v in needed.items() if n[:4] == "hex." and of == subject)
        area = grid.area if needs else area_of(scouting.classes[scouting.class_numbers[subject]])
        is_beside = subject != deed.hex
        doors = {place: door for door, place in game.doors.items()}
        for place, hexes in game.places.items() if not needs else ():
            stand = doors.get(place, grid.neighbours[place][0]) if is_beside else place
            for other in game.variants(deed, stand):
                its, touched = effect_of(game, other, is_slow=is_slow)
                if its == effect and touched in ([], [place]):
                    area |= area_of(hexes)
                    break
    return Task(action, area, tuple(sorted(needs)), is_beside, readiness, is_slow, deed.luck)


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
