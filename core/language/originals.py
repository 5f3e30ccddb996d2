"""All that some packs can show a player, as the entries of a `.po` file."""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from melthoen.core import types
from melthoen.core.language.declarations import Rulebook
from melthoen.core.language.symbols import Meanings
from melthoen.core.packs.content import Content, Field, Record
from melthoen.core.packs.files import is_rules, opening_comment, stem
from melthoen.core.packs.sources import Sources
from melthoen.core.packs.translations import LABELS
from melthoen.core.packs.yaml_nodes import Node, parse
from melthoen.core.translation.phrasebook import WORDS
from melthoen.grammar import tree
from melthoen.grammar.parser import unquote
from melthoen.grammar.positions import Span


class Original(NamedTuple):
    context: str
    text: str
    span: Span
    note: str
    """What it is, for the translator."""
    is_plural: bool = False
    plural: str = ""
    """Its wording for several, if that is another."""
    other_files: tuple[str, ...] = ()


def originals_in(
    sources: Sources, content: Content, rules: Rulebook, meanings: Meanings
) -> Iterator[Original]:
    """Of packs that were loaded with no translations."""
    found = (
        *_titles(content),
        *_records(content),
        *(() if content.scenario else _waiting_sides(sources)),
        *_declared(content),
        *_rules(rules, content.records["phases"]),
        *_sentences(content, meanings),
        *(
            each
            for name in _local_names(line for lines in meanings.code.values() for line in lines)
            for each in _word(name.text, name.span, "a name in the steps of the rulebook")
        ),
    )
    return (each._replace(text=each.text.strip()) for each in found if each.text.strip())


def _word(id: str, span: Span, note: str, description: str = "") -> Iterator[Original]:
    yield Original(WORDS, id.replace("_", " "), span, note)
    yield Original("", description, span, f"About {note}")


def _titles(content: Content) -> Iterator[Original]:
    for pack in content.packs:
        yield Original("", pack.title, pack.span, f"The title of {pack.id}")
        yield Original("", pack.description, pack.span, f"About {pack.id}")
    top = content.packs[-1].span
    yield Original("", content.title, top, "The scenario's title")
    yield Original("", content.story, content.where("story") or top, "The scenario's story")
    yield Original("", content.map.name, content.where("map") or top, "The map's name")
    yield Original("", content.map.description, content.where("map") or top, "About the map")


def _records(content: Content) -> Iterator[Original]:
    for section, records in content.records.items():
        for id, record in records.items():
            if not id.removeprefix(f"{section}_").isdigit() or content.where(section, id, "name"):
                yield Original(section, record.name, record.span, f"The name of {record!r}")
            yield Original("", record.description, record.span, f"About {record!r}")
            yield from _label(record, record.span, repr(record))
    for piece in content.pieces:
        yield Original("units", piece.type.name, piece.span, f"The name of the piece {piece.id}")


def _waiting_sides(sources: Sources) -> Iterator[Original]:
    """From the YAML, as a mod that is loaded without a scenario has no sides and no pieces."""
    files = (file for pack in sources.packs if pack.role == "pack" for file in pack.files)
    for file in files:
        if not is_rules(file.name) and "sides" in file.text:
            for side in parse(file).root.part("sides").entries.values():
                yield from _names_under(side, "sides")


def _names_under(node: Node, section: str) -> Iterator[Original]:
    if name := node.get("name"):
        yield Original(section, name.text, name.span, "The name of a side or of one piece")
    for inner in node.items if node.is_list else node.entries.values():
        yield from _names_under(inner, "units")


def _label(owner: Record | Field, span: Span, what: str) -> Iterator[Original]:
    look = owner.look if isinstance(owner, Field) else owner.get("look")
    yield Original(LABELS, (look or {}).get("label") or "", span, f"The label of {what}")


def _fields(fields: Iterable[Field], what: str) -> Iterator[Original]:
    for field in fields:
        yield from _word(field.name, field.span, f"{what} {field.name}", field.description)
        yield from _label(field, field.span, field.name)


