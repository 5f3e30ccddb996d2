"""What can win or lose a game at once, found by supposing that it has happened."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from melthoen.bots.study.reading import owned_by
from melthoen.bots.study.stage import Scene, Stage

Item = TypeVar("Item")

_STEPS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 50, 75, 100, 200, 500, 1_000, 10_000)
_MOST_OF = 0.7
_LARGEST_SET = 12


Decides = Callable[[Sequence[Item]], bool]


def least_set(items: Sequence[Item], decides: Decides[Item], most: int) -> list[Item]:
    """Some items that decide, with none to spare. The first are preferred."""
    if not decides(items) or decides([]):
        return []
    needed: list[Item] = []
    left = items
    while not decides(needed):
        count = bisect_left(range(len(left)), True, key=lambda n: decides([*needed, *left[:n]]))
        if len(needed) == most or not count:
            return []
        needed.insert(0, left[count - 1])
        left = left[: count - 1]
    return needed


def decisive(
    items: Sequence[Item], decides: Decides[Item], spares: Sequence[Item] = ()
) -> tuple[list[Item], list[Item]]:
    """A least set of the items that decides the game, and each other that could stand in it."""
    if not (needed := least_set(items, decides, _LARGEST_SET)):
        return [], []
    others = (item for item in dict.fromkeys([*items, *spares]) if item not in needed)
    return needed, [item for item in others if decides([*needed[1:], item])]


class Track(NamedTuple):
    """A number that wins or loses the game when it has gone far enough."""

    variable: str
    of: int | None
    side: int
    share: float
    """Of that side's win, for each point. It is below 0 if a rise is bad for the side."""


class Quota(NamedTuple):
    """Pieces of which a side may lose only so many."""

    side: int
    pieces: list[int]
    fatal: int
    """How many losses lose the game, as it starts."""
    scores: bool
    """Whether the score counts each of them anyway."""


class Stakes:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.reading = stage, stage.reading
        self._timed = "game.turn" in self.reading.deciding
        self._scene = stage.opening.copy()
        self._start = self.verdicts(self._scene)
        self.tracks = [track for side in stage.sides for track in self._tracks(side)]
        self.precious: dict[int, float] = {}
        """For each piece whose loss brings defeat nearer, by what share."""
        self.leavers: dict[int, float] = {}
        """For each piece whose leaving the map brings victory nearer, by what share."""
        self.quotas: list[Quota] = []
        for side in stage.sides:
            self.precious |= self._shares(side, "eliminate", -1)
            self.leavers |= self._shares(side, "withdraw", 1)

    def is_key(self, piece: int) -> bool:
        """Whether a piece matters too much to be sent into battle."""
        return self.precious.get(piece, 0) > 1 / 3

    def verdicts(self, scene: Scene) -> list[float]:
        """For each side, 1 if it has won and -1 if it has lost, now or were this the last turn."""
        found = self._verdicts_now(scene)
        if self._timed and scene.state.turn < self.stage.last_turn:
            with scene.trying():
                scene.set("game.turn", None, self.stage.last_turn)
                pairs = zip(found, self._verdicts_now(scene), strict=True)
                found = [now or later for now, later in pairs]
        return found

    def _verdicts_now(self, scene: Scene) -> list[float]:
        ask, sides = scene.state.ask, self.stage.sides
        own = [-1 if ask("has_lost", side) else int(ask("has_won", side)) for side in sides]
        rivals = [max([own[other] for other in others], default=0) for others in self.stage.enemies]
        return [max(-1, min(1, own[side] - rivals[side])) for side in sides]

    def _turns(self, side: int, change: Callable[[], None]) -> float:
        """Which way a change turns a side's verdict."""
        with self._scene.trying():
            change()
            return self.verdicts(self._scene)[side] - self._start[side]
        return 0

    def _tracks(self, side: int) -> list[Track]:
        reading, found = self.reading, []
        numbers = {name for name in reading.deciding if reading.kind_of(name) == "number"}
        cells: list[tuple[str, int | None]] = [(name, side) for name in owned_by("side", numbers)]
        cells += [(name, None) for name in owned_by("game", numbers & reading.portable)]
        for name, of in cells:
            start = self._scene.ahead.read(name, of) or 0
            for step in (sign * size for size in _STEPS for sign in (1, -1)):
                if turn := self._turns(side, partial(self._scene.set, name, of, start + step)):
                    found.append(Track(name, of, side, (1 if turn > 0 else -1) / step))
                    break
        return found

    def _scores(self, piece: int) -> bool:
        """Whether the score already says what losing a piece means."""
        scene, enemies = self._scene, self.stage.enemies[self._scene.ahead.sides[piece]]
        before = [scene.state.ask("score", side) for side in enemies]
        with scene.trying():
            scene.edit.call("eliminate", piece)
            return [scene.state.ask("score", side) for side in enemies] > before
        return False

    def _shares(self, side: int, procedure: str, way: int) -> dict[int, float]:
        """Losing a whole army needs no share of its own: each piece is worth something anyway."""
        scene = self._scene
        pieces = [piece for piece, its in enumerate(scene.ahead.sides) if its == side]

        def decides(some: Sequence[int]) -> bool:
            def change() -> None:
                for piece in some:
                    scene.edit.call(procedure, piece)

            return self._turns(side, change) * way > 0

        found = {piece: 1.0 for piece in pieces if len(pieces) > 1 and decides([piece])}
        kinds = dict.fromkeys(scene.ahead.types[piece].base for piece in pieces)
        groups = [[p for p in pieces if scene.ahead.types[p].base is kind] for kind in kinds]
        fighters = sum(scene.ahead.types[piece]["fights"] for piece in pieces)
        for group in [*groups, pieces]:
            rest = [piece for piece in group if piece not in found]
            needed, others = decisive(rest, decides, [p for p in pieces if p not in found])
            if needed and way < 0 and len(needed) < _MOST_OF * fighters:
                scores = self._scores(needed[0])
                if not any(needed[0] in quota.pieces for quota in self.quotas):
                    self.quotas.append(Quota(side, needed + others, len(needed), scores))
                found |= dict.fromkeys(needed + others, 1 / len(needed)) if not scores else {}
            elif needed and way > 0:
                found |= dict.fromkeys(needed + others, 1 / len(needed))
        return found
