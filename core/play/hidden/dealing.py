"""Dealing a whole world that agrees with a mask: a guess at all that the side does not know."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from melthoen.core.board.grid import area_of, hexes_of
from melthoen.core.language.program import FAILURES
from melthoen.core.play.hidden.common_knowledge import Counterfoil
from melthoen.core.play.hidden.lots import Lots, cut_at, possible_values
from melthoen.core.play.hidden.masking import Mask, Masker, dress, write
from melthoen.core.runtime import limits
from melthoen.core.runtime.chance import next_random, seed_of
from melthoen.core.runtime.slots import (
    HEX,
    ID,
    JOURNAL,
    PIECES_AT,
    PIECES_OF,
    SIDE,
    STEPS,
    TURN,
    Variable,
    World,
)
from melthoen.core.types import NEVER

_STRIDE = 3
"""How many hexes a piece is taken to stray in a turn."""
_COMPANY = 4
"""How near to one another an army's pieces are taken to be."""
_TRIES = 25
"""How many hexes of each likely area are tried for a piece."""


class Dealer:
    def __init__(self, masker: Masker, mask: Mask, seed: object, cut: int = 0) -> None:
        """With one seed, the deals at each `cut` give every place each thing that it may hold."""
        self._masker, self._mask, self._seed, self._cut = masker, mask, seed, cut
        self._sight, self._common = masker.sight, masker.common
        self._store, self._grid = self._sight.store, self._sight.content.map.grid
        self.world = self._store.copy(mask.world)

    def deal_secrets(self) -> World:
        """Every type and variable. The pieces that are not spotted stay off the map."""
        for side in self._sight.sides:
            self._deal_pieces(side)
        lots = Lots(self._seed, "secrets", self._cut)
        for variable, whose in self._masker.unknown_cells(self._mask):
            if variable.owner in ("game", "side") and variable.type.name != "list":
                write(self.world, variable, whose, self._guess(variable, whose, lots))
        self._masker.deal_lists(self._mask, self.world, Lots(self._seed, "lists"), self._cut)
        self._store.index(self.world)
        return self.world

    def _deal_pieces(self, side: int) -> None:
        """From what is left of a side's forces, once those that have been identified are out."""
        world, memory, common = self.world, self._mask.memory, self._common
        own = [piece for piece, its in enumerate(world[SIDE]) if its == side]
        lots = Lots(self._seed, "forces", side)
        pool = lots.shuffled(common.forces[side])
        for piece in own if side != self._mask.side else ():
            if (found := memory.of(piece)) and found.type:
                alike = [c for c in pool if c.type.base is found.type.base]
                known = found.variables.items()
                best = max(alike, default=None, key=lambda c: len(_shared(c, known)))
                pool = [c for c in pool if c is not best]
                guess = best or common.fresh(found.type)
                dress(world, piece, Counterfoil(found.type, guess.variables), found)
        pool = cut_at(pool, self._cut)
        for piece in own:
            if not ((found := memory.of(piece)) and found.type):
                others = common.forces[side] or [common.fresh(common.usual_types[side])]
                dress(world, piece, pool.pop() if pool else lots.one_of(others), found)

    def _guess(self, variable: Variable, whose: Any, lots: Lots) -> Any:
        """What a start may give it if that is left to chance, or else anything that it can be."""
        starts = [self._store.read(start, variable.slot, whose) for start in self._common.starts]
        if self._sight.contents.holds_pieces(variable.type):
            return variable.default
        possible = possible_values(self._sight.content, variable, variable.type)
        if len(set(starts)) > 1 or not possible:
            return lots.one_of(starts)
        return lots.one_of([*possible, *[None] * variable.type.optional])

    def deal_all(self) -> World:
        world = self.deal_secrets()
        for piece in self._mask.hidden:
            if self._may_have_come(piece):
                self._place(piece)
        world[JOURNAL].clear()
        return world

    def _may_have_come(self, piece: int) -> bool:
        """A piece that starts off the map is the likelier to be on it, the later the turn."""
        found, enlisted = (
            self._mask.memory.of(piece),
            self._common.roster.get(self.world[ID][piece]),
        )
        if (
            (found.status is self._store.present)
            if found
            else not (enlisted and enlisted.is_waiting)
        ):
            return True
        is_deployed = any(phase["once"] for phase in self._sight.content.records["phases"].values())
        turn = self.world[TURN]
        return turn > 0 and (is_deployed or Lots(self._seed, "due", piece).below(60) * turn >= 60)

    def _place(self, piece: int) -> None:
        """It stays off the map if no hex is found where it would be hidden."""
        world = self.world
        for hex, is_sought in self._candidates(piece):
            world[STEPS], mark = limits.STEPS, self._store.mark(world)
            try:
                if self._hides_in(piece, hex) and not (is_sought and self._was_searched(piece)):
                    return
            except FAILURES:
                pass
            self._store.rewind(world, mark)

    def _candidates(self, piece: int) -> Iterator[tuple[int, bool]]:
        """Hexes, the likeliest first, each with whether to pass it over if it has been searched.

        A hex keeps its rank from one deal to the next with the same seed. So a guess stays put
        until it proves wrong, and a bot that goes to look is not sent to and fro.
        """
        world, grid, memory = self.world, self._grid, self._mask.memory
        found, side = memory.of(piece), world[SIDE][piece]
        salt = seed_of(self._seed, "place", world[ID][piece])

        def ranked(area: int, is_sought: bool, turn: int = 0) -> Iterator[tuple[int, bool]]:
            hexes = sorted(
                hexes_of(area), key=lambda hex: next_random(salt + hex + (turn << 32))[1]
            )
            yield from ((hex, is_sought) for hex in islice(hexes, _TRIES))

        fresh = grid.area & ~grid.spread(memory.trodden)
        likely = []
        if found and found.hex is not None:
            age = world[TURN] - found.turn
            likely += [ranked(1 << found.hex, False), ranked(grid.within(found.hex, 2), age > 1)]
            likely += [ranked(grid.within(found.hex, _STRIDE * (age + 1)) & fresh, True)]
        seen = (s.hex for s in memory.sightings if s and s.side == side and s.hex is not None)
        company = area_of(seen)
        for _ in range(_COMPANY):
            company = grid.spread(company)
        likely += [ranked(area & fresh, True) for area in (company, self._home(side), fresh)]
        return chain(*likely, ranked(grid.area, False, world[TURN] // 3 + 1))

    def _home(self, side: int) -> int:
        """The half of the map that is nearer to a side's own edge, if it has one."""
        grid = self._grid
        home = list(self._sight.content.records["sides"].values())[side]["home"]
        if home is None:
            return 0
        half = (grid.rows if home.id in ("north", "south") else grid.columns) // 2
        area = grid.edge(home.id)
        for _ in range(half - 1):
            area = grid.spread(area)
        return area

    def _hides_in(self, piece: int, hex: int) -> bool:
        """Put a piece in a hex, and say whether it could be there unseen."""
        world, sight = self.world, self._sight
        step_cost = sight.program.values["step_cost"]
        if world[PIECES_AT][hex]:
            return False
        self._store.place(world, piece, hex)
        costs = (step_cost(world, piece, origin, hex) for origin in self._grid.neighbours[hex])
        if all(cost == NEVER for cost in costs) and self._can_move(piece):
            return False
        if not sight.ask(world, "spots", self._mask.side, piece):
            return True
        for variable in sight.layout.of("unit"):  # it may have done something in order to hide
            if variable.type.name == "flag" and sight.reads >> variable.slot & 1:
                set_flag, old = self._store.writers[variable.slot], world[variable.slot][piece]
                set_flag(world, piece, not old)
                if not sight.ask(world, "spots", self._mask.side, piece):
                    return True
                set_flag(world, piece, old)
        return False

    def _can_move(self, piece: int) -> bool:
        """False for a piece that cannot move at all, such as a mine."""
        step_cost, grid = self._sight.program.values["step_cost"], self._grid
        stood = islice(hexes_of(self._mask.memory.trodden), 5)
        steps = ((origin, to) for to in stood for origin in grid.neighbours[to][:1])
        return any(step_cost(self.world, piece, *step) < NEVER for step in steps)

    def _was_searched(self, piece: int) -> bool:
        """Whether it would have been seen from the nearest hex where the side has stood."""
        world, side, grid = self.world, self._mask.side, self._grid
        trodden, hex = self._mask.memory.trodden, world[HEX][piece]
        if not (trodden and world[PIECES_OF][side]):
            return False
        nearest = min(hexes_of(trodden), key=lambda other: grid.distance(hex, other))
        with self._sight.lifted(world, ()):
            self._store.place(world, world[PIECES_OF][side][0], nearest)
            return self._sight.ask(world, "spots", side, piece)


def _shared(counterfoil: Counterfoil, known: Any) -> list[int]:
    return [slot for slot, value in known if counterfoil.variables.get(slot) == value]
