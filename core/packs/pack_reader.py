"""From paths and ids to `Sources`. This is the only step that opens a user's files."""

import os
import posixpath
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NoReturn

from melthoen.core.diagnostics.command_lines import command_line
from melthoen.core.diagnostics.errors import MelthoenError, PackError, Problem, fault, refuse
from melthoen.core.diagnostics.phrases import listing, printable, quoted
from melthoen.core.diagnostics.problem_log import MOST_PROBLEMS
from melthoen.core.diagnostics.suggestions import nearest
from melthoen.core.packs import limits, plugins
from melthoen.core.packs.files import (
    Place,
    composed,
    existing,
    fold,
    has_manifest,
    is_foreign_map,
    is_rules,
    is_yaml,
    place_of,
    shown,
    stem,
    text_source,
)
from melthoen.core.packs.installed import (
    PATH_VARIABLE,
    Catalogue,
    is_map,
    main_file,
    own_name,
    peek,
)
from melthoen.core.packs.load_order import check_together, load_order
from melthoen.core.packs.manifest import (
    Manifest,
    Need,
    check_version,
    is_id,
    manifest_of,
    needs,
    read_manifest,
    top_of,
)
from melthoen.core.packs.own_games import game_for_a_mod
from melthoen.core.packs.shipped import DEFAULT_PACK
from melthoen.core.packs.sources import ENGINE, NAMESAKE, MapSource, PackSource, Sources
from melthoen.core.packs.total_size import TotalSize
from melthoen.core.packs.translations import read_po_files
from melthoen.core.packs.yaml_nodes import Node, parse
from melthoen.core.translation.language import ENGLISH
from melthoen.grammar.positions import Source

PathOrId = str | os.PathLike[str]
Unsaved = Mapping[Any, str] | None

_WARNING = re.compile(r"^# warning: (.*)\n?", re.MULTILINE)
"""In the text that a plugin makes of a map."""


def read_packs(
    target: PathOrId | None,
    mods: Iterable[PathOrId] = (),
    settings: Iterable[str] = (),
    *,
    overlay: Unsaved = None,
) -> Sources:
    """Read a scenario, pack or map, the mods to lay over it, and all that they require.

    Without a target, the mods bring what they require; with neither, it is the default pack.
    `settings` are texts such as "section.id.field=5". `overlay` gives the text to use in
    place of what is on disk, by path.
    """
    listed = listed_mods(mods)
    reader = PackReader(Sources(), overlay)
    reader.read(DEFAULT_PACK if target is None and not listed else target, listed)
    return reader.finish(settings)


def read_scenario(
    target: PathOrId, mods: Iterable[PathOrId] = (), settings: Iterable[str] = ()
) -> Sources:
    """Like `read_packs`, but a pack that carries one scenario stands for that scenario."""
    listed, reader = listed_mods(mods), PackReader(Sources(), None)
    if scenario := reader.own_scenario(reader.read(target, listed), target):
        reader = PackReader(Sources(), None)
        reader.read(scenario, [target, *listed])
    return reader.finish(settings)


def read_map(
    map: PathOrId,
    mods: Iterable[PathOrId] = (),
    settings: Iterable[str] = (),
    *,
    layer: str | None = None,
    overlay: Unsaved = None,
) -> Sources:
    """Like `read_packs`, but an id is a map's before it is a scenario's."""
    reader = PackReader(Sources(), overlay)
    listed = listed_mods(mods)
    place = reader.read(map, listed, ("maps", "scenarios"), layer)
    if place and len(place.members("scenarios")) == 1 and (own := reader.own_scenario(place, map)):
        reader = PackReader(Sources(), overlay)
        reader.read(own, [map, *listed])
    return reader.finish(settings)


def add_mods(
    sources: Sources,
    mods: Iterable[PathOrId] = (),
    settings: Iterable[str] = (),
    *,
    overlay: Unsaved = None,
) -> Sources:
    """The sources with further mods. One with the id of a pack already there takes its place."""
    reader = PackReader(sources, overlay)
    reader.read(None, listed_mods(mods))
    return reader.finish(settings)


def add_text(sources: Sources, text: str, name: str = "text.yaml") -> Sources:
    """The sources with a one-file pack that is held in memory. It can name no file.

    Unless it says what it `requires`, it builds on all that is there.
    """
    reader = PackReader(sources, None)
    file = text_source(name, text)
    manifest = reader.told_apart(read_manifest(file, stem(name)), None)
    there = [id for id in reader.packs if id != manifest.id]
    if manifest.id in reader.packs:
        there = list(reader.packs[manifest.id].requires)
    reader.take(manifest, [file], None, there or [DEFAULT_PACK])
    return reader.finish(())


