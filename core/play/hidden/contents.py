"""Going through all that a value holds, by its type."""

from collections.abc import Callable, Iterator
from typing import Any

from melthoen.core import types
from melthoen.core.language.typenames import ROUTE, TypeNames
from melthoen.core.types import Per, Type


class Contents:
    def __init__(self, names: TypeNames) -> None:
        self._bundles = names.bundles

    def _parts(self, type: Type) -> list[Type]:
        return [part.type for part in self._bundles.get(type.of, ())]

    def holds_pieces(self, type: Type) -> bool:
        if type.name == "bundle":
            return any(self.holds_pieces(p) for p in self._parts(type) if p.of != type.of)
        return type.name == "unit" or (type.item is not None and self.holds_pieces(type.item))

    def leaves(self, value: Any, type: Type) -> Iterator[tuple[Any, Type]]:
        """Each single thing in it. A route is its last hex."""
        if value is None:
            return
        if type.present() == ROUTE:
            yield value[0], types.HEX
        elif type.name == "bundle":
            for at, part in enumerate(self._parts(type)):
                yield from self.leaves(value[at], part)
        elif type.name in ("list", "per") and type.item:
            for item in value.values() if type.name == "per" else value:
                yield from self.leaves(item, type.item)
        else:
            yield value, type.present()

    def pieces(self, value: Any, type: Type) -> list[int]:
        found = self.leaves(value, type) if self.holds_pieces(type) else ()
        return [item for item, its in found if its == types.UNIT]

    def with_pieces(self, value: Any, type: Type, other: Callable[[int], int | None]) -> Any:
        """The value with another piece in place of each. A list drops those that have none."""
        if value is None or not self.holds_pieces(type):
            return value
        if type.name == "bundle":
            parts = enumerate(self._parts(type))
            return tuple(self.with_pieces(value[at], part, other) for at, part in parts)
        if type.item is None:
            return other(value)
        if type.name == "per":
            return Per({id: self.with_pieces(x, type.item, other) for id, x in value.items()})
        pairs = ((item, self.with_pieces(item, type.item, other)) for item in value)
        return tuple(new for old, new in pairs if new is not None or old is None)
