"""A scenario's briefing and each side's point card, as text. They know no one game."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from melthoen.core.api import (
    Content,
    Field,
    Game,
    PieceState,
    Record,
    State,
    listed,
    number_text,
    tr,
    trn,
)
from melthoen.core.api.catalogue import scenario_records, written_at
from melthoen.core.api.reading import Reading
from melthoen.core.api.seen import LOST_SIGHT_OF, told_status
from melthoen.pictures.hands import hands_in
from melthoen.prose.steps import Steps, in_one
from melthoen.prose.winning import Winning, ways_to_win

WIDTH = 96


@dataclass(frozen=True)
class Row:
    """One piece on a point card."""

    id: str
    name: str
    group: str
    fights: bool
    strength: str
    where: str
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Item:
    """One of the scenario's own records, such as an aim."""

    heading: str
    name: str
    side: str | None
    facts: tuple[str, ...]
    description: str


def briefing(game: Game) -> str:
    """The title, the story, how to win, and what else is particular to the scenario."""
    title = game.content.title
    lines = [title, "=" * min(len(title), WIDTH)]
    for paragraph in story(game):
        lines += [*textwrap.wrap(paragraph, WIDTH), ""]
    lines += (line for sentence in set_up(game) for line in _wrapped(sentence, ""))
    for heading, entries in ({tr("How to win"): ways_to_win(game)} | _particulars(game)).items():
        lines += ["", heading, *(line for entry in entries for line in _wrapped(entry, "  "))]
    return "\n".join(lines)


def story(game: Game) -> list[str]:
    return list(filter(str.strip, game.content.story.split("\n")))


def set_up(game: Game) -> list[str]:
    """The length of the game, the map, the sides, and how things stand at first."""
    content, grid = game.content, game.content.map.grid
    size = tr("{rows} rows by {columns} columns", rows=grid.rows, columns=grid.columns)
    map = ", ".join(filter(None, [content.map.name, size]))
    lines = [trn("{n} turn. Map: {map}.", "{n} turns. Map: {map}.", content.turns, map=map)]
    for number, side in enumerate(game.side_records, 1):
        lines.append(tr("Player {n}: {side}.", n=number, side=_side_line(game, side)))
    if start := _start(game):
        lines.append(tr("At the start: {facts}.", facts=", ".join(start)))
    return lines


def _particulars(game: Game) -> dict[str, list[str]]:
    """By heading, the scenario's own records and rules that are not about winning."""
    winning, found = Winning(game), defaultdict(list)
    winning.steps()
    for record in _own_records(game):
        if record not in winning.aims:
            item = _item(game, record)
            whose = f" ({item.side})" if item.side else ""
            facts = f": {'; '.join(item.facts)}" if item.facts else ""
            found[item.heading].append(f"{item.name}{whose}{facts}. {item.description}".strip())
    if special := winning.special_rules():
        found[tr("Special rules")] = special
    return found


