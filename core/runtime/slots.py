"""Where each part of a game in play is kept.

A world is one plain list, since that is what compiled rules index fastest. The fixed slots are
below, and the packs' variables follow them. A piece's or a side's variable is a list by index,
and a hex variable is a sparse dict followed by the area where it is set.
"""

from dataclasses import dataclass
from typing import Any, Final

from melthoen.core import types
from melthoen.core.packs.content import Content, Field
from melthoen.core.types import Type

World = list[Any]

# Working space, which is no part of the position.
JOURNAL: Final = 0  # (slot, key or None, old value) for each write
LOG: Final = 1  # (what happened, its arguments)
DICE: Final = 2  # the source of chance
STEPS: Final = 3  # what is left of the step budget
DEPTH: Final = 4  # how many rules that can lead back to themselves are running
VALID: Final = 5  # one bit for each entry of MEMO that still holds
MEMO: Final = 6  # a list, with UNKNOWN for each entry that does not
READ: Final = 7  # NEARBY, and 2 << side for each side whose pieces were looked at
SEEN: Final = 8  # the hexes whose pieces were looked at
ROOMS: Final = 9  # while actions are listed: the full hexes, for each sort of piece
FIRED: Final = 10  # one bit for each rule that took effect
TRACE: Final = 11
HALTED: Final = 12
LAND: Final = 13  # a `Land`, which is replaced whenever the cost of a step may have changed

# Indexes of where the pieces are.
PIECES_AT: Final = 14
PIECES_OF: Final = 15
UNITS_OF: Final = 16

# The position.
TURN: Final = 17
PHASE: Final = 18
STAGE: Final = 19
ACTING: Final = 20
WINDOWS: Final = 21
EFFECTS: Final = 22
WINNERS: Final = 23
RANDOM: Final = 24
FACES: Final = 25
ORDERS_GIVEN: Final = 26  # in this phase
PHASES_PLAYED: Final = 27  # in this turn
TERRAIN: Final = 28
HEXSIDES: Final = 29
ID: Final = 30
TYPE: Final = 31
SIDE: Final = 32
HEX: Final = 33
STATUS: Final = 34
ENDING: Final = 35  # the grounds on which the game ended

# More working space.
UNTOLD: Final = 36  # the changes that no `on change` has been told of, each with its old value
SCANNED: Final = 37  # how much of the journal has been looked through for those
LAWS: Final = 38  # while an order is watched for broken laws: what watches it
CREDIT: Final = 39  # only for its entries in the journal: who lost, and who dealt it
UNREACTED: Final = 40  # whether a rule `before` something may have written a watched variable

# More of the position.
LINKS: Final = 41
MEMORIES: Final = 42  # of each side, in a world that hides something; in any other it is None
FIXED: Final = 43

NEARBY: Final = 1
"""In READ: the pieces of some hex were looked at, whatever their side."""
UNKNOWN: Final = ...


@dataclass(frozen=True)
class Variable:
    """Something that rules can read and, unless it is `fixed`, write."""

    owner: str
    name: str
    type: Type
    slot: int
    declared: Field | None = None
    fixed: bool = False

    @property
    def default(self) -> Any:
        return self.declared.default if self.declared else None

    @property
    def is_secret(self) -> bool:
        return bool(self.declared and self.declared.secret)

    @property
    def is_open(self) -> bool:
        """Whether it shows even on a piece that is not identified."""
        return self.declared is not None and self.declared.secret is False


HEXSIDE = Variable("hexside", "hexside", types.record_of("hexsides").or_nothing(), HEXSIDES)
LINK_LIST = Variable("hexside", "links", types.list_of(types.record_of("links")), LINKS)
OF_PAIRS = {HEXSIDES: HEXSIDE, LINKS: LINK_LIST}
"""What two neighbours have between them. Each is a sparse dict with a pair both ways round."""


class Layout:
    """The slot of every variable of a set of packs."""

    def __init__(self, content: Content) -> None:
        built_in = [
            Variable("game", "turn", types.NUMBER, TURN, fixed=True),
            Variable("game", "phase", types.record_of("phases"), PHASE, fixed=True),
            Variable("hex", "terrain", types.record_of("terrain"), TERRAIN),
            Variable("unit", "id", types.TEXT, ID, fixed=True),
            Variable("unit", "type", types.record_of("units"), TYPE),
            Variable("unit", "side", types.SIDE, SIDE),
            Variable("unit", "hex", types.HEX, HEX, fixed=True),
            Variable("unit", "status", types.record_of("statuses"), STATUS, fixed=True),
        ]
        self.variables: dict[str, dict[str, Variable]] = {
            owner: {found.name: found for found in built_in if found.owner == owner}
            for owner in ("game", "side", "unit", "hex")
        }
        self.declared: list[Variable] = []
        self.size = FIXED
        for owner, variables in self.variables.items():
            for name, field in content.variables.get(owner, {}).items():
                if name not in variables:
                    variables[name] = Variable(owner, name, field.type, self.size, field)
                    self.declared.append(variables[name])
                    self.size += 2 if owner == "hex" else 1
        self._declared_for = {
            owner: [v for v in self.declared if v.owner == owner] for owner in self.variables
        }
        self.by_slot = {v.slot: v for found in self.variables.values() for v in found.values()}
        self.piece_slots = frozenset(v.slot for v in self.variables["unit"].values()) - {ID}
        self.hex_slots = frozenset(v.slot for v in self.variables["hex"].values()) | {*OF_PAIRS}

    def of(self, owner: str) -> list[Variable]:
        """The variables that packs declare for the game, a side, a unit or a hex."""
        return self._declared_for[owner]

    def variable(self, slot: int) -> Variable:
        return OF_PAIRS.get(slot) or self.by_slot[slot]
