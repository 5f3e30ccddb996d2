"""What the compiled heads of actions use to list their orders and to refuse one."""

from collections.abc import Iterable, Sequence
from typing import Any

Arguments = tuple[Any, ...]


class Refusal(Exception):
    """An order is not legal, for the reason that a `Message` and its arguments give."""

    def __init__(self, message: Any, arguments: Arguments) -> None:
        super().__init__()
        self.message, self.arguments = message, arguments


class Spread(Sequence[Arguments]):
    """Orders that differ in only one choice, none of which is made until it is wanted."""

    __slots__ = ("earlier", "last", "later")

    earlier: Arguments
    last: Sequence[Any]
    later: Arguments

    def __len__(self) -> int:
        return len(self.last)

    def __getitem__(self, index: Any) -> Any:
        return (*self.earlier, self.last[index], *self.later)

    def __iter__(self) -> Any:
        return ((*self.earlier, item, *self.later) for item in self.last)


def spread(earlier: Arguments, last: Sequence[Any], later: Arguments) -> Spread:
    made = Spread()
    made.earlier, made.last, made.later = earlier, last, later
    return made


def members(items: Sequence[Any], wanted: Iterable[Any]) -> Arguments:
    """The wanted items in the order of their list, each no more often than that holds it."""
    left, found = list(wanted), []
    for item in items:
        if item in left:
            left.remove(item)
            found.append(item)
    return tuple(found)


def with_default(candidates: Sequence[Any], default: Any) -> Arguments:
    """None, which stands for leaving the choice out, and all that differs from that."""
    return (None, *(item for item in candidates if item != default))
