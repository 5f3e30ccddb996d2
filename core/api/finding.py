"""Finding packs, looking at them before they are read, and reading several together.

reader = Reader()
mod = reader.find("my_mod.zip")
reader.take_all([mod, *mod.scenarios.values()])
sources = reader.finish()
"""

import importlib.util
import os
import posixpath
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from melthoen.core.diagnostics.command_lines import command_line
from melthoen.core.diagnostics.errors import MelthoenError, Problem
from melthoen.core.packs import installed, plugins
from melthoen.core.packs.files import (
    YAML,
    Place,
    existing,
    fold,
    has_manifest,
    is_rules,
    is_yaml,
    text_source,
)
from melthoen.core.packs.manifest import Manifest, read_manifest
from melthoen.core.packs.pack_reader import PackReader, Unsaved
from melthoen.core.packs.shipped import DEFAULT_PACK
from melthoen.core.packs.sources import Sources
from melthoen.grammar.positions import Source, Span


@dataclass(frozen=True)
class Found:
    """A pack, a scenario, a map or one file of a pack, in a folder or a zip."""

    _place: Place

    @property
    def name(self) -> str:
        """As messages give it."""
        return self._place.name

    @property
    def path(self) -> str:
        """Within its folder or zip, with "/". It is empty for the whole of one."""
        return self._place.path

    @property
    def real_path(self) -> str | None:
        """None inside a zip."""
        return self._place.store.real(self.path)

    @property
    def file(self) -> str | None:
        """Its real path, or that of the zip that holds it."""
        return self._place.store.on_disk(self.path)

    @property
    def shipped(self) -> bool:
        return self._place.shipped

    @property
    def is_map(self) -> bool:
        return installed.is_map(self._place)

    @property
    def manifest(self) -> Manifest | None:
        """What it says of itself, if it is a pack or a scenario."""
        return None if self.is_map else installed.peek(self._place)

    @property
    def scenarios(self) -> dict[str, Self]:
        """Those that a whole pack carries, by id."""
        return self._members("scenarios")

    @property
    def maps(self) -> dict[str, Self]:
        return self._members("maps")

    def _members(self, folder: str) -> dict[str, Self]:
        return {id: type(self)(place) for id, place in self._place.members(folder).items()}

    def _file(self, path: str) -> Self:
        return type(self)(replace(self._place, path=path))

    def yaml_files(self) -> list[Self]:
        """Its own, tests included, but not those of its `scenarios` and `maps`."""
        place = self._place
        if place.path or not place.manifest:
            main = installed.main_file(place)
            return [self._file(main)] if main else []
        paths = filter(is_yaml, place.store.walk(skip=("scenarios", "maps")))
        return [self._file(path) for path in sorted(paths, key=fold)]

    def case_twins(self) -> list[Problem]:
        """An error for each name in a whole pack that differs from another only in letter case."""
        return [] if self.path else list(self._place.store.case_twins())

    def follow(self, reference: str, where: Span) -> Self:
        """The file that it names by a path. Raises `PackError` if that is not inside the pack."""
        return self._file(self._place.store.follow(posixpath.dirname(self.path), reference, where))

    def read(self) -> Source:
        """The text of a file."""
        return self._place.store.source(self.path)


class Reader:
    """Gathers packs into one `Sources`. None, in place of a pack, is a plugin that has none."""

    def __init__(self, overlay: Unsaved = None) -> None:
        self._reader = PackReader(Sources(), overlay)

    def find(self, wanted: str) -> Found | None:
        """What a path or an id leads to. The folder of a plugin leads to its pack."""
        with suppress(OSError):
            wanted = _plugin_pack(wanted) or wanted
        found = self.locate(wanted, ("packs", "scenarios", "maps"))
        if found and (plugin := _plugin_of(found._place)):
            self._reader.activate(plugin)
        return found

    def admit(self, found: Found) -> None:
        """Activate the plugin, if any, whose pack another reader has found."""
        with suppress(MelthoenError):
            self.find(found.manifest.id if found.shipped and found.manifest else found.name)

    def locate(self, wanted: str, shelves: tuple[str, ...]) -> Found | None:
        """What a path leads to, or an id among some of "packs", "scenarios" and "maps"."""
        place = self._reader.locate(wanted, shelves)
        return Found(place) if place else None

    def note(self, found: Found | None) -> str:
        """Let other packs require one, and give its id. It is read only if they do."""
        return self._reader.note(found._place if found else None)

    def meet(self, mods: Iterable[str]) -> Self:
        """Note mods first, since one may supply a target. A faulty one is reported elsewhere."""
        for name in mods:
            with suppress(MelthoenError):
                self.note(self.find(name))
        return self

    def take_all(self, packs: Iterable[Found | None]) -> list[str]:
        """Read packs in the order given, and give their ids."""
        ids = [self.note(found) for found in packs]
        for id in ids:
            if id in self._reader.given:
                self._reader.take_place(self._reader.given.pop(id))
        return ids

    def take_map(self, map: Found) -> None:
        self._reader.take_map(map._place, None)

    def take_text(self, id: str, name: str, text: str, beside: Found | None) -> None:
        """Lay a pack held in memory over all the others. It may name the maps of `beside`."""
        file, place = text_source(name, text), beside._place if beside else None
        self._reader.take(read_manifest(file, id), [file], place, list(self._reader.packs))

    def finish(self, settings: Iterable[str] = ()) -> Sources:
        """What has been read so far. More may be read afterwards."""
        return self._reader.finish(settings)


