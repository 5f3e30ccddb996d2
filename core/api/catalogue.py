"""What a set of packs holds, as a modder wrote it, and which line set each value.

    entry = Catalogue(game).entry("units.scouts.strength")
    entry.value, entry.span, entry.history

Packs with faults have a catalogue too, as complete as the faults allow.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from melthoen.core.api.game import Game
from melthoen.core.language.built_ins import FUNCTIONS
from melthoen.core.language.context import Context
from melthoen.core.language.declarations import Clause, Declaration
from melthoen.core.language.symbols import BROKEN, VOID
from melthoen.core.packs.content import Content, Record
from melthoen.core.packs.merging import history, layers_of
from melthoen.core.packs.provenance import Entry, Setting, describe, plain_value, sections
from melthoen.core.packs.yaml_nodes import Node
from melthoen.core.play.compiled_game import Checked
from melthoen.core.types import Type
from melthoen.grammar.words import DECLARATIONS

__all__ = [
    "DECLARATIONS",
    "Catalogue",
    "Clause",
    "Declaration",
    "Entry",
    "FunctionHelp",
    "Loaded",
    "Record",
    "Setting",
    "givers_of",
    "plain_value",
    "scenario_records",
    "value_text",
    "written_at",
]

Loaded = Game | Checked


class FunctionHelp(NamedTuple):
    usage: str
    description: str


class Catalogue:
    def __init__(self, loaded: Loaded | Context) -> None:
        if isinstance(loaded, Game):
            loaded = loaded._compiled.program.context
        elif isinstance(loaded, Checked):
            loaded = loaded._program.context
        self._context, self.content, self.rules = loaded, loaded.content, loaded.book

    @property
    def sections(self) -> list[str]:
        """The first keys of the paths that `entry` knows."""
        return sections(self.content)

    def entry(self, path: str) -> Entry:
        """What a dotted path leads to. Raises `MelthoenError`, with the likely fix, if nothing."""
        return describe(self.content, path)

    @property
    def functions(self) -> Mapping[str, FunctionHelp]:
        """Those of the language and of the plugins, by name."""
        found = {name: FunctionHelp(f.usage, f.description) for name, f in FUNCTIONS.items()}
        for _, added in self.content.functions:
            name = added.signature.partition("(")[0].strip()
            found[name] = FunctionHelp(added.signature, added.description)
        return found

    def type_text(self, type: Type) -> str:
        """As a declaration would give it, such as "list of Unit"."""
        return self._context.types.write(type)

    def signature(self, found: Declaration) -> str | None:
        """Such as "pace(unit: Unit) gives Number", if it is called and its result has no fault."""
        routine = self._context.named.get(found.kind, {}).get(found.name)
        if routine is None or routine.result is BROKEN:
            return None
        parameters = ", ".join(f"{p.name}: {self.type_text(p.type)}" for p in routine.parameters)
        result = routine.result
        gives = f" gives {self.type_text(result)}" if result and result != VOID else ""
        return found.name + f"({parameters})" * bool(parameters) + gives


def written_at(content: Content, *keys: str) -> Node:
    """The merged YAML under some keys, or else an empty mapping."""
    node = content.tree
    assert node
    for key in keys:
        node = node.part(key)
    return node


def givers_of(content: Content, *keys: str) -> list[str]:
    """The packs that wrote something under some keys, the first first."""
    node = written_at(content, *keys[:-1]).get(keys[-1])
    return [layer.pack for step in [*history(node)][::-1] for layer in _own_layers(step)]


def _own_layers(step: Node) -> list[Node]:
    return layers_of(step.laid) if step.laid else [step]


def scenario_records(content: Content) -> Iterator[Record]:
    """The records that a scenario brings, such as its aims, whatever the game calls them.

    They are first given by the scenario or a mod of it, or of a kind that the game leaves empty.
    """
    scenarios = {pack.id for pack in content.packs if pack.is_scenario}
    scenarios |= {pack.id for pack in content.packs if pack.builds_on & scenarios}
    for section, records in content.records.items():
        if section in ("sides", "units", "phases", "terrain", "hexsides", "dice"):
            continue
        if section == "links" and content.map.links:
            continue
        declarer = layers_of(written_at(content, "kinds", section))[0].pack
        givers = {id: layers_of(written_at(content, section, id))[0].pack for id in records}
        left_empty = declarer not in givers.values() and not scenarios.isdisjoint(givers.values())
        yield from (one for id, one in records.items() if left_empty or givers[id] in scenarios)


def value_text(value: Any, places: int = 4) -> str:
    """A plain JSON value in the words that a pack uses for it."""
    if value is None:
        return "nothing"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return f"[{', '.join(value_text(item, places) for item in value)}]"
    if isinstance(value, dict):
        pairs = (f"{key}: {value_text(item, places)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    return str(round(value, places)).removesuffix(".0") if isinstance(value, float) else str(value)