def listed_mods(mods: Iterable[PathOrId]) -> list[PathOrId]:
    return [mods] if isinstance(mods, str | os.PathLike) else list(mods)


class PackReader:
    def __init__(self, sources: Sources, overlay: Unsaved) -> None:
        self.overlay = {os.path.realpath(path): text for path, text in (overlay or {}).items()}
        self.catalogue = Catalogue(self.overlay)
        self.packs = {pack.id: pack for pack in sources.packs if pack.role != "setting"}
        self.settings = [pack.files[0].text for pack in sources.packs if pack.role == "setting"]
        self.plugins: set[str] = set()
        self.paths = dict(sources.paths)
        self.files_read: set[str | None] = set(sources.files_read)
        self.given: dict[str, Place] = {}
        """Packs that the user named and that are not read yet."""
        self.started: set[str] = set()
        self.total = TotalSize()
        for name in sources.plugins:
            self.activate(name)

    def activate(self, name: str) -> None:
        if name not in self.plugins:
            self.catalogue.add_plugin(plugins.load_plugin(name))
            self.plugins.add(name)

    def read(
        self,
        target: PathOrId | Place | None,
        mods: list[PathOrId],
        shelves: tuple[str, ...] = ("scenarios", "packs", "maps"),
        layer: str | None = None,
    ) -> Place | None:
        """Read a target and its mods, and give the place of the target."""
        # Every name is looked at before any is read: a mod may supply what the target needs.
        order = [self.note(self.locate(mod, ("packs", "scenarios"))) for mod in mods]
        place = target if isinstance(target, Place | None) else self.locate(target, shelves)
        if place and is_map(place):
            self.take_map(place, layer)
        else:
            order.insert(0, self.note(place))
        for id in order:
            if id in self.given:
                self.take_place(self.given.pop(id))
        return place

    def own_scenario(self, place: Place | None, typed: PathOrId) -> Place | None:
        """The one scenario that a pack carries, unless one has been read already."""
        if not place or any(manifest_of(pack).is_scenario for pack in self.packs.values()):
            return None
        scenarios = place.members("scenarios")
        if len(scenarios) > 1:
            ids = sorted(scenarios)
            example = command_line(ids[0], "--mod", shown(os.fspath(typed)))
            message = f"this pack holds {len(ids)} scenarios: {listing(ids)}"
            refuse(place.name, message, f"name the one to play, as in: melthoen run {example}")
        return next(iter(scenarios.values()), None)

    def locate(self, wanted: PathOrId, shelves: tuple[str, ...]) -> Place | None:
        """What a path or an id leads to; None for a plugin that has no pack."""
        text = os.fspath(wanted)
        path = existing(text, self.overlay)
        if path and ("." in text or os.sep in text) and _is_save(path):
            raise _a_save(text)
        text = text if path or text.isascii() else composed(text)
        bare = isinstance(wanted, str) and not any(sign in text for sign in (os.sep, "/"))
        # A folder or a file that merely shares its name with an id does not hide it.
        if path and (not bare or (path == text and has_manifest(path)) or "." in text):
            return place_of(path, self.overlay)
        if bare:
            for id in (text + NAMESAKE, text)[shelves[0] == "packs" :]:
                if id in self.given and not self.has_namesake(id, shelves):
                    return self.given[id]
            if place := self.catalogue.find(text, *shelves):
                return place
            if text in plugins.entry_points():
                self.activate(text)
                return self.catalogue.find(text, "packs")
        if path and _is_save(path):
            raise _a_save(text)
        if path:
            return place_of(path, self.overlay)
        raise self.not_found(text, shelves)

    def has_namesake(self, id: str, shelves: tuple[str, ...]) -> bool:
        """Whether a scenario is wanted, and there is one with the id of a pack that was given."""
        if shelves[0] == "packs" or id not in self.catalogue.shelves["scenarios"]:
            return False
        manifest = peek(self.given[id])
        return manifest is not None and not manifest.is_scenario

    def not_found(self, text: str, shelves: tuple[str, ...]) -> PackError:
        folder, name = os.path.split(text)
        try:
            beside = [os.path.join(folder, found) for found in sorted(os.listdir(folder or "."))]
        except (OSError, ValueError):
            beside = []
        beside = [p for p in beside if is_yaml(p) or is_foreign_map(p) or has_manifest(p)]
        if folder or "." in name:
            message, hint = "there is no such file or folder", nearest(text, beside)
            hint *= hint.startswith("did")
        else:
            known = self.catalogue.ids(*shelves[:2])
            known += plugins.entry_points() if "packs" in shelves else []
            message = f"there is no {shelves[0][:-1]} or file {quoted(text)}"
            hint = nearest(text, known + beside)
            hint = hint if hint.startswith("did") else nearest(text, known)
        if namesakes := [path for path in beside if stem(path) == name]:
            hint = f'did you mean "{namesakes[0]}"?'
        return fault(shown(text), shown(message), shown(hint))

    def note(self, place: Place | None) -> str:
        """Put by a pack that the user named, and give its id."""
        if place is None:
            return ""
        if place.path and is_map(place):
            if is_yaml(place.path) or is_foreign_map(place.path):
                refuse(place.name, "this is a map, not a pack", 'a mod names it under "map"')
            raise _not_a_pack(place)
        manifest = self.told_apart(peek(place) or _no_manifest(place), place)
        first = self.given.setdefault(manifest.id, place)
        if (first.store.real(first.path) or first.name) != (
            place.store.real(place.path) or place.name
        ):
            message = f'two packs have the id "{manifest.id}", this one and {first.name}'
            refuse(manifest.span, message, "leave one out, or give it another id")
        self.catalogue.add_members(place, first=True)
        return manifest.id

    def source(self, place: Place, path: str) -> Source:
        source = place.store.source(path)
        self.count(source, place.store.real(path))
        self.files_read.add(place.store.on_disk(path))
        return source

    def count(self, source: Source, real: str | None) -> None:
        self.total.add(source)
        if real:
            self.paths[source.name] = real

    def owner(self, place: Place) -> str | None:
        """The pack in whose `scenarios` or `maps` folder a file lies."""
        whole = Place(place.store, "", place.shipped)
        if "/" not in place.path or not (manifest := peek(whole)):
            return None
        self.catalogue.add("packs", manifest.id, whole, first=True)
        self.catalogue.add_members(whole, first=True)
        return manifest.id

    def told_apart(self, manifest: Manifest, place: Place | None) -> Manifest:
        """A scenario may have the id of its own game, and then takes a longer one among packs."""
        if not manifest.is_scenario:
            return manifest
        if manifest.requires is None:
            required = [place and self.owner(place)]
        else:
            required = [need.id for need in manifest.requires]
        return replace(manifest, id=manifest.id + NAMESAKE) if manifest.id in required else manifest

    def take_place(self, place: Place) -> str:
        main = main_file(place) or _no_manifest(place)
        paths = [main]
        if not place.path:
            others = set(place.store.walk(skip=("scenarios", "maps", "tests"))) - {main}
            paths += sorted(others, key=fold)
            self.catalogue.add_members(place, first=not place.shipped)
        files: list[Source] = []
        problems: list[Problem] = []
        for path in paths:
            try:
                files.append(self.source(place, path))
            except PackError as error:
                problems += error.problems
                if self.total.exceeded or len(problems) >= MOST_PROBLEMS:
                    break
        if problems:
            raise PackError(problems)
        manifest = self.told_apart(read_manifest(files[0], own_name(place)), place)
        is_open = manifest.requires is None and not (manifest.is_scenario or place.shipped)
        game = game_for_a_mod(self.packs.values()) if is_open else DEFAULT_PACK
        self.take(manifest, files, place, [self.owner(place) or game])
        if self.owner(place) not in self.packs:
            self.take_translations(manifest.id, place)
        return manifest.id

    def take_translations(self, id: str, place: Place) -> None:
        found = read_po_files(place, [ENGLISH] if place.shipped else None)
        self.packs[id] = replace(self.packs[id], translations=tuple(found.values()))
        for path, file in found.items():
            self.files_read.add(place.store.on_disk(path))
            if real := place.store.real(path):
                self.paths[file.source.name] = real

    def take(
        self, manifest: Manifest, files: list[Source], place: Place | None, default: list[str]
    ) -> None:
        id = manifest.id
        if id == ENGINE:
            refuse(manifest.span, f'the id "{id}" is taken', 'give another under "pack"')
        self.started.add(id)
        if len(self.started | self.packs.keys()) > limits.PACKS:
            refuse(manifest.span, f"at most {limits.PACKS} packs can be loaded")
        wanted = manifest.requires
        if wanted is None:
            if id in default and not (place and place.shipped):
                hint = f'name it with "pack: my_mod", or write "requires: []" to replace {id}'
                refuse(manifest.span, f'a mod of "{id}" cannot have the id "{id}" itself', hint)
            wanted = tuple(Need(other, manifest.span) for other in default if other != id)
        requires = self.require(wanted)
        maps: list[MapSource] = []
        if named := _map_named(files):
            folder = posixpath.dirname(place.path) if place else ""
            requires += self.follow_maps(*named, place, folder, maps)
        requires = [other for other in dict.fromkeys(requires) if other != id or manifest.requires]
        shipped = bool(place and place.shipped)
        self.packs[id] = PackSource(id, tuple(files), tuple(requires), tuple(maps), shipped)

    def require(self, wanted: Iterable[Need]) -> list[str]:
        ids = []
        for need in wanted:
            id = need.id
            if id in self.given:
                self.take_place(self.given.pop(id))
            elif id not in self.packs and id not in self.started and id != ENGINE:
                id = self.fetch(need)
            ids.append(id)
        return ids

    def fetch(self, need: Need) -> str:
        place = self.catalogue.find(need.id, "packs", "scenarios")
        if place is None and need.id in plugins.entry_points():
            try:
                self.activate(need.id)
            except plugins.PluginError as error:
                raise fault(need.span, str(error)) from error
            place = self.catalogue.find(need.id, "packs")
            if place is None:
                return need.id
        if place is None:
            known = [*self.packs, *self.given, *self.catalogue.ids("packs", "scenarios")]
            hint = nearest(need.id, [*known, *plugins.entry_points()])
            if not hint.startswith("did"):
                hint = f"give it with --mod, put it in a folder on {PATH_VARIABLE}, or install it"
            if path := _lying_near(need):
                hint = f"add --mod {command_line(shown(path))}, or install it"
            refuse(need.span, f"the pack {quoted(need.id)} is needed, but was not found", hint)
        if manifest := peek(place):
            id = self.told_apart(manifest, place).id
            if id in self.started or id in self.packs:
                return id
        return self.take_place(place)

    def take_map(self, place: Place, layer: str | None) -> None:
        owner = self.owner(place)
        maps = [self.map_source(place, layer, alone=owner is None and not place.shipped)]
        root = top_of(maps[0].file, "a map", "rows:")
        stated = needs(root, "requires")
        default = [Need(owner or DEFAULT_PACK, root.span)]
        requires = self.require(default if stated is None else stated)
        if base := root.get("from"):
            folder = posixpath.dirname(place.path)
            requires += self.follow_maps(base, root.get("layer"), place, folder, maps)
        id = f"map {own_name(place)}"
        self.packs[id] = PackSource(id, (), tuple(requires), tuple(maps), place.shipped, "map")

    def follow_maps(
        self,
        reference: Node | None,
        layer: Node | None,
        place: Place | None,
        folder: str,
        maps: list[MapSource],
    ) -> list[str]:
        """Read a map and those that it is `from` into `maps`, and give the packs they need."""
        requires: list[str] = []
        while reference:
            place = self.find_map(reference, place, folder)
            names = [map.file.name for map in maps]
            if len(maps) >= limits.EXTENDS:
                refuse(reference.span, f"maps may be made from each other {limits.EXTENDS} deep")
            if place.name in names:
                circle = " -> ".join([*names, place.name])
                refuse(reference.span, f"these maps are made from each other in a circle: {circle}")
            maps.append(self.map_source(place, layer.text if layer else None))
            root = top_of(maps[-1].file, "a map", "rows:")
            check_version(root, "format", limits.FORMAT, "pack format")
            requires += self.require(needs(root, "requires") or ())
            reference, layer = root.get("from"), root.get("layer")
            folder = posixpath.dirname(place.path)
        return requires

    def find_map(self, reference: Node, place: Place | None, folder: str) -> Place:
        text = reference.text
        if not text:
            refuse(reference.span, "the id or the path of a map is expected here")
        if place and any(sign in text for sign in "./\\"):
            path = place.store.follow(folder, text, reference.span)
            return Place(place.store, path, place.shipped)
        own = Place(place.store, "", place.shipped).members("maps") if place else {}
        if found := own.get(text) or self.catalogue.find(text, "maps"):
            return found
        beside = place.store.names(folder) if place else {}
        known = [*own, *self.catalogue.ids("maps"), *(n for n in beside if stem(n) == text)]
        raise fault(reference.span, f"there is no map {quoted(text)}", nearest(text, known))

    def map_source(self, place: Place, layer: str | None, alone: bool = False) -> MapSource:
        if is_yaml(place.path):
            return MapSource(self.source(place, place.path))
        folder, name = posixpath.split(place.path)

        def read(relative: str) -> bytes:
            if alone and (data := place.store.read_tileset(folder, relative)) is not None:
                outside = posixpath.join(folder, relative.replace("\\", "/"))
                self.files_read.add(place.store.on_disk(outside))
                return data
            path = place.store.follow(folder, relative, place.name)
            self.files_read.add(place.store.on_disk(path))
            return place.store.read(path, limits.FOREIGN_MAP_BYTES)

        for plugin in plugins.active(self.plugins):
            try:
                text = plugin.read_map(name, read, layer)
            except (PackError, plugins.PluginError):
                raise
            except MelthoenError as error:
                cause = str(error).removeprefix(f"{name}: ").removeprefix("error: ")
                refuse(place.name, cause)
            if text is not None:
                source = text_source(place.name, _WARNING.sub("", text))
                self.count(source, None)
                return MapSource(source, converted=True, warnings=tuple(_WARNING.findall(text)))
        raise _not_a_pack(place)

    def finish(self, settings: Iterable[str]) -> Sources:
        manifests = {id: manifest_of(pack) for id, pack in self.packs.items()}
        packs = load_order(list(self.packs.values()), manifests)
        check_together(packs, manifests)
        return self._with_settings(packs, settings)

    def unordered(self, settings: Iterable[str]) -> Sources:
        """All that has been read, whether or not it can be loaded together."""
        return self._with_settings(list(self.packs.values()), settings)

    def _with_settings(self, packs: list[PackSource], settings: Iterable[str]) -> Sources:
        texts = [*self.settings, *([settings] if isinstance(settings, str) else settings)]
        if len(packs) + len(texts) > limits.PACKS:
            raise MelthoenError(f"at most {limits.PACKS} packs and settings can be loaded")
        for number, text in enumerate(texts, 1):
            file = text_source("--set", printable(text).strip())
            packs.append(PackSource(f"--set {number}", (file,), role="setting"))
        files_read = frozenset(filter(None, self.files_read))
        return Sources(tuple(packs), tuple(sorted(self.plugins)), self.paths, files_read)


