"""Numbers, lists and budgets, as compiled rules use them. Every name here is theirs to call."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence, Sized
from fractions import Fraction
from itertools import islice
from typing import Any, TypeVar

from melthoen.core.packs.content import Axis, Bands, Record
from melthoen.core.runtime import limits
from melthoen.core.runtime.inlined import inlined
from melthoen.core.runtime.limits import Failure
from melthoen.core.runtime.slots import LOG, STEPS, World
from melthoen.core.types import NEVER, Number

Item = TypeVar("Item")
Items = TypeVar("Items", bound=Sized)
_MOST = limits.NUMBER


def spend(world: World, steps: int) -> None:
    world[STEPS] -= steps
    if world[STEPS] < 0:
        message = f"the rules took more than {limits.STEPS:,} steps at once, which is the limit"
        raise Failure(message, "look for loops inside loops, or for rules that set each other off")


@inlined
def tick(world: World, items: Items, weight: int) -> Items:
    """Pay for a loop before it starts."""
    world[STEPS] = left = world[STEPS] - len(items) * weight
    if left < 0:
        spend(world, 0)
    return items


@inlined
def say(world: World, message: object, arguments: tuple[Any, ...]) -> None:
    log = world[LOG]
    log.append((message, arguments))
    if len(log) > limits.EVENTS:
        raise Failure(f"more than {limits.EVENTS:,} things happened at once, which is the limit")


def fit(number: Number) -> Number:
    """A number in its plainest form. A fraction too long to keep exactly is rounded."""
    return number if type(number) is int and abs(number) < _MOST else _fitted(number)


def _fitted(number: Number) -> Number:
    if isinstance(number, float):
        if math.isnan(number):
            raise Failure('this sum with "never" has no answer')
        return number if math.isinf(number) else 0
    if not -_MOST < number.numerator < _MOST or number.denominator >= _MOST:
        size = abs(int(number))
        if size >= _MOST - 1:
            raise Failure("a number has grown to more than 18 digits, which is the limit")
        number = round(Fraction(number), max(0, min(limits.PLACES, 17 - len(str(size)))))
    return number.numerator if number.denominator == 1 else number


def times(a: Number, b: Number) -> Number:
    product = a * b
    if type(product) is int and abs(product) < _MOST:
        return product
    return NEVER if product != product else _fitted(product)


def over(a: Number, b: Number) -> Number:
    if not b:
        raise Failure("this divides by zero", 'guard it: "if b is 0 then ... else a / b"')
    if type(a) is int and type(b) is int and not a % b:
        return fit(a // b)
    if isinstance(a, float) or isinstance(b, float):
        return fit(a / b)
    return fit(Fraction(a, b))


def quotient(a: Number, b: Number) -> Number:
    """`round_down(a / b)`, with no fraction made on the way."""
    if type(a) is int and type(b) is int and b and -_MOST < a < _MOST and -_MOST < b < _MOST:
        return a // b
    return round_down(over(a, b))


@inlined
def lesser(a: Number, b: Number) -> Number:
    """Python's `min` and `max` take over twice as long for two numbers."""
    return b if b < a else a


@inlined
def greater(a: Number, b: Number) -> Number:
    return b if b > a else a


def remainder(a: Number, b: Number) -> Number:
    return fit(a - b * round_down(over(a, b)))


def round_down(number: Number) -> Number:
    return fit(number) if isinstance(number, float) else math.floor(number)


def round_up(number: Number) -> Number:
    return fit(number) if isinstance(number, float) else math.ceil(number)


def whole(number: Number) -> int:
    """A count, with `never` as more than any list or map holds."""
    if type(number) is int:
        return number
    return math.floor(max(-_MOST, min(_MOST, fit(number))))


def total(numbers: Iterable[Number]) -> Number:
    found: Number = 0
    for number in numbers:
        found += number
        if type(found) is not int:
            found = fit(found)
    return found


def _length(length: int) -> int:
    if length > limits.LIST:
        raise Failure(f"a list has grown to more than {limits.LIST:,} items, which is the limit")
    return length


def numbers(world: World, low: Number, high: Number) -> tuple[int, ...]:
    first, last = -whole(-low), whole(high)
    spend(world, _length(max(0, last - first + 1)))
    return tuple(range(first, last + 1))


def joined(world: World, a: Sequence[Item], b: Sequence[Item]) -> tuple[Item, ...]:
    spend(world, _length(len(a) + len(b)) >> 3)
    return (*a, *b)


def flattened(world: World, lists: Sequence[Sequence[Item]]) -> tuple[Item, ...]:
    spend(world, _length(sum(map(len, lists))))
    return tuple([item for items in lists for item in items])


def without(world: World, items: Sequence[Item], unwanted: Sequence[Item]) -> tuple[Item, ...]:
    """A list less one occurrence of each of some items."""
    if len(unwanted) > 8 and len(items) > 8:
        return _without_many(world, items, unwanted)
    spend(world, len(items) * len(unwanted) >> 2)
    kept = list(items)
    for item in unwanted:
        if item in kept:
            kept.remove(item)
    return tuple(kept)


def _without_many(
    world: World, items: Sequence[Item], unwanted: Sequence[Item]
) -> tuple[Item, ...]:
    spend(world, len(items) + len(unwanted))
    left, kept = Counter(unwanted), []
    for item in items:
        if left[item]:
            left[item] -= 1
        else:
            kept.append(item)
    return tuple(kept)


@inlined
def scanned(world: World, items: Sequence[Item]) -> Sequence[Item]:
    """Pay for a search through a list."""
    return tick(world, items, 1) if len(items) > 50 else items


def union(areas: Iterable[int]) -> int:
    found = 0
    for area in areas:
        found |= area
    return found


def distinct(items: Iterable[Item]) -> tuple[Item, ...]:
    return tuple(dict.fromkeys(items))


def first(items: Iterable[Item]) -> Item | None:
    return next(iter(items), None)


def first_few(items: Sequence[Item], count: Number) -> tuple[Item, ...]:
    return tuple(islice(items, max(0, min(len(items), whole(count)))))


def last(items: Sequence[Item]) -> Item | None:
    return items[-1] if items else None


@inlined
def item_at(items: Sequence[Item], place: Number) -> Item | None:
    return items[whole(place) - 1] if 1 <= place <= len(items) else None


def otherwise(value: Item | None, fallback: Callable[[], Item]) -> Item:
    return fallback() if value is None else value


def if_present(value: Item | None, use: Callable[[Item], Any]) -> Any:
    return None if value is None else use(value)


def band(bands: Bands, number: Number) -> Any:
    return bands.values[bisect_right(bands.starts, number, 1) - 1]


def position(axis: Axis, key: Any) -> int:
    """Which row or column of a table a number or a record falls in."""
    if isinstance(axis.positions, Bands):
        return int(band(axis.positions, key))
    found = next((id for id in (key.id, *sorted(key.family)) if id in axis.positions), None)
    if found is None:
        raise Failure(f'the table has no row or column for "{key.id}"', "add one")
    return axis.positions[found]


def base_of(record: Record) -> Record:
    return record.base


def family_of(record: Record | None) -> frozenset[str]:
    return record.family if record else frozenset()
