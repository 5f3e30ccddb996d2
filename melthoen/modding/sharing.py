"""A pack as a zip to share."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from melthoen.core.api import MelthoenError, Problem
from melthoen.core.packs import limits
from melthoen.core.packs.files import Folder, Place, is_rules, is_yaml, shown
from melthoen.core.packs.installed import is_map, peek
from melthoen.core.packs.manifest import Manifest
from melthoen.modding.subjects import Reader

_KEPT = re.compile(
    r"\.(md|txt|png|jpe?g|svg|tmx|tmj|tsx|tsj|tx|tj)$|^(licen[cs]e|copying|readme)", re.I
)


@dataclass(frozen=True)
class Parcel:
    manifest: Manifest
    files: dict[str, bytes]
    """By their paths in the pack."""
    left_out: tuple[str, ...]

    @property
    def name(self) -> str:
        version = re.sub(r"[^\w.+-]", "_", self.manifest.version)
        return f"{self.manifest.id}{'-' * bool(version)}{version}.zip"

    def warnings(self) -> Iterator[Problem]:
        for key, example in (("author", "Your name"), ("licence", "CC-BY-4.0")):
            if not getattr(self.manifest, key):
                hint = (
                    f'add "{key}: {example}", so that others know whose it is and what they may do'
                )
                yield Problem(self.manifest.span, f"the pack names no {key}", hint, "warning")

    def zipped(self) -> bytes:
        """The same files always give the same bytes."""
        about, buffer = self.manifest, io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for path, data in sorted(self.files.items()):
                entry = zipfile.ZipInfo(shown(f"{about.id}/{path}"))
                entry.create_system, entry.external_attr = 3, 0o100644 << 16
                archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
            lines = [f"{about.title or about.id} {about.version}".strip()]
            lines += [f"Author: {about.author}"] * bool(about.author)
            lines += [f"Licence: {about.licence}"] * bool(about.licence)
            archive.comment = "\n".join(lines)[:2000].encode()
        return buffer.getvalue()


class _Noting(Folder):
    """Remembers what loading reads, such as a map that a scenario names and its tilesets."""

    def __init__(self, folder: Folder) -> None:
        super().__init__(folder.root, folder.prefix)
        self.trusted = folder.trusted
        self.read_so_far: dict[str, bytes] = {}

    def _read(self, path: str, most: int) -> bytes:
        self.read_so_far[path] = data = super()._read(path, most)
        return data


def parcel_of(target: str, others: Sequence[str] = ()) -> Parcel:
    """The files of a sound pack. `others` are packs that it requires."""
    reader = Reader()
    place = reader.find(target)
    if place is None or is_map(place):
        raise MelthoenError(f"{shown(target)} is not a pack or a scenario")
    if not isinstance(place.store, Folder):
        raise MelthoenError(f"{shown(target)} is a zip already")
    if "/" in place.path:
        raise MelthoenError(f"{shown(target)} is part of a pack; give the pack's folder")
    store = _Noting(place.store)
    place = replace(place, store=store)
    manifest = peek(place)
    assert manifest
    for member in (place, *place.members("scenarios").values()):
        reader = Reader()
        for name in others:
            reader.note(reader.find(name))
        reader.take_all([place, member])
    left_out = [] if place.path else [path for path in _all_files(place) if not _keep(store, path)]
    files = {
        "pack.yaml" if path == place.path else path: d for path, d in store.read_so_far.items()
    }
    return Parcel(manifest, files, tuple(left_out))


def _keep(store: _Noting, path: str) -> bool:
    is_map_file = path.lower().startswith("maps/") and path.lower().endswith(".json")
    if is_yaml(path) or is_rules(path) or is_map_file or _KEPT.search(posixpath.basename(path)):
        store.read(path, limits.FOREIGN_MAP_BYTES)
    return path in store.read_so_far


def _all_files(place: Place, folder: str = "") -> Iterator[str]:
    for name, is_folder in place.store.names(folder).items():
        path = posixpath.join(folder, name)
        if not is_folder:
            yield path
        elif path.count("/") < limits.NESTING:
            yield from _all_files(place, path)