def read_together(
    names: Sequence[str], settings: Iterable[str] = (), *, scenario_first: bool = False
) -> tuple[Sources, list[str]]:
    """Packs and perhaps a scenario, with their ids. With no names, it is the default pack.

    With `scenario_first`, a first name that is both a scenario's and a pack's is the scenario.
    """
    reader, places = Reader(), []
    for at, name in enumerate(names or [DEFAULT_PACK]):
        is_scenario = (
            scenario_first and not at and name in reader._reader.catalogue.ids("scenarios")
        )
        places.append(reader.locate(name, ("scenarios",)) if is_scenario else reader.find(name))
        reader.note(places[-1])
    ids = [id or name for id, name in zip(reader.take_all(places), names, strict=False)]
    if not reader._reader.packs:
        reader.take_all([reader.find(DEFAULT_PACK)])
    return reader.finish(settings), ids


def pack_around(path: str) -> str | None:
    """The folder of the pack that a file or folder lies in, spelt from where the path is."""
    for folder in Path(os.path.abspath(path)).parents:
        if has_manifest(folder):
            return str(folder) if os.path.isabs(path) else os.path.relpath(folder)
    return None


def is_test_path(path: str) -> bool:
    """Whether it is a pack's `tests` folder, or lies in one."""
    pack = pack_around(path) if os.path.exists(path) else None
    return pack is not None and fold(Path(os.path.relpath(path, pack)).parts[0]) == "tests"


def current_pack(command: str) -> str:
    """The pack that the current folder is or lies in."""
    if found := pack_around("pack.yaml") or _plugin_pack("."):
        return found
    names = sorted(name for name in os.listdir() if not name.startswith("."))
    near = [name for name in names if has_manifest(name)] or list(filter(is_yaml, names))
    example = f"melthoen {command} {command_line(near[0] if near else 'my_mod')}"
    raise MelthoenError(
        f"there is no pack.yaml in this folder; give a pack's or a scenario's path or id, as in: "
        f"{example}"
    )


def whole_pack(path: str, overlay: Unsaved = None) -> str:
    """For a file that is only a part of a pack, that pack. Anything else stays as it is."""
    exists = os.path.exists(path) or os.path.realpath(path) in map(os.path.realpath, overlay or ())
    is_translation = exists and path.lower().endswith(".po")
    if is_translation and (beside := _translated_by(path, overlay)):
        return beside
    if not exists or has_manifest(path) or not (pack := pack_around(path)):
        return path
    first = fold(Path(os.path.relpath(path, pack)).parts[0])
    is_part = is_yaml(path) or is_rules(path) or is_translation or first == "tests"
    return pack if is_part and first not in ("scenarios", "maps") else path


def _translated_by(path: str, overlay: Unsaved) -> str | None:
    """The one-file pack to which a file such as `woods.pl.po` belongs."""
    stem = os.path.splitext(os.path.splitext(path)[0])[0]
    return next(filter(None, (existing(stem + ending, overlay or {}) for ending in YAML)), None)


def _plugin_pack(folder: str) -> str | None:
    """The pack inside a plugin's project or package."""
    if not os.path.isdir(folder) or has_manifest(folder):
        return None
    inner = [folder, *(os.path.join(folder, name) for name in sorted(os.listdir(folder)))]
    packs = [os.path.join(path, "pack") for path in inner if _is_package(path)]
    packs = list(filter(has_manifest, packs))
    return packs[0] if len(packs) == 1 else None


def _is_package(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, "__init__.py"))


def _plugin_of(place: Place) -> str | None:
    """The installed plugin in whose own package a pack's folder lies. Nothing is imported."""
    package = os.path.dirname(place.store.real("") or "")
    if place.shipped or not package or not _is_package(package):
        return None
    for name, entry in plugins.entry_points().items():
        if entry.module.rpartition(".")[2] == os.path.basename(package):
            with suppress(ImportError, ValueError):
                spec = importlib.util.find_spec(entry.module)
                if (
                    spec
                    and spec.origin
                    and os.path.dirname(os.path.realpath(spec.origin)) == package
                ):
                    return name
    return None
