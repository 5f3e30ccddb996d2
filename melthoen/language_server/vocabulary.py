"""The names that a set of packs knows, each with its meaning."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from melthoen.core import types
from melthoen.core.api import Field, Record, Span, Type
from melthoen.core.language import members, names
from melthoen.core.language.built_ins import FUNCTIONS
from melthoen.core.language.context import Context
from melthoen.core.language.typenames import UNIT_TYPE


@dataclass(frozen=True)
class Name:
    """`kind` is as in the compiler's `Use`: a sort of declaration, a section, "field" and so on."""

    text: str
    kind: str
    description: str = ""
    declared: Span | None = None
    type: Type | None = None


def keywords(words: str) -> list[Name]:
    return [Name(word.strip(), "keyword") for word in words.split(",")]


def of_record(record: Record) -> Name:
    return Name(record.id, record.section, record["description"] or "", record.span)


def of_field(field: Field, kind: str = "field") -> Name:
    return Name(field.name, kind, field.description, field.span, field.type)


def records(context: Context, section: str) -> list[Name]:
    return [of_record(record) for record in context.content.records.get(section, {}).values()]


def declared(context: Context, *kinds: str) -> list[Name]:
    found = (one for kind in kinds for one in context.book[kind].values())
    return [Name(one.name, one.kind, one.description, one.span) for one in found]


def phases(context: Context) -> list[Name]:
    every = context.content.records.get("phases", {}).values()
    tags = [Name(tag, "phase tag") for phase in every for tag in phase["tags"]]
    return [*tags, *map(of_record, every)]


def sections(context: Context) -> list[Name]:
    return [Name(k.section, "kind", k.description, k.span) for k in context.content.kinds.values()]


def type_names(context: Context) -> list[Name]:
    return [*declared(context, "type"), *(Name(name, "type") for name in context.types.named)]


def figures(context: Context) -> Iterator[Name]:
    for constant in context.content.constants.values():
        yield Name(constant.id, "constant", constant.description, constant.span, constant.type)
    for table in context.content.tables.values():
        yield Name(table.id, "table", table.description, table.span)


def ids(context: Context, type: Type) -> list[Name]:
    """What stands for a value of a type, or for an item of it."""
    type = type.item or type
    if type.name in ("record", "side"):
        return records(context, type.of or "sides")
    kind = {"area": "region", "unit": "piece"}.get(type.name, type.name)
    return [Name(id, kind) for id in names.ids_of(context, type)]


def after_dot(context: Context, type: Type) -> Iterator[Name]:
    while type.name in ("list", "area") and type != Type("list"):
        type = (type.item or types.HEX).present()
    variables = context.content.variables.get(type.name, {})
    fields, held = members.fields_of(context, type), members.member_types(context, type)
    built_in = members.BUILT_IN.get(type.name, {})
    for name in members.member_names(context, type):
        if name in variables:
            yield of_field(variables[name], f"{type.name} variable")
        elif name in fields:
            yield of_field(fields[name])
        elif name not in held and (value := members.value_about(context, type, name)):
            about = context.book["value"][name].description
            yield Name(name, "value", about, value.span, value.result)
        else:
            yield Name(name, "field", built_in.get(name, ""), type=held.get(name))


def after_is(context: Context, type: Type) -> Iterator[Name]:
    """What something can be said to be: a type, a state, or a flag that is set."""
    if type.name in ("list", "area"):
        yield from keywords("empty")
        return
    yield from ids(context, UNIT_TYPE if type == types.UNIT else type)
    for member in after_dot(context, type):
        if member.type == types.FLAG:
            yield member
        elif member.type and member.type.name in ("record", "side") and member.kind != "value":
            yield from ids(context, member.type)


def everywhere(context: Context) -> Iterator[Name]:
    """What any formula may name, the records aside."""
    yield from declared(context, "value")
    yield from (of_field(f, "game variable") for f in context.content.variables["game"].values())
    yield from figures(context)
    yield from (Name(name, "function", about) for name, about in names.BUILT_IN.items())
    for name, function in FUNCTIONS.items():
        yield Name(name, "function", f"{function.usage}: {function.description}")
    for _, added in context.content.functions:
        about = f"{added.signature}: {added.description}"
        yield Name(added.signature.partition("(")[0].strip(), "function", about)
    yield from declared(context, "procedure", "type")
    yield from ids(context, types.AREA)
    yield from sections(context)


def unique(found: Iterable[Name]) -> dict[str, Name]:
    """By text, in order. The first meaning of a name wins."""
    kept: dict[str, Name] = {}
    for name in found:
        kept.setdefault(name.text, name)
    return kept
