"""Which files in its folder or zip belong to a pack."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from melthoen.core.api.finding import Found, Reader
from melthoen.core.diagnostics.errors import refuse
from melthoen.core.packs import limits
from melthoen.core.packs.campaigns.reader import files_named
from melthoen.core.packs.files import Store, composed, is_rules, is_yaml
from melthoen.core.packs.translations import po_files
from melthoen.core.translation.language import FOLDER

_KEPT = re.compile(
    r"\.(md|txt|png|jpe?g|svg|tmx|tmj|tsx|tsj|tx|tj|po)$|^(licen[cs]e|copying|readme)", re.I
)


class PackFiles(NamedTuple):
    kept: dict[str, bytes]
    """By their paths in the pack."""
    left_out: tuple[str, ...]


class _Noting(Store):
    """Remembers what loading reads, such as a map that a scenario names and its tilesets."""

    def __init__(self, store: Store) -> None:
        self.store, self.prefix = store, store.prefix
        self.read_so_far: dict[str, bytes] = {}

    def real(self, path: str) -> str | None:
        return self.store.real(path)

    def on_disk(self, path: str) -> str | None:
        return self.store.on_disk(path)

    def _names(self, folder: str) -> Mapping[str, bool]:
        return self.store._names(folder)

    def _read(self, path: str, most: int) -> bytes:
        self.read_so_far[path] = data = self.store._read(path, most)
        if sum(map(len, self.read_so_far.values())) > limits.ZIP_BYTES:
            limit = f"{limits.ZIP_BYTES // 1_000_000} MB, which is the limit"
            refuse(self.name(path), f"with this file, the pack unzipped is over {limit}")
        return data


def files_of(pack: Found, others: Sequence[str] = ()) -> PackFiles:
    """Those that loading reads, and its tests, notes and pictures. It may require `others`."""
    for named in files_named(pack._place) if pack.path else ():
        hint = 'make it a folder, with this file as "pack.yaml" and its battles in "scenarios"'
        refuse(named.span, "a pack that is one file cannot take this file with it", hint)
    store = _Noting(pack._place.store)
    pack = Found(replace(pack._place, store=store))
    for member in (pack, *pack.scenarios.values()):
        reader = Reader()
        for name in others:
            reader.note(reader.find(name))
        reader.take_all([pack, member])
    left_out = [] if pack.path else [path for path in _all_files(store) if not _keep(store, path)]
    read = store.read_so_far.items()
    moved = {pack.path: "pack.yaml"}
    if pack.path:
        moved |= {path: f"{FOLDER}/{code}.po" for path, code in po_files(pack._place).items()}
    kept = {moved.get(path) or composed(path): data for path, data in read}
    return PackFiles(kept, tuple(map(composed, left_out)))


def _keep(store: _Noting, path: str) -> bool:
    is_map_file = path.lower().startswith("maps/") and path.lower().endswith(".json")
    if is_yaml(path) or is_rules(path) or is_map_file or _KEPT.search(posixpath.basename(path)):
        store.read(path, limits.FOREIGN_MAP_BYTES)
    return path in store.read_so_far


def _all_files(store: Store, folder: str = "") -> Iterator[str]:
    for name, is_folder in store.names(folder).items():
        path = posixpath.join(folder, name)
        if not is_folder:
            yield path
        elif path.count("/") < limits.NESTING:
            yield from _all_files(store, path)
