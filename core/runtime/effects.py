"""Lasting changes, as layers over a variable's base value.

The value that rules see is the base with each live layer applied in order, and is bounded only
after that. So a layer can end at any time without disturbing the others, or what was changed for
good in the meantime.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from melthoen.core.runtime import limits
from melthoen.core.runtime.limits import Failure
from melthoen.core.runtime.operations import fit, joined, round_down, spend, whole, without
from melthoen.core.runtime.slots import EFFECTS, HEXSIDES, PHASE, STAGE, TURN, World
from melthoen.core.runtime.stages import GAME_BEGUN, TURN_BEGUN, TURN_OVER
from melthoen.core.runtime.store import Store, bounds_of
from melthoen.core.types import NEVER, Number, Type

START_OF_TURN, END_OF_TURN = -1, 1 << 30
"""Moments of a turn that come before and after the index of every phase."""


class Shift(NamedTuple):
    """What `+=` and `-=` do to a number, an area or a list. A number has all of it in `gives`."""

    gives: Any
    takes: Any


class Effect(NamedTuple):
    """One layer. A variable's base value is the `old` of its first."""

    slot: int
    key: Any
    shift: Shift | None
    """None if it sets the variable to `new`, whatever lies beneath."""
    old: Any
    new: Any
    """The value beneath it and the value above it, neither of them bounded."""
    turn: int
    moment: int
    """It ends as that turn reaches this: the index of a phase, or its start or its end."""


def shift_between(world: World, type: Type, old: Any, new: Any) -> Shift | None:
    """What leads from one value to another, if the type has sums and differences."""
    if old is None or new is None:
        return None
    if type.name == "number":
        return None if NEVER in (abs(old), abs(new)) else Shift(fit(new - old), 0)
    if type.name == "area":
        return Shift(new & ~old, old & ~new)
    if type.name == "list":
        return Shift(without(world, new, old), without(world, old, new))
    return None


def _shifted(world: World, type: Type, value: Any, shift: Shift) -> Any:
    if value is None:
        return None
    if type.name == "number":
        return fit(value + shift.gives)
    if type.name == "area":
        return value & ~shift.takes | shift.gives
    return joined(world, without(world, value, shift.takes), shift.gives)


