"""Dice: the real ones, which live in the world, and those that walk every branch for odds."""

import hashlib
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

from melthoen.core.diagnostics.errors import MelthoenError
from melthoen.core.packs.content import Record
from melthoen.core.runtime.limits import Failure
from melthoen.core.runtime.operations import say, spend
from melthoen.core.runtime.slots import DICE, FACES, JOURNAL, RANDOM, World

_MASK = (1 << 64) - 1


def seed_of(*parts: object) -> int:
    """A generator's starting state. Different parts give unrelated streams."""
    digest = hashlib.blake2b("/".join(map(str, parts)).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "big")


def next_random(state: int) -> tuple[int, int]:
    """SplitMix64: the next state and 64 random bits, the same on every Python and platform."""
    state = bits = (state + 0x9E3779B97F4A7C15) & _MASK
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _MASK
    return state, bits ^ bits >> 31


class Die:
    """A record of the `dice` section, and the rule line that rolls it."""

    def __init__(self, record: Record, rolled_by: Any) -> None:
        self.record, self.rolled_by = record, rolled_by
        self.sides: int = record["sides"]
        self.count: int = record["count"]
        self.digits: bool = record["digits"]
        self.low = 1 if self.digits else self.count
        self.high = self.sides**self.count if self.digits else self.sides * self.count

    def read(self, faces: Sequence[int]) -> int:
        if not self.digits:
            return sum(faces)
        number = 0
        for face in faces:
            number = number * self.sides + face % self.sides
        return number or self.high

    def ways(self, low: int, high: int) -> int:
        """In how many ways it can roll within a range."""
        if self.digits or self.count == 1:
            return high - low + 1
        return self._ways_below[high + 1] - self._ways_below[low]

    @cached_property
    def _ways_below(self) -> list[int]:
        below = [0, 1]
        for _ in range(self.count):
            padded = [0] * self.sides + below + [below[-1]] * self.sides
            ways = [high - low for low, high in zip(padded, padded[self.sides :], strict=False)]
            below = [0, *accumulate(ways)][: len(below) + self.sides]
        return below


class RealDice:
    """Gives any forced faces, and then follows the seed."""

    def roll(self, world: World, die: Die) -> int:
        faces = [self._face(world, die.sides) for _ in range(die.count)]
        result = die.read(faces)
        spend(world, 20 * die.count)
        say(world, die, (result, *faces))
        return result

    def index(self, world: World, count: int) -> int:
        return self._face(world, count) - 1

    def _face(self, world: World, sides: int) -> int:
        if forced := world[FACES]:
            if not 0 <= forced[0] <= sides:
                message = f"the die face {forced[0]} was given for 1 to {sides}"
                raise MelthoenError(f"{message}; a roll of several dice takes one face for each")
            world[JOURNAL].append((FACES, None, forced))
            world[FACES] = forced[1:]
            return int(forced[0] or sides)
        world[JOURNAL].append((RANDOM, None, world[RANDOM]))
        world[RANDOM], bits = next_random(world[RANDOM])
        return (bits * sides >> 64) + 1


REAL_DICE = RealDice()


class ChosenDice:
    """Dice for trying an order. Told in how many ways one can fall, a function picks the way."""

    def __init__(self, choose: Callable[[int], int]) -> None:
        self._choose = choose

    def index(self, world: World, count: int) -> int:
        return self._choose(count)

    def roll(self, world: World, die: Die) -> int:
        way = self._choose(die.ways(die.low, die.high))
        if die.digits or die.count == 1:
            return die.low + way
        results = range(die.low, die.high + 1)
        return die.low + bisect_right(results, way, key=lambda top: die.ways(die.low, top))


def pick(world: World, items: Sequence[Any]) -> Any:
    """One of a list at random. A list of one takes no die."""
    if not items:
        return None
    return items[world[DICE].index(world, len(items)) if len(items) > 1 else 0]


class Branches:
    """Runs of one action that between them take every branch once, depth first."""

    def __init__(self) -> None:
        self._path: list[list[int]] = []
        self._at = 0
        self.ways = self.out_of = 1
        """The chance of the run so far."""

    @property
    def forks(self) -> int:
        """How many the run so far has come to."""
        return self._at

    def next_run(self) -> bool:
        """Prepare the next run, or say that there is none."""
        path = self._path
        while path and path[-1][0] + 1 == path[-1][1]:
            path.pop()
        if path:
            path[-1][0] += 1
        self._at, self.ways, self.out_of = 0, 1, 1
        return bool(path)

    def fork(self, count: int) -> int:
        if self._at == len(self._path):
            self._path.append([0, count])
        self._at += 1
        return self._path[self._at - 1][0]

    def roll(self, world: World, die: Die) -> "OpenRoll":
        if die.high > 10**18:
            raise Failure("this die can roll a number of more than 18 digits, which is the limit")
        result = OpenRoll(self, die, [die.low, die.high], 0)
        say(world, die, (result,))
        return result

    def index(self, world: World, count: int) -> int:
        self.out_of *= count
        return self.fork(count)


class OpenRoll:
    """A roll plus an offset, known only to lie in a range. Each comparison splits the range."""

    __slots__ = ("bounds", "branches", "die", "offset")

    def __init__(self, branches: Branches, die: Die, bounds: list[int], offset: Any) -> None:
        self.branches, self.die, self.bounds, self.offset = branches, die, bounds, offset

    def _narrow(self, low: int, high: int) -> None:
        self.branches.ways *= self.die.ways(low, high)
        self.branches.out_of *= self.die.ways(*self.bounds)
        self.bounds[:] = low, high

    def settle(self) -> Any:
        low, high = self.bounds
        if low < high:
            low += self.branches.fork(high - low + 1)
            self._narrow(low, low)
        return low + self.offset

    def __le__(self, other: Any) -> bool:
        limit = settled(other) - self.offset
        low, high = self.bounds
        if not low <= limit < high:
            return bool(high <= limit)
        below = self.branches.fork(2) == 0
        limit = int(limit // 1)
        self._narrow(*((low, limit) if below else (limit + 1, high)))
        return below

    def __lt__(self, other: Any) -> bool:
        limit = settled(other) - self.offset
        if isinstance(limit, float):
            return limit > 0
        return bool(self <= -(-limit // 1) - 1 + self.offset)

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __gt__(self, other: Any) -> bool:
        return not self <= other

    def __add__(self, other: Any) -> Any:
        other = settled(other)
        if isinstance(other, float):
            return other
        return OpenRoll(self.branches, self.die, self.bounds, self.offset + other)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        return self + -settled(other)

    def __rsub__(self, other: Any) -> Any:
        return other - self.settle()

    def __str__(self) -> str:
        low, high = (bound + self.offset for bound in self.bounds)
        return f"{low}" if low == high else f"{low} to {high}"


def lands_on(roll: Any, number: Any) -> bool:
    return bool(roll <= number and roll >= number)


def settled(number: Any) -> Any:
    return number.settle() if type(number) is OpenRoll else number
