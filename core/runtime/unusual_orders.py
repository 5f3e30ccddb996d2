"""Trying orders that are not usually listed, where none of the usual ones is legal."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from typing import Any

from melthoen.core.runtime import limits
from melthoen.core.runtime.choices import Arguments, members
from melthoen.core.runtime.limits import Failure
from melthoen.core.runtime.operations import spend, tick
from melthoen.core.runtime.operations import whole as whole_number
from melthoen.core.runtime.slots import STEPS, World
from melthoen.core.types import Number


class Effort:
    """Feeds candidates to the loops of an action's head, and sees in `out` whether any was legal.

    The extra tries have their own allowance, so they never use up the steps of a listing.
    """

    __slots__ = ("each", "gave_up", "steps", "tries", "world")

    def __init__(self, world: World, tries: int = 1_000, steps: int = 1_000_000) -> None:
        self.world, self.tries, self.steps = world, tries, steps
        self.each = 250
        """The most tries for one choice, given those before it."""
        self.gave_up = False

    def beyond(
        self, out: list[Arguments], cost: int, usual: Sequence[Any], others: Iterable[Any]
    ) -> Iterator[Any]:
        """The usual candidates and, if none is legal, the others as far as the first that is."""
        before = len(out)
        yield from tick(self.world, usual, cost)
        if len(out) == before:
            yield from self._try(out, cost, others)

    def unlisted(self, out: list[Arguments], cost: int, values: Sequence[Any]) -> Iterator[Any]:
        """Of values that start with the default."""
        return self.beyond(out, cost, values[:1], values[1:])

    def groups(
        self,
        out: list[Arguments],
        cost: int,
        pool: Arguments,
        whole: Callable[[Arguments], Sequence[Any]],
        offered: Callable[[Arguments], Sequence[Arguments]] | None,
    ) -> Iterator[Arguments]:
        """The usual groups, or else a legal one and those that differ from it in one member."""
        before = len(out)
        usual = _within(pool, offered(pool)) if offered and pool else usual_groups(pool, whole)
        yield from tick(self.world, usual, cost)
        if len(out) > before or not pool:
            return
        others = (group for group in _subsets(pool) if group not in usual)
        if found := (yield from self._try(out, cost, others)):
            absent = [item for item in dict.fromkeys(pool) if item not in found]
            for item in absent[: self.each]:
                yield from self._try(out, cost, [members(pool, (*found[:-1], item))])

    def _try(
        self, out: list[Arguments], cost: int, candidates: Iterable[Any]
    ) -> Generator[Any, None, Any]:
        """Stops at the first that is legal, and gives it."""
        world, before, found = self.world, len(out), None
        left = world[STEPS]
        for count, candidate in enumerate(candidates):
            if count >= self.each or self.tries <= 0 or self.steps <= 0:
                self.gave_up = True
                break
            self.tries -= 1
            world[STEPS] = limits.STEPS
            yield candidate
            self.steps -= cost + limits.STEPS - world[STEPS]
            if len(out) > before:
                found = candidate
                break
        world[STEPS] = left
        return found


def usual_groups(pool: Arguments, whole: Callable[[Arguments], Sequence[Any]]) -> Arguments:
    """The default group, and each member alone."""
    if not pool:
        return ()
    found = [members(pool, whole(pool)), *((item,) for item in pool)]
    return tuple(dict.fromkeys(filter(None, found)))


def _within(pool: Arguments, groups: Iterable[Sequence[Any]]) -> Arguments:
    """Each group less those who cannot be in it, if any are left."""
    return tuple(dict.fromkeys(filter(None, (members(pool, group) for group in groups))))


def groups_of(
    world: World, items: Arguments, least: Number, most: Number | None = None
) -> Arguments:
    """Every selection of so many, the smaller first. Equal items give no repeats."""
    found: list[Arguments] = []
    most = least if most is None else most
    for size in range(max(1, -whole_number(-least)), min(len(items), whole_number(most)) + 1):
        for group in _of_size(items, size):
            spend(world, 10 + size)
            found.append(group)
            if len(found) > limits.LIST:
                message = f"this makes more than {limits.LIST:,} groups, which is the limit"
                raise Failure(message, "make them smaller, or of fewer items")
    return tuple(found)


def _of_size(pool: Arguments, size: int) -> Iterator[Arguments]:
    ranks = {item: rank for rank, item in enumerate(dict.fromkeys(pool))}
    places = sorted(range(len(pool)), key=lambda at: ranks[pool[at]])
    for picked in _picks([ranks[pool[at]] for at in places], size):
        yield tuple([pool[at] for at in sorted([places[pick] for pick in picked])])


def _subsets(pool: Arguments) -> Iterator[Arguments]:
    """Those of two or more. The sizes take turns, since a rule so often asks for a certain one."""
    turns = deque(_of_size(pool, size) for size in range(2, len(pool) + 1))
    while turns:
        groups = turns.popleft()
        if group := next(groups, None):
            turns.append(groups)
            yield group


def _picks(ranks: list[int], size: int) -> Iterator[list[int]]:
    """Like `combinations` of places in a sorted list, but equal items give no repeats."""
    picked, spare = list(range(size)), len(ranks) - size
    while True:
        yield picked
        rising = (at for at in reversed(range(size)) if ranks[picked[at]] < ranks[spare + at])
        if (at := next(rising, None)) is None:
            return
        start = ranks.index(ranks[picked[at]] + 1)
        picked = [*picked[:at], *range(start, start + size - at)]