def _map_named(files: list[Source]) -> tuple[Node, Node | None] | None:
    """The map file that a pack names, and the layer of it."""
    for file in files:
        if is_rules(file.name) or "map" not in file.text:
            continue
        try:
            map = parse(file).root.get("map")
        except PackError:
            continue  # loading reports it, with every other fault
        if map and map.is_scalar and not map.is_null:
            return map, None
        if map and (base := map.get("from")):
            return base, map.get("layer")
    return None


def _lying_near(need: Need) -> str:
    """A pack by that name beside the one that needs it, or in the current folder. Or ""."""
    folder, name = os.path.split(need.span.source.name)
    folder = os.path.dirname(folder) if fold(stem(name)) == "pack" else folder
    paths = (os.path.join(near, need.id) for near in (folder, "") if is_id(need.id))
    for path in paths:
        if has_manifest(path):
            return path
        if file := next(filter(os.path.isfile, (f"{path}.yaml", f"{path}.zip")), ""):
            return file
    return ""


def _is_save(path: str) -> bool:
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            data = file.read(limits.FILE_BYTES).replace(b"\0", b"")
            is_json = data.lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"{")
            return is_json and b'"melthoen_save"' in data
    return False


def _a_save(path: str) -> PackError:
    hint = f"go on with it by: melthoen resume {command_line(shown(path))}"
    return fault(shown(path), "this is a save, not a scenario or a mod", hint)


def _not_a_pack(place: Place) -> PackError:
    hint = "a pack is a .yaml file, a folder or a .zip; a map may also be .tmx, .tmj or .json"
    if is_rules(place.path):
        hint = 'give its folder, which needs a pack.yaml, or put the rules under "rules: |"'
    elif is_yaml(stem(place.path)):
        hint = f'rename it to "{stem(place.path)}"'
    return fault(place.name, "this is not a kind of file that holds a pack or a map", hint)


def _no_manifest(place: Place) -> NoReturn:
    names = place.store.names()
    hint = 'add one that says "pack: my_mod"'
    for name, is_folder in names.items():
        if fold(name).startswith("pack.") or (is_folder and place.store.find(f"{name}/pack.yaml")):
            hint = f'did you mean "{place.store.name(name)}"?'
            hint = hint if is_folder else f'rename "{shown(name)}" to "pack.yaml"'
    refuse(place.name, "there is no pack.yaml here, so this is not a pack", hint)
