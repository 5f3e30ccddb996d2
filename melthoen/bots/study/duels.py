"""One staged attack: some pieces of one sort against a target, with the real rules."""

from collections.abc import Callable, Sequence
from math import fsum
from typing import Any, NamedTuple, TypeVar

from melthoen.bots.dice import EvenDice
from melthoen.bots.study.drill import Drill, Weapon
from melthoen.bots.study.reading import owned_by
from melthoen.bots.study.stage import Ground, Scene, Sort
from melthoen.core.api import Action, Record

Found = TypeVar("Found")

_KEPT = 1_000
_MORE_RUNS = 5

Price = Callable[[Sort | None], float]
"""What a piece is worth. It may stage duels itself, so it is never asked in the midst of one."""


class Duel(NamedTuple):
    weapon: Weapon
    striker: Sort
    distance: int
    target: Sort
    number: int = 1
    """How many strikers there are."""
    ground: Ground | None = None
    """What the target stands on, if not open ground."""
    hexside: Record | None = None
    """What lies all around the target."""
    footing: Record | None = None
    """The terrain that the striker stands on."""
    bearing: int | None = None
    """Where the target must lie, in hexsides clockwise from the striker's front."""
    aspect: int = 0
    """And where the striker lies from the target's."""
    is_fine: bool = False
    """Whether a joint attack gets more runs, so that 1 on the die is sure to show."""
    leader: tuple[Sort, int] | None = None
    """A friend of the striker's, and how far behind it."""


class _Tally(NamedTuple):
    strikers: list[Sort | None]
    target: Sort | None
    ours: Any
    theirs: Any
    stands: bool
    """Whether the target is still in its hex."""


class Duels:
    def __init__(self, drill: Drill) -> None:
        self.drill, self.stage, reading = drill, drill.stage, drill.reading
        self._dice = EvenDice(1, reading.runs), EvenDice(3, _MORE_RUNS * reading.runs)
        """A few runs cover one roll evenly. An attack with several rolls needs more."""
        self._fine = EvenDice(1, 2 * reading.runs)
        self._recent: dict[Duel, list[list[_Tally]]] = {}
        """The same duel is often priced in two ways."""
        self.wounds = owned_by("unit", {*drill.wounds, reading.strength or ""} & reading.portable)
        """The unit variables that say how a piece has fared."""

    def name(self, duel: Duel) -> str:
        """For the key of a note."""
        sorts = self.stage.name(duel.striker), self.stage.name(duel.target)
        leader = duel.leader and (self.stage.name(duel.leader[0]), duel.leader[1])
        return f"{duel.weapon.action.name} {sorts} {duel.distance} {duel[4:-1]!r} {leader}"

    def staged(self, duel: Duel, ask: Callable[[Scene, int], Found]) -> Found | None:
        """Put a question about the scene and its target. None if it cannot be set, or fails."""
        drill, stage, action = self.drill, self.stage, duel.weapon.action
        ready = drill.stage.ready(duel.striker, action)
        if ready is None or duel.distance >= len(stage.lane):
            return None
        scene, centre = ready[1], stage.lane[0]
        with scene.trying():
            target = drill.face(scene, action, duel.target, duel.distance)
            if duel.bearing is not None:
                drill.turn(scene, stage.specimen, target, duel.bearing)
            if duel.aspect:
                drill.turn(scene, target, stage.specimen, duel.aspect)
            for nth in range(1, duel.number):
                drill.reinforce(scene, nth, duel.distance)
            if duel.ground:
                stage.lay(scene, centre, duel.ground)
            for hex in stage.grid.neighbours[centre] if duel.hexside else ():
                scene.edit.set_hexside(centre, hex, duel.hexside)
            if duel.footing:
                scene.set("hex.terrain", stage.lane[duel.distance], duel.footing)
            if duel.leader:
                scene.add(duel.leader[0], stage.lane[duel.distance + duel.leader[1]])
            return ask(scene, target)
        return None

    def is_legal(self, duel: Duel) -> bool:
        action = duel.weapon.action
        return bool(self.staged(duel, lambda scene, at: self.drill.aimed(scene, action, at)))

    def is_compulsory(self, duel: Duel) -> bool:
        """Whether the phase may not end until the attack has been made."""
        return bool(self.staged(duel, lambda scene, _: not scene.state.legal_actions().way_out))

    def left_of(self, scene: Scene, piece: int) -> Sort:
        """A piece as attacks have left it."""
        ahead = scene.ahead
        fresh = self.stage.sort_of(ahead, piece)
        return fresh._replace(settings=tuple([(v, ahead.read(v, piece)) for v in self.wounds]))

    def fight(self, duel: Duel, price: Price) -> list[float]:
        """By their best order, what the strikers deal, suffer, and how often they clear the hex."""

        def tallies(scene: Scene, target: int) -> list[list[_Tally]]:
            volleys = self.drill.volleys(scene, duel.weapon, target)
            return [self._tallies(scene, duel, orders, target) for orders in volleys]

        if duel not in self._recent:
            if len(self._recent) > _KEPT:
                self._recent.clear()
            self._recent[duel] = self.staged(duel, tallies) or []
        results = []
        for before, *runs in self._recent[duel]:
            dealt, suffered = [], []
            for after in runs:
                ours, theirs = after.ours - before.ours, after.theirs - before.theirs
                lost = fsum(map(price, before.strikers)) - fsum(map(price, after.strikers))
                harm = price(before.target) - price(after.target)
                dealt.append(harm + max(0, ours) - min(0, theirs))
                suffered.append(lost + max(0, theirs) - min(0, ours))
            parts = dealt, suffered, [not after.stands for after in runs]
            results.append([round(fsum(own) / max(1, len(runs)), 6) for own in parts])
        return max(results, key=lambda means: means[0] - means[1], default=[0.0, 0.0, 0.0])

    def _tallies(
        self, scene: Scene, duel: Duel, orders: Sequence[Action], target: int
    ) -> list[_Tally]:
        """Before the attack, and after it in each run."""
        ahead, ask = scene.ahead, scene.state.ask
        strikers = ahead.pieces_of[duel.striker.side]

        def tally() -> _Tally:
            pieces = [
                None if ahead.hex_of(piece) is None else self.left_of(scene, piece)
                for piece in (*strikers, target)
            ]
            scores = [ask("score", sort.side) for sort in (duel.striker, duel.target)]
            stands = ahead.hex_of(target) == self.stage.lane[0]
            return _Tally(pieces[:-1], pieces[-1], scores[0], scores[1], stands)

        found = [tally()]
        joint = [self._fine if duel.is_fine else self._dice[0]]
        for dice in joint if duel.weapon.joint else self._dice:
            rolled = 0
            for run in range(dice.runs):
                dice.begin(run)
                with scene.trying():
                    self.drill.strike(scene, duel.weapon, orders, dice)
                    found.append(tally())
                if not (rolled := max(rolled, dice.rolled)):
                    break
            if rolled < 2:
                break
        return found
