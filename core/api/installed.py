"""What can be named by id: what comes with the engine, with a plugin or from the user."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import resources

from melthoen.core.api.finding import Found
from melthoen.core.diagnostics.errors import MelthoenError
from melthoen.core.packs import home, plugins
from melthoen.core.packs.campaigns.reader import installed_campaigns
from melthoen.core.packs.files import Place, is_yaml
from melthoen.core.packs.home import file_for
from melthoen.core.packs.installed import Catalogue, installed, main_file
from melthoen.core.packs.loading import engine_pack
from melthoen.core.packs.sources import ENGINE
from melthoen.core.packs.yaml_nodes import parse

__all__ = [
    "InstalledMod",
    "InstalledPlugin",
    "Inventory",
    "built_in_ids",
    "engine_files",
    "file_for",
    "installed",
    "installed_mods",
    "inventory",
    "provider_of",
    "shipped_ids",
    "shipped_plugins",
]


@dataclass(frozen=True)
class InstalledPlugin:
    bots: tuple[str, ...] = ()
    fault: str = ""
    """Why it cannot be loaded."""


@dataclass(frozen=True)
class Inventory:
    titles: Mapping[str, Mapping[str, str | None]]
    """For scenarios, campaigns, packs and maps, each id with its title; None if unreadable."""
    plugins: Mapping[str, InstalledPlugin]


@dataclass(frozen=True)
class InstalledMod:
    """One that `install` has put in the user's data folder."""

    id: str
    path: str
    version: str = ""
    requires: frozenset[str] = frozenset()
    """What it and its scenarios say that they need."""
    pack: Found | None = None
    """None if its file is damaged."""


def installed_mods() -> dict[str, InstalledMod]:
    found: dict[str, InstalledMod] = {}
    for name, path in home.mod_files().items():
        mod = InstalledMod(name, path)
        with suppress(MelthoenError):
            pack = Found(home.open_mod(path))
            if about := pack.manifest:
                parts = filter(None, [about, *(one.manifest for one in pack.scenarios.values())])
                needs = {need.id for part in parts for need in part.requires or ()} - {about.id}
                mod = InstalledMod(about.id, path, about.version, frozenset(needs), pack)
        found.setdefault(mod.id, mod)
    return found


def built_in_ids() -> set[str]:
    """The packs, scenarios and plugins that are found before any of the user's."""
    return {ENGINE, *Catalogue({}).ids("packs", "scenarios"), *plugins.entry_points()}


def provider_of(shelf: str, id: str) -> Found | None:
    """What an id leads to, among the "packs", "scenarios" or "maps"."""
    with suppress(MelthoenError):
        return Found(place) if (place := Catalogue({}).find(id, shelf)) else None
    return None


def shipped_ids(shelf: str) -> list[str]:
    """The "packs", "scenarios" or "maps" that come with the engine."""
    return Catalogue({}).ids(shelf)


def shipped_plugins() -> dict[str, str]:
    """The module of each plugin that comes with the engine, by the plugin's name."""
    modules = {name: entry.value for name, entry in plugins.entry_points().items()}
    return {name: at for name, at in modules.items() if at.startswith("melthoen.plugins.")}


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
    campaigns = sorted(installed_campaigns(catalogue).items())
    named = {id: (node.get("name") or node.part("description")).text for id, (_, node) in campaigns}
    return Inventory({"scenarios": titles["scenarios"], "campaigns": named, **titles}, found)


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
