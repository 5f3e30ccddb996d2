"""Set-up mode: pieces are placed, changed, added and removed with no rule in the way."""

import copy
from collections.abc import Iterator
from typing import Any

from melthoen.core.api import MelthoenError, Record, State, quoted
from melthoen.core.play.playthrough import Playthrough
from melthoen.core.runtime import limits, slots
from melthoen.core.runtime.limits import Failure
from melthoen.core.runtime.slots import Variable
from melthoen.pages.descriptions import heading, label_of
from melthoen.pictures.looks import Looks, field_of


def hastened(type: Record, turns: int) -> Record:
    """A piece's type, arriving so many turns sooner, if the packs have the base game's field."""
    arrives = field_of(type, "arrives")
    if not isinstance(arrives, int) or arrives <= 1 or not turns:
        return type
    sooner = copy.copy(type)
    sooner["arrives"] = max(1, arrives - turns)
    return sooner


class SetUp:
    """A position that is being edited, apart from the game.

    One that is `fresh` is the scenario as written, before any rule has run.
    """

    def __init__(self, state: State, *, fresh: bool) -> None:
        self.state, self.fresh, self.edited = state, fresh, False

    @classmethod
    def of(cls, state: State, *, fresh: bool) -> "SetUp":
        world = state.game.store.new_world() if fresh else state.copy().world
        for slot in (slots.TURN, slots.PHASE, slots.STAGE, slots.RANDOM, slots.FACES, slots.DICE):
            world[slot] = state.world[slot]
        world[slots.ACTING] = state.world[slots.ACTING] or 0
        world[slots.WINDOWS], world[slots.WINNERS] = (), None
        return cls(State(state.game, Playthrough.of(state.game._compiled, world)), fresh=fresh)

    def copy(self) -> "SetUp":
        other = SetUp(self.state.copy(), fresh=self.fresh)
        other.edited = True
        return other

    def place(self, piece: str, hex: str) -> None:
        state, unit = self.state, self.state.piece_index(piece)
        state.game.store.place(state.world, unit, self._hex(hex))
        state.world[slots.TYPE][unit] = hastened(state.world[slots.TYPE][unit], limits.NUMBER)

    def add(self, type: str, side: str, hex: str) -> None:
        game, world = self.state.game, self.state.world
        if type not in game.content.records["units"] or side not in game.sides:
            raise MelthoenError(f"there is no unit type {quoted(type)} for a side {quoted(side)}")
        try:
            unit = game.store.create(
                world, game.content.records["units"][type], game.sides.index(side)
            )
        except Failure as failure:
            raise MelthoenError(failure.message) from None
        game.store.place(world, unit, self._hex(hex))

    def remove(self, piece: str) -> None:
        state = self.state
        gone = state.game.content.records["statuses"]["left"]
        state.game.store.take_off(state.world, state.piece_index(piece), gone)

    def change(self, piece: str, variable: str, value: str, looks: Looks) -> None:
        """`value` is one of the words that `variables` offers, or a whole number."""
        state, unit = self.state, self.state.piece_index(piece)
        found = next((v for v in self._editable(looks) if v.name == variable), None)
        options = self._options(found) if found else {}
        if found and found.type.name == "number" and value.removeprefix("-").isdecimal():
            options = {value: int(value)} if len(value) < len(str(limits.NUMBER)) else {}
        if found is None or value not in options:
            raise MelthoenError(f"{quoted(variable)} cannot be set to {quoted(value)}")
        state.game.store.writers[found.slot](state.world, unit, options[value])

    def _hex(self, label: str) -> int:
        if (hex := self.state.game.content.map.grid.find(label)) is None:
            raise MelthoenError(f"there is no hex {quoted(label)}")
        return hex

    def _editable(self, looks: Looks) -> Iterator[Variable]:
        """What shows on a counter, but for the small figure, which the rules keep."""
        for variable in self.state.game.store.layout.of("unit"):
            place = looks.place_on_counter(variable.declared) if variable.declared else ""
            simple = variable.type.name == "number" or self._options(variable)
            if simple and place in ("left", "banner", "corner", "edge"):
                yield variable

    def _options(self, variable: Variable) -> dict[str, Any]:
        content, type = self.state.game.content, variable.type
        options: dict[str, Any] = {
            "flag": {"no": False, "yes": True},
            "direction": {name: at for at, name in enumerate(content.map.grid.directions)},
            "record": content.records.get(type.of, {}),
        }.get(type.name, {})  # type: ignore[assignment]
        return {"none": None, **options} if options and type.optional else options

    def palette(self, looks: Looks) -> dict[str, Any]:
        """The unit types that can be added, and what can be changed on each piece."""
        game, world = self.state.game, self.state.world

        def word(variable: Variable, unit: int) -> str:
            value = world[variable.slot][unit]
            words = (w for w, found in self._options(variable).items() if found == value)
            return next(words, "" if value is None else str(value))

        variables = [
            {
                "name": variable.name,
                "label": heading(label_of(variable.declared)),
                "options": list(self._options(variable)),
                "values": [[id, word(variable, unit)] for unit, id in enumerate(world[slots.ID])],
            }
            for variable in self._editable(looks)
            if variable.declared
        ]
        types = [[id, heading(type.name)] for id, type in game.content.records["units"].items()]
        return {"types": types, "variables": variables}

    def position(self) -> dict[str, Any]:
        """Where play goes on from: the game, or else the phase, begins again."""
        state = self.state.copy()
        world, turns = state.world, state.game.turns("fast")
        if self.fresh:
            world[slots.ACTING] = None
            state._play.begin()
        else:
            with state.running():
                turns.open_phase(world)
                turns.settle(world)
        return state.to_json()
