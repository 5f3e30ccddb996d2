"""The world as one side knows it. All that the side is offered or refused is worked out in this.

A piece that is not spotted waits off the map. One that is not identified is what it last was, or
else the commonest sort of its side. A secret has its default, and a secret list its true length.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from melthoen.core import types
from melthoen.core.play.hidden.common_knowledge import CommonKnowledge, Counterfoil
from melthoen.core.play.hidden.lots import Lots, cut_at, possible_values
from melthoen.core.play.hidden.memory import Memory, Sighting
from melthoen.core.play.hidden.piles import CardCounter
from melthoen.core.play.hidden.sight import Sight
from melthoen.core.play.turns import order_limit
from melthoen.core.runtime import slots
from melthoen.core.runtime.effects import Effect
from melthoen.core.runtime.slots import HEX, ID, MEMORIES, SIDE, STATUS, TYPE, Variable, World
from melthoen.core.types import Type

_FILLERS = {"number": 0, "text": "", "area": 0, "unit": 0}


@dataclass(frozen=True)
class Mask:
    side: int
    world: World
    """Nothing is hidden in it. It lacks the pieces that were made in play and never seen."""
    memory: Memory
    """By the numbers that the pieces have in `world`."""
    real: list[int]
    """For each of its pieces, the number in the real world."""

    @property
    def hidden(self) -> list[int]:
        return [piece for piece in range(len(self.real)) if not self.memory.spots(piece)]

    @property
    def unidentified(self) -> list[int]:
        """Those that are hidden too."""
        return [piece for piece in range(len(self.real)) if not self.memory.identifies(piece)]


class Masker:
    def __init__(self, sight: Sight, common: CommonKnowledge, cards: CardCounter) -> None:
        self.sight, self.common, self.cards = sight, common, cards

    def mask(self, real: World, side: int) -> Mask:
        sight, roster = self.sight, self.common.roster
        memory = sight.looked(real, side)
        kept = [p for p, id in enumerate(real[ID]) if id in roster or memory.of(p)]
        number = {piece: at for at, piece in enumerate(kept)}
        world = sight.store.copy(real)
        world[ID] = tuple(real[ID][piece] for piece in kept)
        for slot in sight.layout.piece_slots:
            world[slot] = [None] * len(kept)
        memory = memory._replace(
            sightings=tuple(self._renumbered(memory.of(piece), number) for piece in kept),
            unseen=self.cards.unseen(real, side, memory),
            own_orders=(1 << memory.own_orders.bit_count()) - 1,
        )
        mask = Mask(side, world, memory, kept)
        for piece, found in enumerate(memory.sightings):
            self._put(world, piece, found)
        self._renumber_variables(world, number)
        for variable, whose in self.unknown_cells(mask):
            if variable.owner == "hex":
                world[variable.slot] = {}
            elif variable.type.name != "list" and variable.owner != "unit":
                write(world, variable, whose, variable.default)
        self.deal_lists(mask, world, Lots("mask"))
        windows = real[slots.WINDOWS]
        world[slots.WINDOWS] = tuple(self._windows(mask, windows, number))
        world[slots.EFFECTS] = tuple(self._effects(mask, real[slots.EFFECTS], number))
        is_over = real[slots.ORDERS_GIVEN] >= order_limit(real)
        given = order_limit(world) if is_over else memory.own_orders.bit_count()
        world[slots.ORDERS_GIVEN], world[MEMORIES] = given, None
        world[slots.RANDOM], world[slots.FACES] = 0, ()
        sight.store.index(world)
        return mask

    def _renumbered(self, found: Sighting | None, number: dict[int, int]) -> Sighting | None:
        if found is None:
            return None
        by_slot, with_pieces = self.sight.layout.by_slot, self.sight.contents.with_pieces
        known = found.variables.items()
        return found._replace(
            variables={s: with_pieces(x, by_slot[s].type, number.get) for s, x in known}
        )

    def _put(self, world: World, piece: int, found: Sighting | None) -> None:
        common, store = self.common, self.sight.store
        side = found.side if found else common.roster[world[ID][piece]].side
        type = (found and found.type) or common.usual_types[side]
        shown = type if found and found.is_identified else common.disguised(type)
        dress(world, piece, Counterfoil(shown, common.fresh(type).variables), found)
        world[SIDE][piece] = side
        world[STATUS][piece] = found.status if found and found.is_current else store.waiting
        # A rule may ask for the hex of a piece by name, so a hidden one must have some hex.
        world[HEX][piece] = found.hex if found else self.sight.content.map.grid.hexes[0]

    def _renumber_variables(self, world: World, number: dict[int, int]) -> None:
        contents = self.sight.contents
        for variable in self.sight.layout.declared:
            if variable.owner != "unit" and contents.holds_pieces(variable.type):
                for whose in list(keys_of(world, variable)):
                    value = self.sight.store.read(world, variable.slot, whose)
                    if not (variable.is_secret and variable.type.name == "list"):
                        value = contents.with_pieces(value, variable.type, number.get)
                    elif value:
                        value = tuple(number.get(piece, 0) for piece in value)
                    write(world, variable, whose, value)

    def unknown_cells(self, mask: Mask) -> Iterator[tuple[Variable, Any]]:
        """Each secret that the side does not know, and whose it is. All the hexes count as one."""
        for variable in self.sight.secrets.values():
            for whose in [None] if variable.owner == "hex" else keys_of(mask.world, variable):
                if not self.sight.knows(mask.world, mask.side, variable.slot, whose):
                    yield variable, whose

    def deal_lists(self, mask: Mask, world: World, lots: Lots, cut: int = 0) -> None:
        """Fill the secret lists from the items that the side has not seen."""
        pools = {
            item: cut_at(lots.shuffled(items), cut) for item, items in mask.memory.unseen.items()
        }
        for variable, whose in self.unknown_cells(mask):
            item = variable.type.item
            if variable.owner != "hex" and variable.type.name == "list" and item:
                count, pool = (
                    len(self.sight.store.read(world, variable.slot, whose) or ()),
                    pools.get(item),
                )
                dealt = [
                    pool.pop() if pool else self._any(variable, item, lots) for _ in range(count)
                ]
                write(world, variable, whose, tuple(dealt))

    def _any(self, variable: Variable, item: Type, lots: Lots) -> Any:
        possible = possible_values(self.sight.content, variable, item)
        return lots.one_of(possible) if possible else _FILLERS.get(item.name)

    def _windows(self, mask: Mask, windows: Any, number: dict[int, int]) -> Iterator[Any]:
        """One about a hidden piece is left out or, if it is open, is about no real place."""
        sight, hidden = self.sight, mask.hidden

        def is_spotted(piece: int) -> bool:
            return piece in number and mask.memory.spots(number[piece])

        def stand_in(piece: int) -> int:
            return number[piece] if is_spotted(piece) else next(iter(hidden), 0)

        for at, (name, given, side) in enumerate(windows):
            is_known = all(map(is_spotted, sight.pieces_of_window(name, given)))
            if is_known or not at:
                nowhere = sight.content.map.grid.hexes[0]
                arguments = [
                    sight.contents.with_pieces(value, type, stand_in)
                    if is_known or type != types.HEX
                    else nowhere
                    for value, type in zip(given, sight.window_types(name), strict=True)
                ]
                yield name, tuple(arguments), side

    def _effects(self, mask: Mask, effects: Any, number: dict[int, int]) -> Iterator[Effect]:
        """The lasting changes of what is known."""
        sight = self.sight
        for effect in effects:
            variable, key = sight.layout.variable(effect.slot), effect.key
            if variable.owner == "unit":
                key = number.get(key)
                if key is None or not mask.memory.identifies(key):
                    continue
            is_renumbered = sight.contents.holds_pieces(variable.type) and mask.real[-1] >= len(
                number
            )
            if sight.knows(mask.world, mask.side, effect.slot, key) and not is_renumbered:
                yield effect._replace(key=key)


def dress(world: World, piece: int, guess: Counterfoil, found: Sighting | None) -> None:
    """Give a piece a type, and the variables that are known or else guessed."""
    world[TYPE][piece] = guess.type
    for slot, value in {**guess.variables, **(found.variables if found else {})}.items():
        world[slot][piece] = value


def keys_of(world: World, variable: Variable) -> Any:
    if variable.owner == "game":
        return [None]
    return world[variable.slot] if variable.owner == "hex" else range(len(world[variable.slot]))


def write(world: World, variable: Variable, whose: Any, value: Any) -> None:
    """With no journal, so the world must be indexed afterwards."""
    if whose is None:
        world[variable.slot] = value
    else:
        world[variable.slot][whose] = value
