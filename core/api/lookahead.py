"""What a bot asks as it tries orders: dense columns, chosen dice, and the ways to its goals."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

from melthoen.core.api.footprints import HEXSIDE
from melthoen.core.api.game import Game, State
from melthoen.core.board.grid import area_of
from melthoen.core.board.paths import DistanceField
from melthoen.core.language.program import FAILURES, ActionType
from melthoen.core.packs.content import Record
from melthoen.core.play.actions import Action, LegalActions
from melthoen.core.play.listing import plain_blocks
from melthoen.core.play.odds import each_way
from melthoen.core.play.order_reader import OrderReader
from melthoen.core.runtime import limits, slots
from melthoen.core.runtime.chance import REAL_DICE, ChosenDice
from melthoen.core.types import Number

__all__ = ["DistanceField", "Lookahead", "PieceOrder"]

Cell = tuple[str, Any]
"""A variable, such as "unit.strength", and whose it is."""


class PieceOrder(NamedTuple):
    piece: int
    type: ActionType


def _slots_and_names(game: Game) -> tuple[dict[str, int], dict[int, str]]:
    variables = game._compiled.store.layout.by_slot
    by_name = {f"{v.owner}.{v.name}": slot for slot, v in variables.items()}
    by_name[HEXSIDE] = slots.HEXSIDES
    unchanging = (slots.ID, slots.TURN, slots.PHASE)
    return by_name, {slot: name for name, slot in by_name.items() if slot not in unchanging}


class Lookahead:
    """Questions about a state that is a bot's own. The columns are live, and only to be read."""

    def __init__(self, state: State) -> None:
        self.state, self._play = state, state._play
        self._world = world = self._play.world
        self.types: Sequence[Record] = world[slots.TYPE]
        self.sides: Sequence[int] = world[slots.SIDE]
        self.last_hexes: Sequence[int] = world[slots.HEX]
        """Where each piece is or last was. Ask only of one that has been on the map."""
        self.pieces_at: Sequence[Sequence[int]] = world[slots.PIECES_AT]
        self.pieces_of: Sequence[Sequence[int]] = world[slots.PIECES_OF]
        """For each side, its pieces on the map."""
        self.units_of: Sequence[Sequence[int]] = world[slots.UNITS_OF]
        """Those of them that fight."""
        self.statuses: Sequence[Record] = world[slots.STATUS]
        self.terrain: Sequence[Record | None] = world[slots.TERRAIN]
        self._slots, self._names = state.game.study(_slots_and_names)

    @property
    def acting(self) -> int:
        side: int = self._world[slots.ACTING]
        return side

    @property
    def winners(self) -> tuple[int, ...] | None:
        winners: tuple[int, ...] | None = self._world[slots.WINNERS]
        return winners

    @property
    def phases_played(self) -> int:
        return int(self._world[slots.PHASES_PLAYED])

    @property
    def phase(self) -> Record:
        phase: Record = self._world[slots.PHASE]
        return phase

    def column(self, variable: str) -> Sequence[Any]:
        """A unit or side variable, such as "unit.strength", for each piece or side."""
        column: Sequence[Any] = self._world[self._slots[variable]]
        return column

    def read(self, variable: str, of: Any = None) -> Any:
        """`of` is a piece, a side, a hex, or the two hexes of a hexside."""
        return self._play.game.store.read(self._world, self._slots[variable], of)

    def hexes_with(self, variable: str, value: Any) -> int:
        """The area in which a hex variable has a value."""
        slot, game = self._slots[variable], self._play.game
        held, grid = self._world[slot], game.store.content.map.grid
        if slot == slots.TERRAIN:
            return area_of(hex for hex in grid.hexes if held[hex] is value)
        if value == game.store.layout.by_slot[slot].default:
            return grid.area & ~area_of(hex for hex, its in held.items() if its != value)
        return area_of(hex for hex, its in held.items() if its == value)

    def mark(self) -> int:
        """A moment inside a trial, for `changed_since`."""
        return len(self._world[slots.JOURNAL])

    def changed_since(self, mark: int) -> dict[Cell, Any]:
        """The value that each variable had then, if it has another now."""
        world, names, read = self._world, self._names, self._play.game.store.read
        # By slot, since the order of a walk's writes depends on what happens to be cached.
        writes = sorted(world[slots.JOURNAL][mark:], key=itemgetter(0))
        first = {(slot, of): old for slot, of, old in reversed(writes)}
        return {
            (names[slot], of): old
            for (slot, of), old in first.items()
            if slot in names and read(world, slot, of) != old
        }

    def hex_of(self, piece: int) -> int | None:
        """Where a piece stands, if it is on the map."""
        world = self._world
        on_map = world[slots.STATUS][piece] is self._play.game.store.present
        return world[slots.HEX][piece] if on_map else None

    def distances(self, piece: int, goals: int) -> DistanceField:
        """How far each hex is from an area, by a piece's step costs. No piece is in the way."""
        with self._play.running():
            return self._play.game.program.pathfinder.distance_field(self._world, piece, goals)

    def reach(self, piece: int, budget: Number) -> int:
        """Where a piece could get for so much, around what bars or halts it, in any phase."""
        program, self._world[slots.STEPS] = self._play.game.program, limits.STEPS
        try:
            return program.pathfinder.reach(self._world, piece, budget) if budget > 0 else 0
        except FAILURES as error:
            raise program.failure(error) from None

    def orders_of(self, action: ActionType, piece: int | None = None) -> LegalActions:
        """Those that the action's conditions allow, as if this were a phase for it."""
        program, self._world[slots.STEPS] = self._play.game.program, limits.STEPS
        code = [program.actions[action.name.casefold()]]
        try:
            verbs, blocks = plain_blocks(self._world, code, (), piece)
        except FAILURES as error:
            raise program.failure(error) from None
        return LegalActions(verbs, blocks, list(map(len, blocks)), self._play.step.moment)

    def trusted(self, action: Action, arguments: Sequence[Any] | None = None) -> Action:
        """The same order, or one with other choices, to be given here without being judged."""
        said = action.arguments if arguments is None else tuple(arguments)
        return Action(action._verb, said, self._play.step.moment)

    def go_on(self, choose: Callable[[int], int]) -> None:
        """End the phase or pass up the window, whether or not the rules allow that."""
        verb = "pass" if self._world[slots.WINDOWS] else "end"
        self.apply_with(Action(verb, (), self._play.step.moment), choose)

    def actions_of(self, piece: int) -> LegalActions:
        return self._play.actions_of(piece)

    def orders_this_phase(self) -> Iterator[PieceOrder]:
        """Those that start with a piece, the latest first."""
        play = self._play
        for verb, arguments, _, _ in islice(play.past_orders(), self._world[slots.ORDERS_GIVEN]):
            words = str(verb).split() if arguments is None else []
            name = words[0] if words else verb if isinstance(verb, str) else verb.name
            # A watched game has its own copy of each action, which a bot would not know.
            verb = play.game.program.actions.get(name.casefold(), name.casefold())
            if verb == "end":
                return
            if isinstance(verb, str) or not (verb.starts_with_piece and verb.phases):
                continue
            if arguments is not None:
                yield PieceOrder(arguments[0], verb)
            else:
                reader = OrderReader(play.game.wording, self._world[slots.ID], verb, words)
                yield PieceOrder(reader.take(0), verb)

    def apply_with(self, action: Action | str, choose: Callable[[int], int]) -> None:
        """Give an order. Told in how many ways a roll or a draw can go, `choose` picks one."""
        self._world[slots.DICE] = ChosenDice(choose)
        try:
            self._play.apply(action)
        finally:
            self._world[slots.DICE] = REAL_DICE

    def each_way(self, action: Action, visit: Callable[[int, int], None], most: int) -> None:
        """Call `visit(ways, out_of)` after each way that an order can go, and take it back."""
        each_way(self._play, action, visit, most)
