"""What can be told from the text of the rules, before anything is run."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from melthoen.core.api import ActionType, Game, Record, area_of
from melthoen.core.api.footprints import Footprints

IDENTITY = frozenset(["unit.id", "unit.type", "unit.side", "unit.hex", "unit.status"])
_CLOCK = frozenset(["game.turn", "game.phase"])
_LOOKS = ("name", "description", "look", "source")
_USUAL_RUNS = 6


def owned_by(owner: str, variables: Iterable[str]) -> list[str]:
    return sorted(name for name in variables if name.startswith(owner + "."))


class Reading:
    def __init__(self, game: Game) -> None:
        self.game, self.content, self.grid = game, game.content, game.content.map.grid
        prints = Footprints(game)
        self.types = prints.types
        self.actions = list(game.actions.values())
        self.needs = {action: prints.of_conditions(action) for action in self.actions}
        self.does = {action: prints.of_action(action) for action in self.actions}
        self.moments = prints.of_moments()
        self.scoring = prints.of_values("score").reads
        self.deciding = prints.of_values("has_won", "has_lost").reads
        self.steering = prints.of_values("phase_side").reads
        self.walking = prints.of_procedure("walk")
        self.obstacles = prints.of_values("step_cost", "barred", "halting").reads
        self.written = self.moments.writes.union(*(does.writes for does in self.does.values()))
        self.read_in_play = self.moments.reads.union(*(does.reads for does in self.does.values()))
        self._endings = {phase: prints.of_moments("end", phase.id) for phase in self._phases}
        self.land = ["hex.terrain", *owned_by("hex", self.portable - {"hex.terrain"})]
        """The hex variables that say what ground is like."""
        strength = self.content.report.get("strength")
        is_number = strength and self.kind_of(f"unit.{strength}") == "number"
        self.strength = f"unit.{strength}" if is_number else None
        asked = self.read_in_play.union(*(needs.reads for needs in self.needs.values()))
        ways = (name for name in owned_by("unit", asked) if self.kind_of(name) == "direction")
        self.facing = next(ways, None)
        """The variable that says which way a piece faces."""

    @property
    def _phases(self) -> Iterable[Record]:
        return self.content.records["phases"].values()

    @property
    def _laid(self) -> set[str]:
        """The sections whose records lie on the map, such as buildings."""
        return {self.types[name].of for name in self.land}

    def kind_of(self, variable: str) -> str:
        return self.types[variable].name if variable in self.types else ""

    @cached_property
    def portable(self) -> frozenset[str]:
        """The variables whose values mean the same anywhere: not a piece, a hex or a direction."""
        kinds = ("number", "flag", "record", "side")
        return frozenset(v for v in self.types if self.kind_of(v) in kinds) - IDENTITY - _CLOCK

    @cached_property
    def summons(self) -> dict[str, str]:
        """Each variable that may say which pieces act, as a chit does, and its match in a piece.

        That is a field of the piece's type, or a variable that an action asks about with it.
        """
        fields = {name: its.type for name, its in self.content.kinds["units"].fields.items()}
        found: dict[str, str] = {}
        for asked in (needs.reads for needs in self.needs.values()):
            traits = {v: self.types[v] for v in owned_by("unit", asked & self.portable)} | fields
            found |= {
                name: trait
                for name in (*owned_by("game", asked), *owned_by("side", asked))
                if name in self.written and self.kind_of(name) == "record"
                for trait, type in traits.items()
                if type.name == "record" and type.of == self.types[name].of
            }
        return found

    def is_declaration(self, action: ActionType) -> bool:
        """Whether it only names pieces or hexes, for a rule to act on as the phase ends."""
        does = self.does[action]
        return "unit.status" not in does.writes and any(
            does.writes & ending.reads and ending.writes - does.writes
            for ending in map(self._endings.__getitem__, action.phases)
        )

    @cached_property
    def runs(self) -> int:
        """How many tries spread evenly over the faces of the smallest die."""
        sides = min((die["sides"] for die in self.content.records["dice"].values()), default=0)
        return next((runs for runs in (6, 5, 4) if sides % runs == 0), _USUAL_RUNS)

    @cached_property
    def unit_types(self) -> dict[Record, Record]:
        """For each unit type, and each piece's altered copy of one, the first that plays alike."""
        fields = [name for name in self.content.kinds["units"].fields if name not in _LOOKS]
        firsts: dict[Any, Record] = {}
        every = [*self.content.records["units"].values(), *(p.type for p in self.content.pieces)]
        return {
            type: firsts.setdefault((type.base, *[_frozen(type.get(f)) for f in fields]), type)
            for type in every
        }

    def twin(self, record: Record) -> Record:
        """Terrain is kept apart, since rules so often name it."""
        if record.section == "terrain" or record.id in self.words:
            return record
        fields = self.content.kinds[record.section].fields.items()
        names = [name for name, field in fields if field.type.name in ("number", "flag", "record")]
        every = self.content.records[record.section].values()
        return next(other for other in every if all(other[n] == record[n] for n in names))

    @cached_property
    def type_numbers(self) -> dict[Record, int]:
        return {type: at for at, type in enumerate(self.unit_types)}

    @cached_property
    def words(self) -> set[str]:
        """Every word in the rules of the scenario and of the user's own packs."""
        own = (pack for pack in self.content.packs if pack.is_scenario or not pack.shipped)
        texts = (excerpt.text for pack in own for excerpt in pack.rules)
        return {word for text in texts for word in re.findall(r"[\w-]+", text)}

    @cached_property
    def named_areas(self) -> list[int]:
        """The regions, the edges, and each hex or area that a rule, constant or record names."""
        hexes = [self.grid.find(word) for word in sorted(self.words)]
        constants = self.content.constants.values()
        hexes += [c.value for c in constants if c.type.name == "hex"]
        held = [
            (field.type.name, record[name])
            for section, kind in self.content.kinds.items()
            for name, field in kind.fields.items()
            if field.type.name in ("hex", "area") and section not in ("units", *self._laid)
            for record in self.content.records.get(section, {}).values()
        ]
        hexes += [value for kind, value in held if kind == "hex"]
        return [
            *(value for kind, value in held if kind == "area" and value),
            *self.content.regions.values(),
            *map(self.grid.edge, ("north", "east", "south", "west")),
            *(c.value for c in constants if c.type.name == "area"),
            *(area_of([hex]) for hex in hexes if hex is not None),
        ]


def _frozen(value: Any) -> Any:
    return tuple(value.items()) if isinstance(value, dict) else value