class Effects:
    def __init__(self, store: Store) -> None:
        self.store = store

    def set_for_good(self, world: World, slot: int, key: Any, value: Any) -> None:
        """`=`, which ends every layer on the variable."""
        self._keep(world, lambda effect: (effect.slot, effect.key) != _cell(slot, key))
        self.store.writers[slot](world, key, value)

    def change_for_good(self, world: World, slot: int, key: Any, value: Any) -> None:
        """A new value that was worked out from the present one. The difference is what stays."""
        layered = any((e.slot, e.key) == _cell(slot, key) for e in self._all(world))
        if layered and (shift := self._shift_to(world, slot, key, value)):
            self.shift_for_good(world, slot, key, *shift)
        else:
            self.set_for_good(world, slot, key, value)

    def shift_for_good(self, world: World, slot: int, key: Any, gives: Any, takes: Any) -> None:
        """`+=` or `-=`, which shows at once and is still there when the layers have gone."""
        type, shift = self._type(slot), Shift(gives, takes)
        base, layers = self._layers(world, slot, key)
        if not layers:
            self.store.writers[slot](world, key, _shifted(world, type, base, shift))
            return
        for at in reversed(range(len(layers))):
            layers[at], shift = _let_through(world, type, layers[at], shift)
        base = _shifted(world, type, base, shift)
        if type.name == "number" and base is not None:
            base = self._bounded_base(slot, base, layers)
        self._restack(world, slot, key, base, layers)

    def set_for_turns(self, world: World, slot: int, key: Any, value: Any, turns: Number) -> None:
        self._begin(world, *_cell(slot, key), None, self.store.fitted(slot, value), turns)

    def change_for_turns(
        self, world: World, slot: int, key: Any, value: Any, turns: Number
    ) -> None:
        self._begin(world, slot, key, self._shift_to(world, slot, key, value), value, turns)

    def shift_for_turns(
        self, world: World, slot: int, key: Any, gives: Any, takes: Any, turns: Number
    ) -> None:
        self._begin(world, slot, key, Shift(gives, takes), None, turns)

    def end_due(self, world: World, moment: int) -> None:
        now = world[TURN], moment
        self._end(world, lambda effect: (effect.turn, effect.moment) <= now)

    def end_all(self, world: World) -> None:
        self._end(world, lambda effect: True)

    def expire(self, world: World, slots: frozenset[int], key: Any) -> None:
        self._end(world, lambda effect: effect.key == key and effect.slot in slots)

    def lasting(self, world: World, slots: frozenset[int], key: Any) -> int:
        spend(world, len(world[EFFECTS]))
        return sum(effect.key == key and effect.slot in slots for effect in world[EFFECTS])

    def _begin(
        self, world: World, slot: int, key: Any, shift: Shift | None, value: Any, turns: Number
    ) -> None:
        if turns <= 0:
            return
        if len(world[EFFECTS]) >= limits.EFFECTS:
            raise Failure(f"more than {limits.EFFECTS:,} changes are lasting, which is the limit")
        turn, moment = self._now(world)
        layer = Effect(slot, key, shift, None, value, turn + max(1, whole(turns)), moment)
        seen = self.store.read(world, slot, key)
        under = [e for e in self._all(world) if e.slot == slot and e.key == key]
        is_sound = not under or self.store.fitted(slot, under[-1].new) == seen
        if is_sound and all(lower.new == upper.old for lower, upper in pairwise(under)):
            # Those beneath stay as they are, which keeps a tall stack from being copied each time.
            (top,) = _stacked(world, self._type(slot), under[-1].new if under else seen, [layer])
            self.store.writers[slot](world, key, top.new)
            self.store.set(world, EFFECTS, (*world[EFFECTS], top))
        else:
            base, layers = self._layers(world, slot, key)
            self._restack(world, slot, key, base, [*layers, layer])

    def _now(self, world: World) -> tuple[int, int]:
        """What is made before the first turn counts as made when that starts."""
        turn, stage = world[TURN], world[STAGE]
        starts_a_turn = stage == GAME_BEGUN and not self.store.content.start_phase
        if turn == 0 or stage == TURN_BEGUN or starts_a_turn:
            return max(1, turn), START_OF_TURN
        return turn, END_OF_TURN if stage == TURN_OVER else world[PHASE].index

    def _end(self, world: World, is_over: Callable[[Effect], bool]) -> None:
        """The list is gone through and written once, however many variables it touches."""
        effects = self._all(world)
        ending: dict[tuple[int, Any], list[Effect]] = {
            (e.slot, e.key): [] for e in reversed(effects) if is_over(e)
        }
        if not ending:
            return
        for effect in effects:
            if (cell := (effect.slot, effect.key)) in ending:
                ending[cell].append(effect)
        shown, staying = {}, {}
        for cell, own in ending.items():
            base, layers = self._on_base(world, *cell, own)
            left = _stacked(world, self._type(cell[0]), base, [e for e in layers if not is_over(e)])
            shown[cell], staying[cell] = left[-1].new if left else base, iter(left)
        kept = (e for e in effects if not is_over(e))
        fresh = (next(staying[e.slot, e.key]) if (e.slot, e.key) in staying else e for e in kept)
        self.store.set(world, EFFECTS, tuple(fresh))
        for (slot, key), value in shown.items():
            self.store.writers[slot](world, key, value)

    def _layers(self, world: World, slot: int, key: Any) -> tuple[Any, list[Effect]]:
        own = [e for e in self._all(world) if e.slot == slot and e.key == key]
        return self._on_base(world, slot, key, own)

    def _on_base(
        self, world: World, slot: int, key: Any, layers: list[Effect]
    ) -> tuple[Any, list[Effect]]:
        """A variable's base value, and its layers from the lowest up.

        Set-up mode, and a save from before there were layers, can hold a value that is not what
        its layers come to. The difference is taken as a change for good.
        """
        seen, type = self.store.read(world, slot, key), self._type(slot)
        if not layers:
            return seen, []
        base = layers[0].old
        layers = _stacked(world, type, base, layers)
        if self.store.fitted(slot, layers[-1].new) == seen:
            return base, layers
        shift = shift_between(world, type, layers[-1].new, seen)
        if shift and all(layer.shift for layer in layers):
            return _shifted(world, type, base, shift), layers
        return seen, [layer._replace(shift=None, new=seen) for layer in layers]

    def _restack(
        self, world: World, slot: int, key: Any, base: Any, layers: Sequence[Effect]
    ) -> None:
        """Show what some layers come to. Each keeps its place in the list; a new one goes last."""
        stacked = _stacked(world, self._type(slot), base, layers)
        self.store.writers[slot](world, key, stacked[-1].new if stacked else base)
        fresh = iter(stacked)
        effects = [next(fresh) if (e.slot, e.key) == (slot, key) else e for e in world[EFFECTS]]
        self.store.set(world, EFFECTS, (*effects, *fresh))

    def _bounded_base(self, slot: int, base: Number, layers: Sequence[Effect]) -> Number:
        """It may pass a bound only as far as the layers bring it back."""
        variable = self.store.layout.variable(slot)
        offset = sum(layer.shift.gives for layer in layers if layer.shift)
        low, high = bounds_of(variable)
        base = round_down(base) if variable.declared and variable.declared.whole else base
        return fit(max(min(low, low - offset), min(max(high, high - offset), base)))

    def _shift_to(self, world: World, slot: int, key: Any, value: Any) -> Shift | None:
        return shift_between(world, self._type(slot), self.store.read(world, slot, key), value)

    def _keep(self, world: World, stays: Callable[[Effect], bool]) -> None:
        kept = tuple(filter(stays, self._all(world)))
        if len(kept) < len(world[EFFECTS]):
            self.store.set(world, EFFECTS, kept)

    def _all(self, world: World) -> Sequence[Effect]:
        effects: Sequence[Effect] = world[EFFECTS]
        spend(world, len(effects) >> 3)
        return effects

    def _type(self, slot: int) -> Type:
        return self.store.layout.variable(slot).type


