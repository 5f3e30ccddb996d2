"""The names that a set of packs knows, each with its meaning: what an editor asks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from melthoen.core import types
from melthoen.core.api.catalogue import Catalogue
from melthoen.core.language import members, names
from melthoen.core.language.symbols import BROKEN
from melthoen.core.language.typenames import UNIT_TYPE
from melthoen.core.packs.content import Field, Record
from melthoen.core.runtime import slots
from melthoen.core.types import Type
from melthoen.grammar.positions import Span
from melthoen.grammar.tokens import KEYWORDS, Token, tokens
from melthoen.grammar.words import RESERVED

__all__ = [
    "Mention",
    "Name",
    "Token",
    "Vocabulary",
    "is_keyword",
    "keywords",
    "of_field",
    "of_record",
    "tokens",
    "unique",
]


@dataclass(frozen=True)
class Name:
    """`kind` is as in the compiler's `Use`: a sort of declaration, a section, "field" and so on."""

    text: str
    kind: str
    description: str = ""
    declared: Span | None = None
    type: Type | None = None


class Mention(NamedTuple):
    span: Span
    name: Name


def is_keyword(word: str) -> bool:
    return word in KEYWORDS or word in RESERVED


def keywords(words: str) -> list[Name]:
    return [Name(word.strip(), "keyword") for word in words.split(",")]


def of_record(record: Record) -> Name:
    return Name(record.id, record.section, record["description"] or "", record.span)


def of_field(field: Field, kind: str = "field") -> Name:
    return Name(field.name, kind, field.description, field.span, field.type)


class Vocabulary:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue, self.content = catalogue, catalogue.content
        self._rules, self._context = catalogue.rules, catalogue._context

    def records(self, section: str) -> list[Name]:
        return [of_record(record) for record in self.content.records.get(section, {}).values()]

    def declared(self, *kinds: str) -> list[Name]:
        found = (one for kind in kinds for one in self._rules[kind].values())
        return [Name(one.name, one.kind, one.description, one.span) for one in found]

    def watchable(self, *owners: str) -> Iterator[Name]:
        """What can follow `on change of`: the variables of some owners, or of all."""
        for owner, variables in self._context.layout.variables.items():
            for name, variable in variables.items() if owner in (owners or [owner]) else ():
                if variable.declared:
                    yield of_field(variable.declared, f"{owner} variable")
                elif variable.slot not in (slots.TURN, slots.PHASE, slots.ID):
                    yield Name(name, f"{owner} variable", type=variable.type)

    def phases(self) -> list[Name]:
        every = self.content.records.get("phases", {}).values()
        tags = [Name(tag, "phase tag") for phase in every for tag in phase["tags"]]
        return [*tags, *map(of_record, every)]

    def sections(self) -> list[Name]:
        return [Name(k.section, "kind", k.description, k.span) for k in self.content.kinds.values()]

    def type_names(self) -> list[Name]:
        return [*self.declared("type"), *(Name(name, "type") for name in self._context.types.named)]

    def figures(self) -> Iterator[Name]:
        for constant in self.content.constants.values():
            yield Name(constant.id, "constant", constant.description, constant.span, constant.type)
        for table in self.content.tables.values():
            yield Name(table.id, "table", table.description, table.span)

    def ids(self, type: Type) -> list[Name]:
        """What stands for a value of a type, or for an item of it."""
        type = type.item or type
        if type.name in ("record", "side"):
            return self.records(type.of or "sides")
        kind = {"area": "region", "unit": "piece"}.get(type.name, type.name)
        return [Name(id, kind) for id in names.ids_of(self._context, type)]

    def after_dot(self, type: Type) -> Iterator[Name]:
        while type.name in ("list", "area") and type != Type("list"):
            type = (type.item or types.HEX).present()
        variables = self.content.variables.get(type.name, {})
        fields, held = (
            members.fields_of(self._context, type),
            members.member_types(self._context, type),
        )
        built_in = members.BUILT_IN.get(type.name, {})
        for name in members.member_names(self._context, type):
            if name in variables:
                yield of_field(variables[name], f"{type.name} variable")
            elif name in fields:
                yield of_field(fields[name])
            elif name not in held and (value := members.value_about(self._context, type, name)):
                about = self._rules["value"][name].description
                yield Name(name, "value", about, value.span, value.result)
            else:
                yield Name(name, "field", built_in.get(name, ""), type=held.get(name))

    def after_is(self, type: Type) -> Iterator[Name]:
        """What something can be said to be: a type, a state, or a flag that is set."""
        if type.name in ("list", "area"):
            yield from keywords("empty")
            return
        yield from self.ids(UNIT_TYPE if type == types.UNIT else type)
        yield from self.phases() if type == types.record_of("phases") else ()
        for member in self.after_dot(type):
            if member.type == types.FLAG:
                yield member
            elif member.type and member.type.name in ("record", "side") and member.kind != "value":
                yield from self.ids(member.type)

    def everywhere(self) -> Iterator[Name]:
        """What any formula may name, the records aside."""
        yield from self.declared("value")
        yield from (of_field(f, "game variable") for f in self.content.variables["game"].values())
        yield from self.figures()
        yield from (Name(name, "function", about) for name, about in names.BUILT_IN.items())
        for name, function in self.catalogue.functions.items():
            yield Name(name, "function", f"{function.usage}: {function.description}")
        yield from self.declared("procedure", "type")
        yield from self.ids(types.AREA)
        yield from self.sections()

    def mentions(self) -> Iterator[Mention]:
        """Each name in the rules that compile, and what it means there."""
        for use in self._context.uses:
            kind = "window" if use.kind == "during" else use.kind
            yield Mention(use.span, Name(use.name, kind, use.description, use.declared, use.type))

    def summary(self, name: Name) -> str:
        """What sort of thing it is, and its type."""
        if name.kind in self.content.kinds:
            return self._context.types.noun(types.record_of(name.kind))
        if not name.type or name.type == BROKEN:
            return name.kind
        return f"{name.kind}: {self.catalogue.type_text(name.type)}"


def unique(found: Iterable[Name]) -> dict[str, Name]:
    """By text, in order. The first meaning of a name wins."""
    kept: dict[str, Name] = {}
    for name in found:
        kept.setdefault(name.text, name)
    return kept
