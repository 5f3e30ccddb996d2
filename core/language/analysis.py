"""What the routines come to between them: circles, costs in steps, and all that each can read."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from operator import itemgetter

from melthoen.core.language import emit
from melthoen.core.language.context import Context, circle_fault
from melthoen.core.language.symbols import ANYONE, IDENTITY, Origin, Routine
from melthoen.core.packs.content import Record
from melthoen.core.runtime import slots
from melthoen.core.runtime.inlined import inlined
from melthoen.core.runtime.memo import Reads
from melthoen.core.runtime.slots import TYPE, World
from melthoen.core.runtime.step_costs import Key, Tuning
from melthoen.grammar.positions import Span

_HEAVY = 500
_DEEPEST = 80
Read = tuple[int | str, Origin]


class Analysis:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.reads: dict[Routine, set[Read]] = {}
        self.weights: dict[Routine, int] = {}
        self.loops: set[Routine] = set()
        """Those with a loop in them or in what they call."""
        self.recursive: set[Routine] = set()
        """At least one of every circle of procedures and events."""
        self.heavy: dict[Routine, int] = {}
        """Those that pay their own way, each with its cost."""
        self._depths: dict[Routine, int] = {}

    def study(self, routines: Iterable[Routine]) -> None:
        """Visit each routine after all that it calls."""
        fresh = [routine for routine in routines if routine not in self.reads]
        for root in fresh:
            path = {root: iter(root.calls)}
            while path and root not in self.reads:
                routine = next(reversed(path))
                callee, _ = next(path[routine], (None, ()))
                if callee is None:
                    self._sum_up(routine)
                    del path[routine]
                elif callee in path:
                    self._circle(list(path)[list(path).index(callee) :])
                elif callee not in self.reads:
                    path[callee] = iter(callee.calls)
        for routine in fresh:
            for cost, weight, callees in routine.loops:
                cost.value = weight + sum(self.weights[callee] for callee in callees)

    def stand_in(self, routine: Routine, other: Routine) -> None:
        """Take another routine's reads for this one's."""
        self.study([other])
        self.reads[routine], self.weights[routine] = self.reads[other], self.weights[other]

    def adopt(self, routines: Iterable[Routine], other: "Analysis") -> None:
        """Take another analysis's word for some routines."""
        for routine in routines:
            self.reads[routine] = other.reads[routine]
            self.weights[routine] = other.weights[routine]

    def _circle(self, circle: list[Routine]) -> None:
        if circle[0].acts:
            self.recursive.add(circle[-1])
            return
        context, names = self.context, {routine.name for routine in circle}
        mentions = [
            use.span
            for use in context.uses
            if use.kind == "value" and use.name in names and not self._is_shipped(use.span)
        ]
        with context.reporting(circle[0].span):
            raise circle_fault(circle, mentions[-1] if mentions else circle[0].span)

    def _is_shipped(self, span: Span) -> bool:
        packs = (pack for pack in self.context.content.packs if pack.shipped)
        return any(excerpt.source == span.source for pack in packs for excerpt in pack.rules)

    def _sum_up(self, routine: Routine) -> None:
        reads = {*routine.reads, *((IDENTITY, e.origin) for e in routine.loose.values())}
        weight, depth = routine.weight, 0
        for callee, origins in routine.calls:
            weight += self.weights.get(callee, 1)
            depth = max(depth, self._depths.get(callee, 0))
            if callee in self.loops:
                self.loops.add(routine)
            if not routine.acts:
                for what, origin in self.reads.get(callee, ()):
                    reads.add((what, None if origin is None else origins[origin]))
        if routine.loops:
            self.loops.add(routine)
        if depth == _DEEPEST:
            message = f"values and procedures rest on each other over {_DEEPEST} deep here"
            self.context.log.error(routine.span, f"{message}, which is the limit")
        if weight > _HEAVY or routine in self.recursive:
            self.heavy[routine], weight = weight, 1
        self.reads[routine], self.weights[routine], self._depths[routine] = reads, weight, depth + 1

    def bill_entries(self) -> None:
        """Make each heavy routine pay when it is entered."""
        costs = {routine.identifier: cost for routine, cost in self.heavy.items()}
        for definition in self.context.definitions:
            if cost := costs.get(definition.name):  # type: ignore[attr-defined]
                template = "S[STEPS] -= cost\nif S[STEPS] < 0: spend(S, 0)"
                definition.body[:0] = emit.statements(template, cost=cost)  # type: ignore[attr-defined]

    def masks(self, *routines: Routine) -> Reads:
        reads = {read for routine in routines for read in self.reads[routine]}
        piece_slots = self.context.layout.piece_slots
        shared = own = others = 0
        for what, origin in reads:
            if what == slots.PIECES_AT:
                what, origin = slots.HEX, None
            if what in piece_slots and isinstance(what, int):
                own |= 1 << what
                others |= (origin is None) << what
            elif isinstance(what, int):
                shared |= 1 << what
        return Reads(shared, own, others, (ANYONE, None) in reads)

    def tuning(self) -> Tuning:
        values = self.context.named["value"]
        room, room_key = self.reads[values["has_room"]], None
        if all(origin == 1 for what, origin in room if what == slots.PIECES_AT):
            room_key = self.key(room, by_value=False)
        return replace(self.cost_tuning(self.reads[values["step_cost"]]), room_key=room_key)

    def cost_tuning(self, steps: set[Read]) -> Tuning:
        """For `step_cost`, or a part of it, that reads these things."""
        land = [(what, origin) for what, origin in steps if what in self.context.layout.hex_slots]
        cost_key = cost_sort = None
        if all(what != slots.PIECES_AT for what, _ in steps):
            records = self._fields(self.context.named["value"]["step_cost"])
            cost_key = self.key(steps, by_value=True)
            cost_sort = self.key(steps, records, by_value=True)
        land_slots = tuple(sorted({what for what, _ in land if isinstance(what, int)}))
        costs_are_local = all(origin in (1, 2) for _, origin in land)
        return Tuning(cost_key, land_slots, costs_are_local, None, cost_sort)

    def _fields(self, root: Routine) -> dict[int, list[str]]:
        """By slot, the fields that a value reads of each record that it uses in no other way."""
        found: dict[int, set[str]] = {}
        for routine in with_callees([root]):
            for _, slot, name in routine.records.values():
                found.setdefault(slot, set()).add(name)
        return {slot: sorted(names) for slot, names in found.items() if IDENTITY not in names}

    def key(
        self, reads: set[Read], records: dict[int, list[str]] | None = None, *, by_value: bool
    ) -> Key | None:
        """What tells pieces apart for a value that is about one, if a few things are enough."""
        layout = self.context.layout
        whole = {(IDENTITY, 0), (slots.HEX, 0), (ANYONE, None), (slots.PIECES_OF, None)}
        if reads & whole:
            return None
        own = [what for what, origin in reads if origin == 0]
        columns = sorted(what for what in own if isinstance(what, int))
        fields = sorted(what for what in own if isinstance(what, str))
        shared = {what for what, _ in reads if isinstance(what, int)} - layout.piece_slots
        shared = shared - layout.hex_slots - {slots.PIECES_AT} if by_value else set()
        sided = {variable.slot for variable in layout.of("side")}
        kinds = [(slot, _Sorts(names)) for slot, names in (records or {}).items()]
        plain, listed = sorted(shared - sided - set(records or ())), sorted(shared & sided)
        sorts = _Sorts(fields)
        if not (columns or listed or kinds):
            return _short_key(sorts, plain)
        if len(columns) == 1 and not (listed or kinds):
            return _with_column(_short_key(sorts, plain), columns[0])
        return lambda world, unit: (
            sorts[world[slots.TYPE][unit]],
            *[world[slot][unit] for slot in columns],
            *[world[slot] for slot in plain],
            *[tuple(world[slot]) for slot in listed],
            *[its[world[slot]] for slot, its in kinds],
        )


