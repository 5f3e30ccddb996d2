"""A position as a scenario file that needs neither the scenario nor the map that it came from."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import yaml

from melthoen.core.api import NEVER, Content, Game, PackError, Piece, Sources, State
from melthoen.core.api.files import is_rules
from melthoen.core.api.packs import PackSource, add_text, load_content
from melthoen.core.api.spelling import own_values, spelt
from melthoen.modding.scenario_checks import start_problems
from melthoen.pictures.looks import written
from melthoen.table.setup import hastened
from melthoen.tiled.to_map_file import map_sections
from melthoen.yaml_text import as_comment, inline, scalar, to_yaml

_WRITTEN_AFRESH = (
    *("scenario", "title", "requires", "turns", "start", "sides", "regions", "map"),
    *("rules", "tests"),
)


@dataclass(frozen=True)
class Exported:
    name: str
    text: str
    problems: str
    """What `check` says against it, such as a rule that names a piece which has been removed."""


def export(state: State, *, fresh: bool) -> Exported:
    """The file requires the game's mods only if it passes `check` with them, and not without."""
    game = state.game
    scenario = _scenario(game)
    id = f"{game.content.scenario.removesuffix('_setup')}_setup"
    builds_on = next(pack.builds_on for pack in game.content.packs if pack.id == scenario.id)
    others = [p for p in game.sources.packs if p.role == "pack" and p is not scenario]
    mods = [pack.id for pack in others if pack.id not in builds_on]
    tries = []
    for needed in dict.fromkeys([(), tuple(mods)]):
        packs = tuple(pack for pack in others if pack.id in builds_on or pack.id in needed)
        base = Sources(packs, game.sources.plugins)
        notes = _notes(state, [p.id for p in packs if not p.shipped], [] if needed else mods, fresh)
        text = notes + _text(state, id, [*scenario.requires, *needed], base, fresh)
        tries.append(Exported(f"{id}.yaml", text, _problems(base, text, f"{id}.yaml")))
        if not tries[-1].problems:
            break
    return min(tries, key=lambda found: found.problems.count(": error: "))


def _scenario(game: Game) -> PackSource:
    id = [pack.id for pack in game.content.packs if pack.is_scenario][-1]
    return next(pack for pack in game.sources.packs if pack.id == id)


def _problems(base: Sources, text: str, name: str) -> str:
    try:
        problems = start_problems(Game(add_text(base, text, name)))
    except PackError as error:
        problems = list(error.problems)
    return "\n".join(str(found) for found in problems if found.severity == "error")


def _notes(state: State, needed: list[str], left_out: list[str], fresh: bool) -> str:
    lines = [f"Set up from the scenario {state.game.content.scenario}."]
    if not fresh and state.turn > 1:
        lines.append(f"Its turn {state.turn} is turn 1 here: adjust any rule that names a turn.")
    if needed:
        lines.append(f"It needs {', '.join(needed)}: give each with --mod.")
    if left_out:
        lines.append(f"It was set up under {', '.join(left_out)}, which it can do without.")
    return "".join(f"{as_comment(line)}\n" for line in lines)


def _text(state: State, id: str, requires: list[str], base: Sources, fresh: bool) -> str:
    game, content = state.game, _content_now(state, fresh)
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
    rules = next(pack.rules for pack in content.packs if pack.id == _scenario(game).id)
    code = "\n\n".join(textwrap.dedent(excerpt.text).strip() for excerpt in rules)
    sections = map_sections(replace(content, pieces=()))
    map = {key: value for part in sections for key, value in part.items() if key != "requires"}
    return to_yaml(
        {key: value for key, value in head.items() if value},
        {"sides": _sides(state, content, base)},
        _copied(_scenario(game)),
        {"rules": scalar(f"{code}\n", "|")} if code else {},
        {"map": map},
    )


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
            if piece.side == index and standing.status in ("present", "waiting")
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


def _copied(scenario: PackSource) -> yaml.MappingNode:
    """All else that the scenario's files say, such as its story, aims and own unit types."""
    whole = yaml.MappingNode("tag:yaml.org,2002:map", [])
    for file in scenario.files:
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
