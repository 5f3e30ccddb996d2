"""What can be named by id: what comes with the engine, with a plugin or on `MELTHOEN_PATH`."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import resources

from melthoen.core.diagnostics.errors import MelthoenError
from melthoen.core.packs import plugins
from melthoen.core.packs.files import Place, is_yaml
from melthoen.core.packs.installed import Catalogue, installed, main_file
from melthoen.core.packs.loading import engine_pack
from melthoen.core.packs.yaml_nodes import parse

__all__ = ["InstalledPlugin", "Inventory", "engine_files", "installed", "inventory", "shipped_ids"]


@dataclass(frozen=True)
class InstalledPlugin:
    bots: tuple[str, ...] = ()
    fault: str = ""
    """Why it cannot be loaded."""


@dataclass(frozen=True)
class Inventory:
    titles: Mapping[str, Mapping[str, str | None]]
    """For "scenarios", "packs" and "maps", each id in order with its title; None if unreadable."""
    plugins: Mapping[str, InstalledPlugin]


def shipped_ids(shelf: str) -> list[str]:
    """The "packs", "scenarios" or "maps" that come with the engine."""
    return Catalogue({}).ids(shelf)


@cache
def engine_files() -> dict[str, str]:
    """The real path of each file of the engine's own pack, by its name in messages."""
    folder = os.path.realpath(str(resources.files("melthoen.core") / "engine_pack"))
    return {f.name: os.path.join(folder, os.path.basename(f.name)) for f in engine_pack().files}


def inventory() -> Inventory:
    """All that is installed. Unlike `installed`, it imports each plugin to see what that brings."""
    catalogue, found = Catalogue({}), {}
    for name in plugins.entry_points():
        try:
            catalogue.add_plugin(plugins.load_plugin(name))
            found[name] = InstalledPlugin(tuple(plugins.bots([name])))
        except MelthoenError as error:
            found[name] = InstalledPlugin(fault=str(error))
    catalogue.add_path()
    titles = {
        shelf: {id: _title(catalogue.shelves[shelf][id]) for id in sorted(catalogue.ids(shelf))}
        for shelf in ("scenarios", "packs", "maps")
    }
    return Inventory(titles, found)


def _title(find: Callable[[], Place]) -> str | None:
    """What its first file says of it, without loading it."""
    with suppress(MelthoenError):
        place = find()
        main = main_file(place) or ""
        if not is_yaml(main):
            return ""
        root = parse(place.store.source(main)).root
        nodes = (root.get(key) for key in ("title", "name", "description"))
        return next((node.text for node in nodes if node and node.is_scalar), "")
    return None
