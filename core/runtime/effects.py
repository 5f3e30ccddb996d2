"""Changes that last for some turns and are then taken back."""

from collections.abc import Callable
from typing import Any, NamedTuple

from melthoen.core.runtime import limits
from melthoen.core.runtime.limits import Failure
from melthoen.core.runtime.operations import joined, spend, whole, without
from melthoen.core.runtime.slots import EFFECTS, HEXSIDES, PHASE, TURN, World
from melthoen.core.runtime.store import Store
from melthoen.core.types import Number


class Effect(NamedTuple):
    slot: int
    key: Any
    replaces: bool
    """Whether it set the variable, rather than added to it or took from it."""
    old: Any
    new: Any
    turn: int
    """It ends as this turn reaches the phase with this index."""
    phase: int


class Effects:
    def __init__(self, store: Store) -> None:
        self.store = store

    def begin(
        self, world: World, slot: int, key: Any, value: Any, turns: Number, replaces: bool
    ) -> None:
        if turns <= 0:
            return
        store = self.store
        if slot == HEXSIDES:
            key = tuple(sorted(key))
        old = store.read(world, slot, key)
        store.writers[slot](world, key, value)
        phase = world[PHASE].index if world[PHASE] else 0
        new, last = store.read(world, slot, key), world[TURN] + max(1, whole(turns))
        if len(world[EFFECTS]) >= limits.EFFECTS:
            raise Failure(f"more than {limits.EFFECTS:,} changes are lasting, which is the limit")
        spend(world, len(world[EFFECTS]) >> 3)
        effect = Effect(slot, key, replaces, old, new, last, phase)
        store.set(world, EFFECTS, (*world[EFFECTS], effect))

    def end_due(self, world: World) -> None:
        now = world[TURN], world[PHASE].index
        self._end(world, lambda effect: (effect.turn, effect.phase) <= now)

    def expire(self, world: World, slots: frozenset[int], key: Any) -> None:
        self._end(world, lambda effect: effect.key == key and effect.slot in slots)

    def lasting(self, world: World, slots: frozenset[int], key: Any) -> int:
        spend(world, len(world[EFFECTS]))
        return sum(effect.key == key and effect.slot in slots for effect in world[EFFECTS])

    def _end(self, world: World, is_over: Callable[[Effect], bool]) -> None:
        """Newest first. One that ends under a later setting hands that its old value."""
        spend(world, len(world[EFFECTS]))
        if not any(map(is_over, world[EFFECTS])):
            return
        kept: list[Effect] = []
        above: dict[tuple[int, Any], int] = {}
        for effect in reversed(world[EFFECTS]):
            cell = effect.slot, effect.key
            if not is_over(effect):
                if effect.replaces:
                    above[cell] = len(kept)
                kept.append(effect)
            elif cell in above:
                later = kept[above[cell]]
                kept[above[cell]] = later._replace(old=self._taken_back(world, effect, later.old))
            else:
                value = self._taken_back(world, effect, self.store.read(world, *cell))
                self.store.writers[effect.slot](world, effect.key, value)
        self.store.set(world, EFFECTS, tuple(reversed(kept)))

    def _taken_back(self, world: World, effect: Effect, now: Any) -> Any:
        old, new = effect.old, effect.new
        if effect.replaces or None in (old, new, now) or isinstance(new, float):
            return old if now == new else now
        kind = self.store.layout.by_slot[effect.slot].type.name
        if kind == "area":
            return now & ~(new & ~old) | old & ~new
        if kind == "list":
            less = without(world, now, without(world, new, old))
            return joined(world, less, without(world, old, new))
        return now - new + old
