"""Aims that take the same mark on many hexes, such as a line from one place to another."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple

from melthoen.bots.study.notes import Notes
from melthoen.bots.study.solitaire import Deed, Solitaire
from melthoen.bots.study.stage import Scene, Settings, having
from melthoen.bots.study.stakes import least_set
from melthoen.bots.study.tasks import effect_of, task_of
from melthoen.core.api import area_of, hexes_of

_LARGEST = 40
_PLANS_KEPT = 200
_LARGEST_MAP = 2_000
_REDRAFTS = 3


class Blueprint(NamedTuple):
    mark: Settings
    blank: Settings
    """What those variables are in a hex that has no mark."""
    ground: int
    """The hexes that can take the mark."""
    hexes: list[int]
    """The fewest that were found to be enough."""
    pay: float
    needs: Callable[[int, int], int]
    """Given the hexes that have the mark and those that still can, the ones to give it to."""


def _enough(
    scene: Scene, mark: Settings, pays: Callable[[], bool], hexes: Sequence[int]
) -> list[int]:
    """Some hexes that pay if they are marked, with none to spare. The first are preferred."""

    def decides(some: Sequence[int]) -> bool:
        with scene.trying():
            _paint(scene, mark, some)
            return pays()
        return False

    return least_set(hexes, decides, _LARGEST)


def blueprint_of(game: Solitaire, deed: Deed, notes: Notes, tried: set[Any]) -> Blueprint | None:
    """If what a deed does to a hex pays nothing by itself, but does so on several."""
    scene, grid = game.scene, game.scouting.grid
    with game.playing():
        effect, touched = effect_of(game, deed, is_slow=False)
        mark = tuple(sorted((p for p in effect if p[0][:4] == "hex."), key=lambda pair: pair[0]))
        is_plain = mark and len(dict(mark)) == len(mark)
        if not is_plain or (deed.action, mark) in tried or grid.size > _LARGEST_MAP:
            return None
        tried.add((deed.action, mark))
        blank = tuple((variable, game.ahead.read(variable, touched[0])) for variable, _ in mark)
        start = game.value()

        def worth(hexes: Sequence[int]) -> float:
            with scene.trying():
                _paint(scene, mark, hexes)
                return game.value() - start
            return 0.0

        if (most := worth(grid.hexes)) <= 0 or worth(touched) > 0:
            return None

    def draft() -> list[list[int]]:
        ground = _ground(game, deed, mark)
        with game.playing():
            return [ground, _shortest(game, mark, ground, lambda: game.value() > start)]

    ground, hexes = notes.get(f"blueprint {game.side} {deed.action} {mark!r}", draft)
    with game.playing():
        pay = min(most, worth(hexes))

    @lru_cache(maxsize=_PLANS_KEPT)
    def needs(marked: int, free: int) -> int:
        near, ranked = area_of(hexes), list[int]()
        while free and near:
            ranked += hexes_of(free & near)
            free, near = free & ~near, wider if (wider := grid.spread(near) | near) != near else 0
        with scene.trying(), game.playing():
            _paint(scene, blank, hexes_of(having(game.ahead, mark) & ~marked))
            _paint(scene, mark, hexes_of(marked))
            return area_of(_enough(scene, mark, lambda: game.value() > start, ranked))
        return 0

    return Blueprint(mark, blank, area_of(ground), hexes, pay, needs) if len(hexes) > 1 else None


def _paint(scene: Scene, mark: Settings, hexes: Sequence[int]) -> None:
    for hex in hexes:
        for variable, value in mark:
            scene.set(variable, hex, value)


def _ground(game: Solitaire, deed: Deed, mark: Settings) -> list[int]:
    """Where the deed can be done, if need be once the hexes around have the mark."""
    area = task_of(game, [], deed, {}).area
    for place, hexes in game.places.items():
        if not area >> place & 1:
            with game.playing():
                _paint(game.scene, mark, [hex for hex in game.scouting.grid.hexes if hex != place])
                stands = (place, *game.scouting.grid.neighbours[place][:2])
                tries = (other for hex in stands for other in game.variants(deed, hex))
                if any(effect_of(game, other, is_slow=False)[1] == [place] for other in tries):
                    area |= area_of(hexes)
    return list(hexes_of(area))


def _shortest(
    game: Solitaire, mark: Settings, ground: list[int], pays: Callable[[], bool]
) -> list[int]:
    """The first set may wander, so the next is sought between its ends or its vital hexes."""
    distance = game.scouting.grid.distance

    def between(*ends: int) -> list[int]:
        ranked = sorted(ground, key=lambda hex: sum(distance(end, hex) for end in ends))
        return _enough(game.scene, mark, pays, ranked)

    def is_vital(hex: int) -> bool:
        with game.scene.trying():
            _paint(game.scene, mark, [other for other in ground if other != hex])
            return not pays()
        return False

    best = between(game.camp) or between(ground[len(ground) // 2])
    drafts = [between(*filter(is_vital, best))]
    for _ in range(_REDRAFTS):
        best = min(filter(None, [best, *drafts]), key=len, default=best)
        ends = max(combinations(best, 2), key=lambda pair: distance(*pair), default=())
        drafts = [between(*ends), between(*best)]
    return best