def _cell(slot: int, key: Any) -> tuple[int, Any]:
    return slot, tuple(sorted(key)) if slot == HEXSIDES else key


def _stacked(world: World, type: Type, base: Any, layers: Sequence[Effect]) -> list[Effect]:
    found, value = [], base
    for layer in layers:
        new = _shifted(world, type, value, layer.shift) if layer.shift else layer.new
        found.append(layer._replace(old=value, new=new))
        value = new
    return found


def _let_through(world: World, type: Type, layer: Effect, shift: Shift) -> tuple[Effect, Shift]:
    """A layer altered so that it does not hide a change for good, and what reaches those beneath.

    An item that is taken from a list comes out of the layer that lent it, and out of no other.
    """
    own = layer.shift
    if own is None:
        return layer._replace(new=_shifted(world, type, layer.new, shift)), shift
    if type.name == "area":
        own = Shift(own.gives & ~shift.takes, own.takes & ~shift.gives)
    elif type.name == "list" and layer.old is not None:
        owed = without(world, own.takes, layer.old)
        forgiven = without(world, owed, without(world, owed, shift.gives))
        rest = Shift(shift.gives, without(world, shift.takes, own.gives))
        own = Shift(without(world, own.gives, shift.takes), without(world, own.takes, forgiven))
        shift = rest
    return layer._replace(shift=own), shift
