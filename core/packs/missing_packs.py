"""Finding the installed pack that has a name, or a piece, which the loaded packs lack."""

import importlib.util
import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from importlib.machinery import PathFinder

from melthoen.core.diagnostics.errors import MelthoenError, Problem
from melthoen.core.diagnostics.phrases import listing
from melthoen.core.packs import plugins
from melthoen.core.packs.files import Place, has_manifest, is_rules, place_of
from melthoen.core.packs.installed import Catalogue, main_file, peek, stamp
from melthoen.core.packs.merging import listed
from melthoen.core.packs.shipped import DEFAULT_PACK
from melthoen.core.packs.yaml_nodes import Node, parse

_UNKNOWN = re.compile(r'(there is no|has no|is called|cannot be|^the new)([a-z, ]*) "(\w+)"')
_DECLARED = re.compile(r"^ *(value|procedure|action|event|window|type|rule|law) +(\w+)", re.M)
_SIGNATURE = re.compile(r"""["'](\w+)\([^()\n]*\) gives """)
_NO_NAMES = ("sides", "map", "start", "tests", "grid", "report")


@dataclass
class _Supplier:
    requires: frozenset[str]
    names: set[str] = field(default_factory=set)
    sections: set[str] = field(default_factory=set)
    members: set[str] = field(default_factory=set)
    """The fields and variables that it gives to other packs' things, and its values."""
    piece_types: set[str] = field(default_factory=set)
    """The types of the pieces that it gives to a player of any scenario."""


def with_missing_pack(problem: Problem, loaded: Collection[str]) -> Problem:
    """An error about an unknown name, now naming the pack that has it, if one is installed."""
    unknown = _UNKNOWN.search(problem.message)
    if problem.severity != "error" or not unknown or unknown[2] == " hex":
        return problem
    if problem.hint.startswith(f'"{unknown[3]}" is '):
        return problem
    name, is_member = unknown[3], re.search("field|key|variable", unknown[2])
    suppliers = _suppliers(stamp())
    found = {
        id: one
        for id, one in suppliers.items()
        if id not in loaded and (name in one.members or (name in one.names and not is_member))
        if _fits(id, suppliers, loaded)
    }
    ids = [id for id, one in found.items() if one.requires.isdisjoint(found)]
    # A pack may only be changing a thing that is here already.
    here = (suppliers[id] for id in loaded if id in suppliers)
    if not ids or any(name in one.names or name in one.members for one in here):
        return problem
    packs = listing([f'"{id}"' for id in ids], "or")
    hint = f'"{name}" comes with the pack {packs}: add "requires: [{ids[0]}]"'
    if problem.span.source.name == "--set":
        hint = f'"{name}" comes with the pack {packs}: add --mod {ids[0]}'
    guess = f"; or {problem.hint}" * problem.hint.startswith("did")
    return replace(problem, hint=hint + guess)


def packs_with_piece(type: str, loaded: Collection[str]) -> list[str]:
    """The installed mods that would give a side a piece of a type."""
    suppliers = _suppliers(stamp())
    giving = (id for id, one in suppliers.items() if type in one.piece_types)
    return [id for id in giving if id not in loaded and _fits(id, suppliers, loaded)]


def installed_sections() -> set[str]:
    """The kinds that any installed pack declares."""
    return {section for one in _suppliers(stamp()).values() for section in one.sections}


def _fits(id: str, suppliers: dict[str, _Supplier], loaded: Collection[str]) -> bool:
    """Whether a pack is for the game that is loaded, and not for another."""
    under = [id]
    for other in under:
        under += suppliers[other].requires.difference(under) if other in suppliers else ()
    return any(other in loaded for other in under)


@lru_cache(maxsize=4)
def _suppliers(installed: object) -> dict[str, _Supplier]:
    """By id, for one `stamp` of what is installed. No plugin is imported to find out."""
    catalogue, found = Catalogue({}), {}
    catalogue.add_path()
    for id, find in catalogue.shelves["packs"].items():
        with suppress(MelthoenError):
            found[id] = _read(find())
    for name, entry in plugins.entry_points().items():
        with suppress(MelthoenError, ImportError, OSError, ValueError):
            module = _file_of(entry.module)
            folder = os.path.join(os.path.dirname(module), "pack")
            if module and has_manifest(folder):
                found[name] = _read(place_of(folder, {}))
                with open(module, encoding="utf-8") as file:
                    found[name].names.update(_SIGNATURE.findall(file.read()))
    return found


def _file_of(module: str) -> str:
    """Where a module lies, or "". Not even the packages around it are imported."""
    top, *inner = module.split(".")
    spec = importlib.util.find_spec(top)
    for name in inner:
        spec = spec and PathFinder.find_spec(name, list(spec.submodule_search_locations or ()))
    return (spec and spec.origin) or ""


def _read(place: Place) -> _Supplier:
    manifest = peek(place)
    stated = manifest.requires if manifest else ()
    found = _Supplier(frozenset([DEFAULT_PACK] if stated is None else (n.id for n in stated)))
    paths = [main_file(place)] if place.path else place.store.walk(("scenarios", "maps", "tests"))
    for path in filter(None, paths):
        source = place.store.source(path)
        for kind, name in _DECLARED.findall(source.text):
            (found.members if kind == "value" else found.names).add(name)
        if not is_rules(path):
            root = parse(source).root
            found.names.update(_names(root))
            found.sections.update(root.part("kinds").entries)
            found.members.update(_members(root))
            found.piece_types.update(_piece_types(root))
    return found


def _names(root: Node) -> Iterator[str]:
    for section in root.without(*_NO_NAMES, "variables").entries.values():
        yield from section.entries
    for kind in root.part("kinds").entries.values():
        singular = kind.part("singular").text
        yield from (singular, singular.title().replace("_", ""))
    for phase in root.part("phases").entries.values():
        tags = phase.part("tags")
        yield from (tag.text for tag in (*tags.items, *listed(tags, "add")))


def _piece_types(root: Node) -> Iterator[str]:
    for name, side in root.part("sides").entries.items():
        if name.startswith("player "):
            units = side.part("units")
            yield from (item.part("type").text for item in (*units.items, *listed(units, "add")))


def _members(root: Node) -> Iterator[str]:
    for kind in root.part("kinds").entries.values():
        yield from () if kind.get("singular") else kind.part("fields").entries
    for variables in root.part("variables").entries.values():
        for name, variable in variables.entries.items():
            yield from (name, variable.part("layer").text)