def with_callees(routines: Iterable[Routine]) -> set[Routine]:
    """Some routines, and all that they can lead to."""
    waiting = list(routines)
    found = set(waiting)
    for routine in waiting:
        waiting += (new := {callee for callee, _ in routine.calls} - found)
        found |= new
    return found


def _short_key(sorts: "_Sorts", plain: list[int]) -> Key:
    @inlined
    def sort(world: World, unit: int) -> Hashable:
        return sorts[world[TYPE][unit]]

    @inlined
    def sort_and_values(world: World, unit: int) -> Hashable:
        return sorts[world[TYPE][unit]], values(world)

    if not plain:
        return sort
    values = itemgetter(*plain)
    return sort_and_values


def _with_column(short: Key, slot: int) -> Key:
    @inlined
    def key(world: World, unit: int) -> Hashable:
        return short(world, unit), world[slot][unit]

    return key


class _Sorts(dict[Record, int]):
    """A number for each record, the same for those that agree in some fields."""

    def __init__(self, fields: list[str]) -> None:
        self.fields = fields
        self.numbers: dict[Hashable, int] = {}

    def __missing__(self, type: Record) -> int:
        values = [type.family if name == "*family" else type[name] for name in self.fields]
        sort = tuple(tuple(v.items()) if isinstance(v, dict) else v for v in values)
        self[type] = self.numbers.setdefault(sort, len(self.numbers))
        return self[type]
