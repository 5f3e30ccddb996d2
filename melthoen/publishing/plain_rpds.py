"""What jsonschema uses of the compiled library rpds, in plain Python. A site has it as `rpds`.

These are collections that never change: each method gives a new one. jsonschema keeps only a few
dozen entries in them, so copying costs nothing that shows.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class HashTrieMap(Mapping[K, V]):
    def __init__(self, entries: Mapping[K, V] | Iterable[tuple[K, V]] = ()) -> None:
        self._entries = dict(entries)

    def __getitem__(self, key: K) -> V:
        return self._entries[key]

    def __iter__(self) -> Iterator[K]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __hash__(self) -> int:
        return hash(frozenset(self._entries.items()))

    @classmethod
    def convert(cls, entries: Mapping[K, V]) -> "HashTrieMap[K, V]":
        return entries if isinstance(entries, cls) else cls(entries)

    def insert(self, key: K, value: V) -> "HashTrieMap[K, V]":
        return self.update({key: value})

    def update(self, entries: Mapping[K, V]) -> "HashTrieMap[K, V]":
        return HashTrieMap({**self._entries, **entries})

    def remove(self, key: K) -> "HashTrieMap[K, V]":
        entries = dict(self._entries)
        del entries[key]
        return HashTrieMap(entries)


class HashTrieSet(frozenset[K]):
    def insert(self, member: K) -> "HashTrieSet[K]":
        return self.update([member])

    def update(self, members: Iterable[K]) -> "HashTrieSet[K]":
        return HashTrieSet(self.union(members))

    def discard(self, member: K) -> "HashTrieSet[K]":
        return HashTrieSet(self - {member})


class List(tuple[Any, ...], Generic[V]):
    def push_front(self, item: V) -> "List[V]":
        return List((item, *self))
