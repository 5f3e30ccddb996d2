"""Where packs, scenarios and maps are found by id."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from melthoen.core.diagnostics.errors import PackError
from melthoen.core.packs import home, plugins
from melthoen.core.packs.files import (
    Overlay,
    Place,
    composed,
    has_manifest,
    is_yaml,
    place_of,
    stem,
)
from melthoen.core.packs.manifest import Manifest, read_manifest
from melthoen.core.packs.sources import NAMESAKE
from melthoen.core.packs.yaml_nodes import parse

PATH_VARIABLE = "MELTHOEN_PATH"
SHELVES = ("packs", "scenarios", "maps")


@dataclass(frozen=True)
class Installed:
    """The ids that can stand in place of a path."""

    packs: tuple[str, ...]
    scenarios: tuple[str, ...]
    maps: tuple[str, ...]
    plugins: tuple[str, ...]


def installed() -> Installed:
    """What comes with the engine, lies on `MELTHOEN_PATH` or is in the user's home.

    No plugin is imported.
    """
    catalogue = Catalogue({})
    catalogue.add_path()
    names = tuple(plugins.entry_points())
    packs, scenarios, maps = (set(catalogue.shelves[shelf]) for shelf in SHELVES)
    return Installed(
        tuple(sorted(packs.union(names))), tuple(sorted(scenarios)), tuple(sorted(maps)), names
    )


def main_file(place: Place) -> str | None:
    """The file that names a pack. A zip that holds one YAML file needs no `pack.yaml`."""
    if found := place.path or place.manifest:
        return found
    files = [name for name in place.store.names() if is_yaml(name)]
    return files[0] if len(files) == 1 and place.store.real("") is None else None


def own_name(place: Place) -> str:
    """The id of a pack that states none."""
    if place.path:
        return composed(stem(place.path))
    if real := place.store.real(""):
        return composed(os.path.basename(real))
    name = composed(place.name.rpartition("/")[2])
    return stem(name) if name.lower().endswith(".zip") else name


def is_map(place: Place) -> bool:
    if not place.path:
        return False
    if not is_yaml(place.path):
        return True
    keys = parse(place.store.source(place.path)).root.entries.keys()
    return bool(keys & {"rows", "from"}) and not keys & {"pack", "scenario", "map"}


def peek(place: Place) -> Manifest | None:
    main = main_file(place)
    return read_manifest(place.store.source(main), own_name(place)) if main else None


class Catalogue:
    """Shelves of ids. The first to supply an id keeps it, and the costlier sources come last."""

    def __init__(self, overlay: Overlay) -> None:
        self.overlay = overlay
        self.shelves: dict[str, dict[str, Callable[[], Place]]] = {name: {} for name in SHELVES}
        self._path_added = False
        for plugin in plugins.active():
            self.add_plugin(plugin)

    def add(self, shelf: str, id: str, place: Place, *, first: bool = False) -> None:
        if first or id not in self.shelves[shelf]:
            self.shelves[shelf][id] = lambda: place

    def add_members(self, pack: Place, *, first: bool = False) -> None:
        for shelf in ("scenarios", "maps"):
            for id, place in pack.members(shelf).items():
                self.add(shelf, id, place, first=first)

    def add_plugin(self, plugin: plugins.Plugin) -> None:
        for shelf in SHELVES:
            for id, path in plugin.paths(f"melthoen_{shelf}").items():
                name = os.path.basename(path)
                if os.path.isdir(path):
                    self.add_members(place_of(path, self.overlay, id))
                    label = id
                else:
                    label = name if shelf == "packs" else f"{shelf}/{name}"
                self.shelves[shelf].setdefault(id, partial(place_of, path, self.overlay, label))

    def add_path(self) -> None:
        """Shelve the user's folders, then the installed mods. A fault waits until it is wanted."""
        if self._path_added:
            return
        self._path_added = True
        for path in _on_path():
            name = composed(os.path.basename(path if os.path.isdir(path) else stem(path)))
            self._shelve(name, partial(place_of, path, self.overlay))
        for name, path in home.mod_files().items():
            self._shelve(name, partial(home.open_mod, path))

    def _shelve(self, name: str, find: Callable[[], Place]) -> None:
        try:
            place = find()
            if is_map(place):
                self.add("maps", name, place)
            elif manifest := peek(place):
                self.add("scenarios" if manifest.is_scenario else "packs", manifest.id, place)
                with suppress(PackError):
                    self.add_members(place)
        except PackError:
            self.shelves["packs"].setdefault(name, find)

    def find(self, id: str, *shelves: str) -> Place | None:
        for _ in range(2):
            for shelf in shelves:
                if id in self.shelves[shelf]:
                    return self.shelves[shelf][id]()
            if "scenarios" in shelves and id.removesuffix(NAMESAKE) in self.shelves["scenarios"]:
                return self.shelves["scenarios"][id.removesuffix(NAMESAKE)]()
            self.add_path()
        return None

    def ids(self, *shelves: str) -> list[str]:
        return [id for shelf in shelves for id in self.shelves[shelf]]


def stamp() -> tuple[object, ...]:
    """Something that differs once the search path is set anew, or a mod is installed or removed."""
    found: list[object] = [os.environ.get(PATH_VARIABLE, "")]
    for path in home.mod_files().values():
        with suppress(OSError):
            found += [path, os.stat(path).st_mtime_ns]
    return tuple(found)


def _on_path() -> Iterator[str]:
    for folder in filter(None, os.environ.get(PATH_VARIABLE, "").split(os.pathsep)):
        if has_manifest(folder):
            yield folder
            continue
        try:
            names = sorted(os.listdir(folder))
        except OSError:
            continue
        for name in names:
            path = os.path.join(folder, name)
            wanted = is_yaml(name) or name.lower().endswith((".zip", ".tmx", ".tmj"))
            if not name.startswith(".") and (wanted or has_manifest(path)):
                yield path