def _declared(content: Content) -> Iterator[Original]:
    for id, kind in content.kinds.items():
        yield from _word(id, kind.span, f"the kind {id}", kind.description)
        yield from _word(kind.singular, kind.span, f"one of the {id}")
        yield from _fields(kind.fields.values(), f"the {kind.singular}'s field")
    for owner, variables in content.variables.items():
        yield from _fields(variables.values(), f"the {owner}'s variable")
    yield from _fields(content.asked_regions.values(), "the region")
    for id in content.regions:
        yield from _word(id, content.where("regions", id) or content.packs[-1].span, "a region")
    for id, constant in content.constants.items():
        yield from _word(id, constant.span, f"the constant {id}", constant.description)
    for id, table in content.tables.items():
        yield from _word(id, table.span, f"the table {id}", table.description)
        yield Original("", table.name, table.span, f"The title of the table {id}")
        for part in table.parts:
            yield from _word(part, table.span, f"a part of the table {id}")


def _rules(rules: Rulebook, phases: Container[str]) -> Iterator[Original]:
    for found in rules:
        note = f"the {found.kind} {found.name}"
        yield from _word(found.name, found.span, note, found.description)
        for name in found.part("names") if found.kind == "action" else ():
            if name.text not in phases:
                yield from _word(name.text, name.span, "a tag of phases, or a window")
    for file in dict.fromkeys(found.span.source for found in rules):
        if is_rules(file.name):
            about = opening_comment(file.text)
            yield from _word(stem(file.name), Span(file), "a chapter of the rulebook", about)
    for clause in rules.clauses:
        for name in clause.targets if clause.kind in ("on_start", "on_end") else ():
            if name.text not in phases:
                yield from _word(name.text, name.span, "a time at which a rule runs")
        for word in ("old", "new") if clause.kind == "on_change" else ():
            yield from _word(word, clause.span, "a value before or after a change")
    lines = [line for action in rules["action"].values() for line in action.lines]
    lines += [clause.node for clause in rules.clauses if clause.kind == "extend"]
    for node in (node for line in lines for node in line.walk() if node.kind.startswith("choose")):
        name = node[1 if node.kind == "choose_group" else 0]
        yield from _word(name.text, name.span, "a choice in an order")
        for marker in (part for part in node.parts[1:-1] if part.kind == "TEXT"):
            yield from _word(unquote(marker), marker.span, "the word before a choice in an order")
    for name in _local_names([found.node for found in rules]):
        yield from _word(name.text.lower(), name.span, "a name in the steps of the rulebook")


def _local_names(lines: Iterable[tree.Node]) -> Iterator[tree.Node]:
    places = {"let": 0, "loop": 0, "parameter": 0, "bundle": 0, "choose_group": 0, "each": 1}
    nodes = (node for line in lines for node in line.walk())
    return (node[places[node.kind]] for node in nodes if node.kind in places)


def _sentences(content: Content, meanings: Meanings) -> Iterator[Original]:
    """Lines and refusals, and the texts that can fill their gaps."""
    fields: set[str] = set()
    shows_others = False
    for message in meanings.messages:
        owner = message.owner
        note = f"Said by the {owner.kind} {owner.name}" if owner else "Said by a record's code"
        if any(isinstance(part, str) for part in message.parts):
            yield Original("", message.original, message.span, note, message.is_plural)
        for formula, type in zip(message.formulas, message.types, strict=True):
            if (type.item or type).present() == types.TEXT:
                fields |= {node[1].text for node in formula.walk() if node.kind == "field"}
                shows_others |= formula.kind != "field" or not _is_field(content, formula[1].text)
    for section, records in content.records.items():
        for name in sorted((fields & content.kinds[section].fields.keys()) - {"name"}):
            for record in records.values():
                yield from _texts(record[name], record.span, f"The {name} of {record!r}")
    if shows_others:
        for node in meanings.types:
            if node.kind == "TEXT":
                yield Original("", unquote(node), node.span, "A text that may fill a gap")
        for variables in content.variables.values():
            for field in variables.values():
                yield from _texts(field.default, field.span, f"What {field.name} holds at first")
        for id, constant in content.constants.items():
            yield from _texts(constant.value, constant.span, f"The constant {id}")
        for id, table in content.tables.items():
            yield from _texts(table.cells, table.span, f"A cell of the table {id}")
        for id, faces in content.faces.items():
            yield from _texts(faces.bands.values, content.records["dice"][id].span, "A die's face")


def _is_field(content: Content, name: str) -> bool:
    return any(name in kind.fields for kind in content.kinds.values())


def _texts(value: object, span: Span, note: str) -> Iterator[Original]:
    if isinstance(value, str):
        yield Original("", value, span, note)
    elif isinstance(value, tuple | list):
        yield from (text for item in value for text in _texts(item, span, note))
