"""The pack that a command is about: where it lies, and reading it with other packs."""

import importlib.util
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from melthoen.core.api import MelthoenError, Sources
from melthoen.core.packs import plugins
from melthoen.core.packs.files import Place, fold, has_manifest, is_rules, is_yaml, text_source
from melthoen.core.packs.manifest import read_manifest
from melthoen.core.packs.pack_reader import PackReader, Unsaved
from melthoen.core.packs.shipped import DEFAULT_PACK


class Reader(PackReader):
    """Reads packs that are found already, such as the scenarios inside a zip."""

    def __init__(self, overlay: Unsaved = None) -> None:
        super().__init__(Sources(), overlay)

    def find(self, wanted: str) -> Place | None:
        """What a path or an id leads to; None for a plugin that has no pack."""
        with suppress(OSError):
            wanted = _plugin_pack(wanted) or wanted
        place = self.locate(wanted, ("packs", "scenarios", "maps"))
        if place and (plugin := _plugin_of(place)):
            self.activate(plugin)
        return place

    def meet(self, mods: Iterable[str]) -> "Reader":
        """Note mods first, since one may supply a target. A faulty one is reported elsewhere."""
        for name in mods:
            with suppress(MelthoenError):
                self.note(self.find(name))
        return self

    def take_all(self, places: Iterable[Place | None]) -> list[str]:
        """Read packs in the order given, and give their ids."""
        ids = [self.note(place) for place in places]
        for id in ids:
            if id in self.given:
                self.take_place(self.given.pop(id))
        return ids

    def take_text(self, id: str, name: str, text: str, place: Place | None) -> None:
        """Lay a pack held in memory over all the others. It may name the maps of `place`."""
        file = text_source(name, text)
        self.take(read_manifest(file, id), [file], place, list(self.packs))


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
    example = f"melthoen {command} {near[0] if near else 'my_mod'}"
    raise MelthoenError(
        f"there is no pack.yaml in this folder; give a pack's or a scenario's path or id, as in: "
        f"{example}"
    )


def whole_pack(path: str, overlay: Unsaved = None) -> str:
    """For a file that is only a part of a pack, that pack. Anything else stays as it is."""
    exists = os.path.exists(path) or os.path.realpath(path) in map(os.path.realpath, overlay or ())
    if not exists or has_manifest(path) or not (pack := pack_around(path)):
        return path
    first = fold(Path(os.path.relpath(path, pack)).parts[0])
    is_part = is_yaml(path) or is_rules(path) or first == "tests"
    return pack if is_part and first not in ("scenarios", "maps") else path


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


def read_together(
    names: Sequence[str], settings: Iterable[str] = (), *, scenario_first: bool = False
) -> tuple[Sources, list[str]]:
    """Packs and perhaps a scenario, with their ids. With no names, it is the default pack.

    With `scenario_first`, a first name that is both a scenario's and a pack's is the scenario.
    """
    reader, places = Reader(), []
    for at, name in enumerate(names or [DEFAULT_PACK]):
        is_scenario = scenario_first and not at and name in reader.catalogue.ids("scenarios")
        places.append(reader.locate(name, ("scenarios",)) if is_scenario else reader.find(name))
        reader.note(places[-1])
    ids = [id or name for id, name in zip(reader.take_all(places), names, strict=False)]
    if not reader.packs:
        reader.take_all([reader.find(DEFAULT_PACK)])
    return reader.finish(settings), ids
