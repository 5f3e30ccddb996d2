"""Which files in its folder belong to a pack."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from melthoen.core.api.finding import Found, Reader
from melthoen.core.packs import limits
from melthoen.core.packs.files import Folder, is_rules, is_yaml

_KEPT = re.compile(
    r"\.(md|txt|png|jpe?g|svg|tmx|tmj|tsx|tsj|tx|tj)$|^(licen[cs]e|copying|readme)", re.I
)


class PackFiles(NamedTuple):
    kept: dict[str, bytes]
    """By their paths in the pack."""
    left_out: tuple[str, ...]


class _Noting(Folder):
    """Remembers what loading reads, such as a map that a scenario names and its tilesets."""

    def __init__(self, folder: Folder) -> None:
        super().__init__(folder.root, folder.prefix)
        self.trusted = folder.trusted
        self.read_so_far: dict[str, bytes] = {}

    def _read(self, path: str, most: int) -> bytes:
        self.read_so_far[path] = data = super()._read(path, most)
        return data


def files_of(pack: Found, others: Sequence[str] = ()) -> PackFiles:
    """Those that loading reads, and its tests, notes and pictures. It may require `others`."""
    assert isinstance(pack._place.store, Folder)
    store = _Noting(pack._place.store)
    pack = Found(replace(pack._place, store=store))
    for member in (pack, *pack.scenarios.values()):
        reader = Reader()
        for name in others:
            reader.note(reader.find(name))
        reader.take_all([pack, member])
    left_out = [] if pack.path else [path for path in _all_files(store) if not _keep(store, path)]
    read = store.read_so_far.items()
    kept = {"pack.yaml" if path == pack.path else path: data for path, data in read}
    return PackFiles(kept, tuple(left_out))


def _keep(store: _Noting, path: str) -> bool:
    is_map_file = path.lower().startswith("maps/") and path.lower().endswith(".json")
    if is_yaml(path) or is_rules(path) or is_map_file or _KEPT.search(posixpath.basename(path)):
        store.read(path, limits.FOREIGN_MAP_BYTES)
    return path in store.read_so_far


def _all_files(store: Folder, folder: str = "") -> Iterator[str]:
    for name, is_folder in store.names(folder).items():
        path = posixpath.join(folder, name)
        if not is_folder:
            yield path
        elif path.count("/") < limits.NESTING:
            yield from _all_files(store, path)
