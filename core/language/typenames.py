"""The names of types: reading them in rules, and wording them in messages."""

from melthoen.core import types
from melthoen.core.diagnostics.phrases import a
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.diagnostics.suggestions import suggest
from melthoen.core.language.declarations import Rulebook
from melthoen.core.language.symbols import Fault, Parameter
from melthoen.core.packs.content import Content
from melthoen.core.translation.language import tr
from melthoen.core.types import Type
from melthoen.grammar.tree import Node
from melthoen.grammar.words import RESERVED

ROUTE = Type("bundle", "Route")
UNIT_TYPE = types.record_of("units")


def _plain(name: str) -> str:
    return name.replace("_", "").replace(" ", "").lower()


class TypeNames:
    def __init__(self, content: Content, book: Rulebook, log: Log) -> None:
        self.content, self.log = content, log
        self.named: dict[str, Type] = {
            kind.singular.title().replace("_", "").replace(" ", ""): types.record_of(section)
            for section, kind in content.kinds.items()
        }
        self.named |= {name: Type("bundle", name) for name in book["type"]}
        simple = (types.NUMBER, types.FLAG, types.TEXT, types.HEX, types.AREA, types.DIRECTION)
        self.named |= {type.name.title(): type for type in (*simple, types.UNIT, types.SIDE)}
        self.named["UnitType"] = UNIT_TYPE
        self._by_plain_name = {_plain(name): type for name, type in self.named.items()}
        self.bundles: dict[str, tuple[Parameter, ...]] = {}
        """The parts of each `type`, and of the cells of each table that has parts."""

    def read(self, node: Node) -> Type:
        if node.kind == "optional_type":
            return self.read(node[0]).or_nothing()
        if node.kind == "list_type":
            return types.list_of(self.read(node[0]))
        if found := self._by_plain_name.get(_plain(node.text)):
            return found
        if node.text in self.log.broken:
            raise Fault
        raise Fault(node, f'there is no type "{node.text}"', suggest(node.text, self.named))

    def parameters(self, node: Node) -> tuple[Parameter, ...]:
        found: dict[str, Parameter] = {}
        for name, written, default in node:
            type = self.read(written) if written else self._by_plain_name.get(_plain(name.text))
            if type is None:
                hint = f'give it one, as in "{name.text}: Unit" or "{name.text}: Number"'
                raise Fault(name, f'"{name.text}" needs a type', hint)
            if name.text in found or name.text in RESERVED:
                raise Fault(name, f'the name "{name.text}" is taken', "choose another")
            found[name.text] = Parameter(name.text, type, name.span, default)
        return tuple(found.values())

    def holds_pieces(self, type: Type) -> bool:
        return type.name == "unit" or (type.item is not None and self.holds_pieces(type.item))

    def write(self, type: Type) -> str:
        """As a declaration would give it."""
        if type.optional:
            return f"{self.write(type.present())} or nothing"
        if type.name == "list" and type.item:
            return f"list of {self.write(type.item)}"
        return next((name for name, its in self.named.items() if its == type), self.noun(type))

    def told_noun(self, type: Type) -> str:
        """What a player calls one of a type."""
        own = {"unit": tr("piece"), "hex": tr("hex"), "direction": tr("direction")}
        return own.get(type.name) or self.content.phrasebook.term(self.noun(type))

    def noun(self, type: Type) -> str:
        if type.name == "record":
            kind = self.content.kinds.get(type.of)
            return "unit type" if type.of == "units" else kind.singular if kind else type.of
        if type.name == "list":
            return f"list of {self.write(type.item)}" if type.item else "empty list"
        if type.name == "per":
            return f"figure for each {self.noun(types.record_of(type.of))}"
        return {"bundle": type.of, "flag": "yes or no"}.get(type.name, type.name)

    def words(self, type: Type) -> str:
        """As a sentence would give it."""
        if type.name in ("nothing", "void"):
            return "nothing"
        return a(self.noun(type)) + " or nothing" * type.optional
