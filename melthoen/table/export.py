"""A position as a scenario file that needs neither the scenario nor the map that it came from."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import yaml

from melthoen.core.api import NEVER, Content, Excerpt, Game, PackError, Piece, Sources, State
from melthoen.core.api.files import is_rules
from melthoen.core.api.packs import MANIFEST_KEYS, PackSource, add_text, load_content
from melthoen.core.api.spelling import own_values, spelt
from melthoen.modding.diff import changes
from melthoen.modding.scenario_checks import start_problems
from melthoen.pictures.looks import written
from melthoen.table.setup import hastened
from melthoen.tiled.to_map_file import map_sections
from melthoen.yaml_text import as_comment, inline, scalar, to_yaml

_WRITTEN_AFRESH = (*MANIFEST_KEYS, "turns", "start", "sides", "regions", "map", "rules", "tests")
_IN_PLAY = ("present", "waiting")
_MAPPING = "tag:yaml.org,2002:map"


@dataclass(frozen=True)
class Exported:
    name: str
    text: str
    problems: str
    """What `check` says against it, such as a rule that names a piece which has been removed,
    and whatever in it is not as it was in the game."""


def export(state: State, *, fresh: bool) -> Exported:
    """The file holds the settings, and requires the mods that are installed.

    The user's own mods are written into it, unless their rules would then not be the same.
    """
    game, scenario = state.game, _scenario(state.game)
    needed = next(pack.builds_on for pack in game.content.packs if pack.id == scenario.id)
    packs = [p for p in game.sources.packs if p.role == "pack" and p is not scenario]
    mods = [pack for pack in packs if pack.id not in needed]
    found = _export(state, mods, [mod for mod in mods if not mod.shipped], fresh)
    if found.problems and not all(mod.shipped for mod in mods):
        return min(found, _export(state, mods, [], fresh), key=lambda one: one.problems.count("\n"))
    return found


def _export(
    state: State, mods: list[PackSource], written_in: list[PackSource], fresh: bool
) -> Exported:
    game, scenario = state.game, _scenario(state.game)
    id = f"{game.content.scenario.removesuffix('_setup')}_setup"
    loaded = {pack.id: pack for pack in game.content.packs}
    required = [mod for mod in mods if mod not in written_in]
    is_variant = any(scenario.id in loaded[mod.id].builds_on for mod in required)
    held = written_in if is_variant else [scenario, *written_in]
    packs = [p for p in game.sources.packs if p.role == "pack" and p not in held]
    base = Sources(tuple(packs), game.sources.plugins)
    wanted = [id for pack in (scenario, *written_in) for id in pack.requires]
    wanted += [scenario.id, *(mod.id for mod in required)]
    requires = [id for id in dict.fromkeys(wanted) if all(id != pack.id for pack in held)]
    content = _content_now(state, fresh)
    needs = [pack.id for pack in packs if not pack.shipped]
    text = _notes(state, needs, [mod.id for mod in written_in], fresh) + to_yaml(
        _head(state, id, requires, fresh),
        {"sides": _sides(state, content, base)},
        _own_sections(game, held, required),
        _rules([excerpt for pack in held for excerpt in loaded[pack.id].rules]),
        {"map": _map(content)},
    )
    return Exported(f"{id}.yaml", text, "\n".join(_problems(state, base, text, f"{id}.yaml")))


def _scenario(game: Game) -> PackSource:
    id = [pack.id for pack in game.content.packs if pack.is_scenario][-1]
    return next(pack for pack in game.sources.packs if pack.id == id)


def _problems(state: State, base: Sources, text: str, name: str) -> list[str]:
    try:
        game = Game(add_text(base, text, name))
    except PackError as error:
        return [str(found) for found in error.problems if found.severity == "error"]
    errors = [str(found) for found in start_problems(game) if found.severity == "error"]
    return [*errors, *_differences(state, game)]


def _differences(state: State, exported: Game) -> Iterator[str]:
    """A mod loads after a scenario that it is given with, but before one that requires it."""
    standing = {p.id for p in state.snapshot().pieces if p.status in _IN_PLAY}
    for piece in exported.content.pieces:
        if piece.id not in standing:
            yield f"{piece.span}: this adds {piece.id}, which is not in the set-up"
    for change in changes(state.game, exported):
        if change.path.partition(".")[0] not in _WRITTEN_AFRESH:
            yield f"the file's rules are not the game's: {change}"


def _notes(state: State, needed: list[str], written_in: list[str], fresh: bool) -> str:
    lines = [f"Set up from the scenario {state.game.content.scenario}."]
    if not fresh and state.turn > 1:
        lines.append(f"Its turn {state.turn} is turn 1 here: adjust any rule that names a turn.")
    if written_in:
        lines.append(f"The rules and figures of {', '.join(written_in)} are written into it.")
    if needed:
        lines.append(f"It needs {', '.join(needed)}: give each with --mod.")
    return "".join(f"{as_comment(line)}\n" for line in lines)


def _head(state: State, id: str, requires: list[str], fresh: bool) -> dict[str, Any]:
    content = state.game.content
    turns = content.turns if fresh else max(1, content.turns + 1 - max(1, state.turn))
    phase = content.start_phase if fresh else state.course.phase
    start = {"phase": phase.id} if phase else {}
    start |= _unusual(content, "game", state.snapshot().variables)
    head = {
        "scenario": id,
        "title": content.title,
        "requires": inline(requires),
        "turns": str(turns),
        "start": start and inline(start),
    }
    return {key: value for key, value in head.items() if value}


def _rules(excerpts: Sequence[Excerpt]) -> dict[str, Any]:
    code = "\n\n".join(textwrap.dedent(excerpt.text).strip() for excerpt in excerpts)
    return {"rules": scalar(f"{code}\n", "|")} if code else {}


def _map(content: Content) -> dict[str, Any]:
    sections = map_sections(replace(content, pieces=()))
    return {key: value for part in sections for key, value in part.items() if key != "requires"}


def _content_now(state: State, fresh: bool) -> Content:
    """The content as if its files gave the map and all the pieces as they stand."""
    content, now = state.game.content, state.snapshot()
    span = content.packs[-1].span
    pieces = []
    for piece in now.pieces:
        gone_by = 0 if fresh else max(0, state.turn - 1) if piece.hex is None else NEVER
        type = hastened(piece.type, gone_by)
        pieces.append(Piece(piece.id, piece.side, type, piece.hex, piece.variables, span))
    layers = {
        name: {h: x for h, x in values.items() if x != content.variables["hex"][name].default}
        for name, values in now.hex_variables.items()
    }
    map = replace(content.map, terrain=tuple(now.terrain), hexsides=now.hexsides, layers=layers)
    return replace(content, map=replace(map, links=now.links), pieces=tuple(pieces))


def _unusual(content: Content, owner: str, values: Mapping[str, Any]) -> dict[str, Any]:
    declared = content.variables.get(owner, {})
    return {
        name: spelt(content, value, declared[name].type)
        for name, value in values.items()
        if value != declared[name].default
    }


def _look(look: Any) -> dict[str, Any]:
    return {"look": look} if look else {}


def _sides(state: State, content: Content, base: Sources) -> dict[str, Any]:
    inherited = load_content(base).pieces if _has_scenario(content, base) else ()
    now = state.snapshot()
    sides: dict[str, Any] = {}
    for index, (id, side) in enumerate(content.records["sides"].items()):
        fields = {
            name: spelt(content, value, field.type)
            for name, field in content.kinds["sides"].fields.items()
            if (value := side.get(name)) not in (None, "", field.default, id)
        }
        fields |= _look(written(side)) | _unusual(content, "side", now.side_variables[index])
        sides[id] = {name: inline(value) for name, value in fields.items()}
        units = [
            inline(_unit(content, piece))
            for piece, standing in zip(content.pieces, now.pieces, strict=True)
            if piece.side == index and standing.status in _IN_PLAY
        ]
        old = [piece.id for piece in inherited if piece.side == index]
        sides[id]["units"] = {"remove": inline(old), "add": units} if old else units
    return sides


def _has_scenario(content: Content, base: Sources) -> bool:
    """Whether the scenario is a variant of another, whose pieces must then be taken away."""
    ids = {pack.id for pack in base.packs}
    return any(pack.is_scenario and pack.id in ids for pack in content.packs)


def _unit(content: Content, piece: Piece) -> dict[str, Any]:
    found = {"id": piece.id, "type": piece.type.id}
    if piece.at is not None:
        found["at"] = content.map.grid.label(piece.at)
    usual = written(piece.type.base)
    look = {key: value for key, value in written(piece.type).items() if usual.get(key) != value}
    return found | own_values(content, piece) | _look(look)


def _own_sections(
    game: Game, held: list[PackSource], required: list[PackSource]
) -> yaml.MappingNode:
    """All else that some packs and the settings say, but for what a later mod changes."""
    own = yaml.MappingNode(_MAPPING, [])
    for pack in game.sources.packs:
        if pack in held or pack in required or pack.role == "setting":
            given = _setting(pack.files[0].text) if pack.role == "setting" else _sections(pack)
            _give_way(own, given)
            if pack not in required:
                _merge(own, given)
    return own


def _give_way(own: yaml.MappingNode, later: yaml.MappingNode) -> None:
    given, kept = {key.value: value for key, value in later.value}, []
    for key, value in own.value:
        other = given.get(key.value)
        if isinstance(value, yaml.MappingNode) and isinstance(other, yaml.MappingNode):
            _give_way(value, other)
        if other is None or isinstance(other, yaml.MappingNode) or key.value == "remove":
            kept.append((key, value))
    own.value = kept


def _setting(text: str) -> yaml.MappingNode:
    """One such as "section.id.field=5", as a file would give it."""
    path, _, value = text.partition("=")
    first, *keys = [key.strip() for key in path.split(".")]
    node = yaml.compose(value, yaml.BaseLoader)
    for key in reversed(keys):
        node = yaml.MappingNode(_MAPPING, [(scalar(key), node)])
    return yaml.MappingNode(_MAPPING, [] if first in _WRITTEN_AFRESH else [(scalar(first), node)])


def _sections(pack: PackSource) -> yaml.MappingNode:
    whole = yaml.MappingNode(_MAPPING, [])
    for file in pack.files:
        root = None if is_rules(file.name) else yaml.compose(file.text, yaml.BaseLoader)
        if isinstance(root, yaml.MappingNode):
            root.value = [pair for pair in root.value if pair[0].value not in _WRITTEN_AFRESH]
            _merge(whole, root)
    return whole


def _merge(into: yaml.MappingNode, more: yaml.MappingNode) -> None:
    there = {key.value: value for key, value in into.value}
    for key, value in more.value:
        old = there.get(key.value)
        if isinstance(old, yaml.MappingNode) and isinstance(value, yaml.MappingNode):
            _merge(old, value)
        elif isinstance(old, yaml.SequenceNode) and isinstance(value, yaml.SequenceNode):
            old.value += value.value
        else:
            into.value.append((key, value))
