"""Every way that an order can go, with equal states merged as it runs.

Thirty rounds of blows can fall in 2^60 ways, but they pass through only a few hundred states. So a
function that rolls is run a statement at a time, on all its states at once. A state is the world
and the function's names that are still to be read, and what a statement does to one is remembered.
To the code that calls it, such a function is one die, with a face for each way that it can end.

`language/chance_plans.py` cuts the compiled functions into the plans that are followed here.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from melthoen.core.runtime import limits
from melthoen.core.runtime.chance import Branches
from melthoen.core.runtime.reactions import Handlers, Reactions
from melthoen.core.runtime.slots import DEPTH, DICE, JOURNAL, LOG, STEPS, World
from melthoen.core.runtime.snapshots import Cells, Snapshot, Snapshots, packed, unpacked
from melthoen.core.runtime.store import Store

WORK = 12_000_000
"""Following a remembered step from one state to another counts 1."""
_A_RUN, _STEPS_FOR_ONE = 30, 25

Values = tuple[Any, ...]
Picker = Callable[[Values], Values]
Trail = Any
"""The forks of one way, in order: each a number, in tuples that may be nested to any depth."""


class Onward(tuple[Any, ...]):
    """What a step gives if it does not leave its function: the names that it has set."""

    __slots__ = ()


@dataclass(frozen=True, eq=False)
class Step:
    """Statements that are run as they were compiled, once for each way that their dice can fall."""

    run: Callable[..., Any]
    takes: Picker
    gives: tuple[int, ...]
    """The places of the names that it sets."""
    after: Picker
    """From the old values, the new ones and None, to the values that are still wanted."""


@dataclass(frozen=True)
class Call:
    plan: "Plan"
    takes: Picker
    after: Picker


@dataclass(frozen=True)
class React:
    """The rules that run `on change of` what the function has written."""


@dataclass(frozen=True)
class Branch:
    test: int
    arms: tuple[list["Part"], list["Part"]]
    after: Picker


@dataclass(frozen=True)
class Loop:
    items: int
    body: list["Part"]
    each: Picker
    """From the values, the item and None, to those with which a pass starts."""
    after: Picker


Part = Step | Call | React | Branch | Loop


@dataclass(eq=False)
class Plan:
    """One function. Its names have fixed places in a tuple, with None for those not wanted."""

    is_recursive: bool
    start: Picker = tuple
    """From the arguments and None, to its values."""
    parts: list[Part] = field(default_factory=list)

    def __call__(self, world: World, *arguments: Any) -> Any:
        merger: Merger = world[DICE].merger
        return merger.throw(partial(merger.ends_of, self, tuple(map(packed, arguments))))


class TooManyWays(Exception):
    """`is_certain` if there are more ways than the most that may be counted one by one."""

    def __init__(self, *, is_certain: bool) -> None:
        self.is_certain = is_certain


class _OrderMatters(Exception):
    """Two variables are due their `on change` at once, so it matters which was written first."""


class Tally(dict[Any, list[Any]]):
    """For each state, in how many ways of `out_of` it comes about, and the trail of one of them."""

    __slots__ = ("listed", "out_of")

    def __init__(self, out_of: int = 1) -> None:
        self.out_of = out_of
        self.listed: list[tuple[Any, list[Any]]] = []

    def scale_for(self, out_of: int) -> int:
        """What to multiply by, to add ways that are out of another number."""
        if (more := out_of // math.gcd(out_of, self.out_of)) > 1:
            self.out_of *= more
            for entry in self.values():
                entry[0] *= more
        return self.out_of // out_of

    def add(self, state: Hashable, ways: int, trail: Trail) -> None:
        if entry := self.get(state):
            entry[0] += ways
        else:
            self[state] = [ways, trail]

    def finish(self) -> "Tally":
        common = math.gcd(self.out_of, *(ways for ways, _ in self.values()))
        self.out_of //= common
        for entry in self.values():
            entry[0] //= common
        self.listed = list(self.items())
        return self


class Forks(Branches):
    """Branches that note their trail, and can also fork on how a function ends."""

    def __init__(self, merger: "Merger") -> None:
        super().__init__()
        self.merger = merger
        self.trail: list[Trail] = []

    def fork(self, count: int) -> int:
        self.trail.append(way := super().fork(count))
        return way

    def throw(self, ends: Tally) -> Any:
        end, (ways, trail) = ends.listed[super().fork(len(ends))]
        self.ways, self.out_of = self.ways * ways, self.out_of * ends.out_of
        self.trail.append(trail)
        return end

    def next_run(self) -> bool:
        self.trail = []
        return super().next_run()


class Retraced(Branches):
    """Dice that take the rules, as they were compiled, along one trail."""

    def __init__(self, trail: Trail) -> None:
        super().__init__()
        self._left = [trail]

    def fork(self, count: int) -> int:
        while type(way := self._left.pop()) is not int:
            self._left += reversed(way)
        return way


class MergedReactions(Reactions):
    """Handlers that answer each other blow for blow are merged too."""

    def react(self, world: World, since: int) -> None:
        merger: Merger = world[DICE].merger
        if written := merger.snapshots.watched_since(since):
            merger.throw(partial(merger.reactions_to, written))

    def run(self, world: World, since: int) -> None:
        super().react(world, since)


class Merger:
    """The work for one order. A state is a snapshot, the watched cells written, and the values."""

    def __init__(
        self, store: Store, world: World, handlers: Mapping[int, Handlers], most: int
    ) -> None:
        self.world, self._store, self._most = world, store, most
        self._reactions = MergedReactions(store, handlers)
        self.snapshots = Snapshots(store, world, self._reactions)
        self._known: dict[Hashable, Tally] = {}
        self._keeps_order = False
        self._work = 0

    def ways_of(self, run: Callable[[], None]) -> Iterator[tuple[int, int, Trail]]:
        """The chance and the trail of each way. `run` gives the order and takes it back."""

        def end() -> Hashable:
            self.snapshots.start_again()
            return object()

        try:
            ends = self._runs(run, end)
        except _OrderMatters:
            self._known, self._keeps_order = {}, True
            self.snapshots.start_again()
            ends = self._runs(run, end)
        return ((ways, ends.out_of, trail) for ways, trail in ends.values())

    def throw(self, ends_from: Callable[[Snapshot], Tally]) -> Any:
        """From code that is running: go on by one of the ways that something ends."""
        world, snapshots = self.world, self.snapshots
        here, _ = snapshots.take()
        forks, steps, log = world[DICE], world[STEPS], world[LOG]
        with snapshots.resting_at(here):
            ends = ends_from(here)
        world[DICE], world[STEPS], world[LOG] = forks, steps, log
        end, written, result = forks.throw(ends)
        snapshots.move(here, end, written)
        return unpacked(result)

    def ends_of(self, plan: Plan, arguments: Values, snapshot: Snapshot) -> Tally:
        """By snapshot, watched cells and result."""
        values = plan.start((*arguments, None))
        if (ends := self._known.get((plan, snapshot, values))) is None:
            states, ends = Tally(), Tally()
            states.add((snapshot, (), values), 1, ())
            left = self._follow(plan.parts, states, ends)
            self._pour(left, ends, lambda _: None)
            self._known[plan, snapshot, values] = ends.finish()
        return ends

    def reactions_to(self, written: Cells, snapshot: Snapshot) -> Tally:
        if not self._keeps_order:
            if sum(cell in snapshot.untold for cell in written) > 1:
                raise _OrderMatters
            written = tuple(sorted(written))

        def run() -> None:
            since = len(self.world[JOURNAL])
            self.snapshots.touch(written)
            self._reactions.run(self.world, since)

        return self._explored((snapshot, written), snapshot, run)

    def _follow(self, parts: Iterable[Part], states: Tally, ends: Tally) -> Tally:
        """The states after some parts. Those that leave the function go to `ends`."""
        for part in parts:
            if not states:
                break
            if isinstance(part, Branch | Loop):
                states = self._apart(part, states, ends)
            else:
                states = self._through(part, states, ends)
            if len(states) + len(ends) > 4 * self._most:
                raise TooManyWays(is_certain=True)
        return states

    def _apart(self, part: Branch | Loop, states: Tally, ends: Tally) -> Tally:
        """The states that take one arm, or go through one list, stay together."""
        at, joined = part.test if isinstance(part, Branch) else part.items, Tally()
        groups: dict[Any, Tally] = {}
        for state, entry in states.items():
            if (key := state[2][at]) not in groups:
                groups[key] = Tally(states.out_of)
            groups[key][state] = entry
        for key, group in groups.items():
            if isinstance(part, Branch):
                group = self._follow(part.arms[not key], group, ends)
            else:
                for item in map(packed, unpacked(key)):
                    if not group:
                        break
                    group = self._pour(group, Tally(), partial(_with, part.each, item))
                    group = self._follow(part.body, group, ends)
            self._pour(group, joined, partial(_with, part.after, None))
        return joined

    def _pour(self, states: Tally, into: Tally, change: Callable[[Values], Any]) -> Tally:
        self._spend(len(states))
        scale = into.scale_for(states.out_of)
        for (snapshot, written, values), (ways, trail) in states.items():
            into.add((snapshot, written, change(values)), ways * scale, trail)
        return into

    def _through(self, part: Step | Call | React, states: Tally, ends: Tally) -> Tally:
        found = [self._results(part, *state) for state in states]
        self._spend(sum(map(len, found)))
        common = math.lcm(*{results.out_of for results in found})
        onward, ending = Tally(states.out_of * common), 0
        for ((_, earlier, values), (before, way)), results in zip(
            states.items(), found, strict=True
        ):
            before *= common // results.out_of
            for (snapshot, written, result), (ways, trail) in results.listed:
                if earlier and written != earlier:
                    written = self._tidy((*earlier, *written)) if written else earlier
                if isinstance(part, React):
                    onward.add((snapshot, written, values), before * ways, (way, trail))
                elif isinstance(part, Call):
                    after = part.after((*values, result, None))
                    onward.add((snapshot, written, after), before * ways, (way, trail))
                elif type(result) is Onward:
                    after = part.after((*values, *result, None))
                    onward.add((snapshot, written, after), before * ways, (way, trail))
                else:
                    ending = ending or ends.scale_for(onward.out_of)
                    ends.add((snapshot, written, result[1]), before * ways * ending, (way, trail))
        return onward

    def _results(
        self, part: Step | Call | React, snapshot: Snapshot, written: Cells, values: Values
    ) -> Tally:
        if isinstance(part, React):
            return self.reactions_to(written, snapshot)
        given = part.takes(values)
        if isinstance(part, Step):
            known = self._known.get(key := (part, snapshot, given))
            return known or self._explored(key, snapshot, partial(self._step, part, given))
        self.world[DEPTH] += part.plan.is_recursive
        if self.world[DEPTH] > limits.DEPTH:
            raise TooManyWays(is_certain=False)
        results = self.ends_of(part.plan, given, snapshot)
        self.world[DEPTH] -= part.plan.is_recursive
        return results

    def _step(self, step: Step, given: Values) -> Any:
        """Gives `Onward` with the values that it set, or else `Step` and what it returned."""
        world, rolls = self.world, dict[int, list[int]]()
        result = step.run(world, *(unpacked(value, world[DICE], rolls) for value in given))
        if type(result) is not Onward:
            return Step, packed(result)
        owners: dict[int, int] = {}
        return Onward(packed(*pair, owners) for pair in zip(result, step.gives, strict=True))

    def _explored(self, key: Hashable, snapshot: Snapshot, run: Callable[[], Any]) -> Tally:
        """What comes of running something in a snapshot, by every way that its dice can fall."""
        if key not in self._known:
            results: list[Any] = []

            def end() -> Hashable:
                after, written = self.snapshots.take()
                self.snapshots.take_back()
                return after, self._tidy(written), results.pop()

            with self.snapshots.visiting(snapshot):
                self._known[key] = self._runs(lambda: results.append(run()), end)
        return self._known[key]

    def _runs(self, run: Callable[[], None], end: Callable[[], Hashable]) -> Tally:
        world, forks, ends = self.world, Forks(self), Tally()
        for _ in range(self._most):
            world[DICE], world[STEPS], world[LOG] = forks, limits.STEPS, []
            run()
            self._spend(_A_RUN + int(limits.STEPS - world[STEPS]) // _STEPS_FOR_ONE)
            ends.add(end(), forks.ways * ends.scale_for(forks.out_of), tuple(forks.trail))
            if not forks.next_run():
                return ends.finish()
        raise TooManyWays(is_certain=True)

    def _tidy(self, written: Cells) -> Cells:
        """States that differ only in the order of their writes are merged, while that is sound."""
        return tuple(dict.fromkeys(written) if self._keeps_order else sorted(set(written)))

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > WORK:
            raise TooManyWays(is_certain=False)


def _with(picker: Picker, value: Any, values: Values) -> Values:
    return picker((*values, value, None))