def point_card(state: State, side: str, *, in_play: bool = True) -> str:
    """A side's pieces by group, each with its strength now. Without `in_play`, as first listed."""
    index = state.game.sides.index(side)
    rows = rows_of(state, index, in_play=in_play)
    units = [p for p in state.snapshot().pieces if p.side == index and p.type["fights"]]
    strength = number_text(sum(unit.strength for unit in units))
    if not all(unit.has_known_strength for unit in units):
        strength = "?" if strength == "0" else f"{strength} + ?"
    standing = sum(unit.status != "eliminated" for unit in units)
    name = _capital(state.game.side_records[index].name)
    if state.viewer not in (None, side):
        name = tr("{side}, as far as is known", side=name)
    title = trn(
        "{side}: {n} unit, strength {strength}",
        "{side}: {n} units, strength {strength}",
        standing,
        side=name,
        strength=strength,
    )
    score = state.scores[side] if in_play else None
    lines = [title if score is None else tr("{title}, score {score}", title=title, score=score)]
    cells = [(row.id, row.name, row.strength, row.where) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    groups = sorted(dict.fromkeys(row.group for row in rows), key=bool)
    for group in groups:
        lines += [f"  {_capital(group)}"] * bool(group)
        members = [(row, cell) for row, cell in zip(rows, cells, strict=True) if row.group == group]
        for row, cell in sorted(members, key=lambda member: member[0].fights):
            text = "  ".join(part.ljust(width) for part, width in zip(cell, widths, strict=True))
            lines.append(f"    {text}  {', '.join(row.notes)}".rstrip())
    return "\n".join([*lines, *(hand_lines(state, side) if in_play else ())])


def hand_lines(state: State, side: str) -> Iterator[str]:
    """The cards that a side holds, each by the id with which an order names it."""
    values = state.snapshot().side_variables[state.game.sides.index(side)]
    for variable, cards, face_down in hands_in(state, values):
        label = _capital(variable.look.get("label") or state.game.content.spoken(variable.name))
        yield "  " + (tr("{hand}: {n} face down", hand=label, n=face_down) if face_down else label)
        ids = {card: card.id + f" × {n}" * (n > 1) for card, n in cards.items()}
        for card, id in ids.items():
            name = "" if card.name.casefold() == card.id.replace("_", " ").casefold() else card.name
            about = ": ".join(filter(None, (name, " ".join(card.description.split()))))
            yield from _wrapped(f"{id.ljust(max(map(len, ids.values())))}  {about}", "    ")


def as_json(state: State, *, in_play: bool = True) -> dict[str, Any]:
    game, content = state.game, state.game.content
    return {
        "scenario": content.scenario,
        "title": content.title,
        "story": content.story,
        "turns": content.turns,
        "records": [asdict(_item(game, record)) for record in _own_records(game)],
        "how_to_win": ways_to_win(game),
        "cards": {
            id: [asdict(row) for row in rows_of(state, side, in_play=in_play)]
            for side, id in enumerate(game.sides)
        },
    }


def _grouping(content: Content) -> str | None:
    """The unit field, if any, that gathers pieces under records which the scenario lists."""
    own = {record.section for record in scenario_records(content)}
    fields = content.kinds["units"].fields.values()
    groups = (f for f in fields if f.type.name == "record" and f.type.optional and f.type.of in own)
    unset = (f for f in groups if not any(t[f.name] for t in content.records["units"].values()))
    return next((field.name for field in unset), None)


def rows_of(state: State, side: int, *, in_play: bool = True) -> list[Row]:
    content = state.game.content
    grouping, reported = _grouping(content), content.report.get("strength", "")
    skipped = {"name", "description", "fights", reported, grouping}
    rows = []
    for piece in (piece for piece in state.snapshot().pieces if piece.side == side):
        type, base = piece.type, piece.type.base
        name = type.name if type.name == base.name else f"{type.name} ({base.name.lower()})"
        strength = number_text(piece.strength) if type["fights"] else ""
        if not piece.has_known_strength:
            strength = "?"
        elif strength and type.get(reported) is not None and in_play:
            strength += f"/{number_text(type[reported] or 0)}"
        group = type[grouping].name if grouping and type[grouping] else ""
        where = (
            told_status(content, piece.status)
            if piece.hex is None
            else content.map.grid.label(piece.hex)
        )
        if piece.status == LOST_SIGHT_OF and piece.last_hex is not None:
            where = tr("last seen in {hex}", hex=content.map.grid.label(piece.last_hex))
        notes = (
            () if piece.status == "eliminated" else tuple(_notes(state, piece, skipped, in_play))
        )
        rows.append(Row(piece.id, _capital(name), group, type["fights"], strength, where, notes))
    return rows


def _notes(
    state: State, piece: PieceState, skipped: set[str | None], in_play: bool
) -> Iterator[str]:
    """Its state, its own figures and, for one that does not fight, its coefficients."""
    game, content, type = state.game, state.game.content, piece.type
    for name, value in piece.variables.items():
        field = content.variables["unit"][name]
        if name in skipped or value in (None, field.default):
            continue
        is_shown = in_play and field.look.get("show") not in (None, "nowhere")
        if name == content.report.get("state"):
            is_flag = isinstance(value, bool)
            yield _fact(game, field, value) if is_flag else state.words.text(value, field.type)
        elif (field.required and value) or is_shown:
            yield _fact(game, field, value, state)
    for name, field in content.kinds["units"].fields.items():
        if name in skipped or name in piece.variables:
            continue
        is_number = field.type.name == "number" and not field.required
        coefficient = not type["fights"] and is_number and type.base[name] != field.default
        if coefficient or type[name] != type.base[name]:
            yield _fact(game, field, type[name], state)


def _fact(game: Game, field: Field, value: Any, state: State | None = None) -> str:
    label = field.look.get("label") or game.content.spoken(field.name)
    if isinstance(value, bool):
        return str(label) if value else tr("not {flag}", flag=label)
    if state is None and field.type.name == "unit":
        return f"{label} {game.content.pieces[value].id}"
    return f"{label} {(state or game).words.text(value, field.type)}"


def _own_records(game: Game) -> list[Record]:
    """Those that the scenario brings, but for the groups on its point cards."""
    grouping = _grouping(game.content)
    on_cards = game.content.kinds["units"].fields[grouping].type.of if grouping else ""
    return [record for record in scenario_records(game.content) if record.section != on_cards]


def _item(game: Game, record: Record) -> Item:
    content = game.content
    kind, node = content.kinds[record.section], written_at(content, record.section, record.id)
    side, facts, meanings = None, [], []
    given = [name for name in node.entries if name in kind.fields]
    for name in given:
        field, value = kind.fields[name], record[name]
        if name in ("name", "description") or value is None:
            continue
        if field.type.name == "side" and side is None:
            side = game.side_records[value].name
            continue
        written = node.part(name).items
        if field.type.name == "area" and written and all(item.text for item in written):
            facts.append(
                f"{content.spoken(name)} {listed(_place(content, item.text) for item in written)}"
            )
        elif field.type.name != "code":
            facts.append(_fact(game, field, value))
        elif not record.description:
            reading = Reading(game)
            told = in_one(Steps(reading, record).code(reading.code(record, name)))
            facts.append(f"{content.spoken(name)} ({told})")
        if field.type.optional or field.type.name == "flag":
            meanings.append(field.description)
    layers = content.map.layers.values()
    if hexes := [hex for layer in layers for hex, value in layer.items() if value is record]:
        facts.append(tr("at {hexes}", hexes=listed(map(content.map.grid.label, sorted(hexes)))))
    numbered = record.id.removeprefix(f"{record.section}_").isdigit()
    name = (
        f"{content.phrasebook.term(kind.singular)} {record.index + 1}"
        if numbered and not node.get("name")
        else record.name
    )
    description = record.description or " ".join(meanings)
    return Item(
        _capital(content.spoken(kind.section)), _capital(name), side, tuple(facts), description
    )


def _side_line(game: Game, side: Record) -> str:
    fields = game.content.kinds["sides"].fields
    facts = [
        _fact(game, field, side[name])
        for name, field in fields.items()
        if name not in ("name", "description") and side[name] not in (None, field.default)
    ]
    return ", ".join([side.name, *facts])


def _start(game: Game) -> Sequence[str]:
    content = game.content
    return [
        _fact(game, field, content.start[name])
        for name, field in content.variables["game"].items()
        if field.look.get("show") != "nowhere"
        if content.start[name] != field.default or field.look.get("show") == "status"
    ]


def _wrapped(text: str, indent: str) -> list[str]:
    hanging = indent + "    " * (len(indent) < 4)
    return textwrap.wrap(
        text, WIDTH, initial_indent=indent, subsequent_indent=hanging, break_on_hyphens=False
    )


def _place(content: Content, id: str) -> str:
    """A region, or a record on the map, as a scenario writes it."""
    named = (r.name for r in content.map.places if r.id == id and r.name != r["name"])
    return next(named, content.spoken(id))


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
