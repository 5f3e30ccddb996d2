"""Set-up mode: pieces are placed, changed, added and removed with no rule in the way."""

import copy
from collections.abc import Iterator
from typing import Any

from melthoen.core.api import NEVER, Field, MelthoenError, PieceState, Record, State, quoted, tr
from melthoen.core.api.supposing import Supposition
from melthoen.pages.descriptions import heading, label_of
from melthoen.pictures.looks import Looks

_DIGITS = 18
"""The longest number that can be typed. The rules can hold any that long."""


def hastened(type: Record, turns: float) -> Record:
    """A piece's type, arriving so many turns sooner, if the packs have the base game's field."""
    arrives = type.get("arrives")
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
        self._editor = Supposition(state)
        self.state, self.fresh, self.edited = self._editor.state, fresh, False

    @classmethod
    def of(cls, state: State, *, fresh: bool) -> "SetUp":
        return cls(Supposition.paused(state, as_written=fresh).state, fresh=fresh)

    def copy(self) -> "SetUp":
        other = SetUp(self.state, fresh=self.fresh)
        other.edited = True
        return other

    def place(self, id: str, hex: str) -> None:
        piece = self.state.piece(id)
        self._editor.put(piece.index, self._hex(hex))
        self._editor.set("unit", piece.index, "type", hastened(piece.type, NEVER))

    def add(self, type: str, side: str, hex: str) -> None:
        types, sides = self.state.game.content.records["units"], self.state.game.sides
        if type not in types or side not in sides:
            raise MelthoenError(f"there is no unit type {quoted(type)} for a side {quoted(side)}")
        self._editor.create(types[type], sides.index(side), self._hex(hex))

    def remove(self, id: str) -> None:
        self._editor.take_off(self.state.piece(id).index, "left")

    def change(self, id: str, variable: str, value: str, looks: Looks) -> None:
        """`value` is one of the words that `palette` offers, or a whole number."""
        piece = self.state.piece(id)
        found = next((v for v in self._editable(looks) if v.name == variable), None)
        options = self._options(found) if found else {}
        if found and found.type.name == "number" and value.removeprefix("-").isdecimal():
            options = {value: int(value)} if len(value) <= _DIGITS else {}
        if value not in options:
            raise MelthoenError(f"{quoted(variable)} cannot be set to {quoted(value)}")
        self._editor.set("unit", piece.index, variable, options[value])

    def _hex(self, label: str) -> int:
        if (hex := self.state.game.content.map.grid.find(label)) is None:
            raise MelthoenError(f"there is no hex {quoted(label)}")
        return hex

    def _editable(self, looks: Looks) -> Iterator[Field]:
        """What shows on a counter, but for the small figure, which the rules keep."""
        declared = self.state.game.content.variables.get("unit", {})
        held = self.state.piece(0).variables if self.state.piece_ids else declared
        for variable in (declared[name] for name in held):
            simple = variable.type.name == "number" or self._options(variable)
            if simple and looks.place_on_counter(variable) in ("left", "banner", "corner", "edge"):
                yield variable

    def _options(self, variable: Field) -> dict[str, Any]:
        content, type = self.state.game.content, variable.type
        options: dict[str, Any] = {
            "flag": {"no": False, "yes": True},
            "direction": {name: at for at, name in enumerate(content.map.grid.directions)},
            "record": content.records.get(type.of, {}),
        }.get(type.name, {})  # type: ignore[assignment]
        return {"none": None, **options} if options and type.optional else options

    def palette(self, looks: Looks) -> dict[str, Any]:
        """The unit types that can be added, and what can be changed on each piece."""
        game, pieces = self.state.game, self.state.snapshot().pieces

        def word(variable: Field, piece: PieceState) -> str:
            value = piece.variables[variable.name]
            words = (w for w, found in self._options(variable).items() if found == value)
            return next(words, "" if value is None else str(value))

        def told(variable: Field, word: str) -> str:
            own = {"yes": tr("yes"), "no": tr("no"), "none": tr("none")}
            return own.get(word) or self.state.words.record(variable.type.of, word)

        variables = [
            {
                "name": variable.name,
                "label": heading(label_of(game.content, variable)),
                "options": list(self._options(variable)),
                "labels": [told(variable, word) for word in self._options(variable)],
                "values": [[piece.id, word(variable, piece)] for piece in pieces],
            }
            for variable in self._editable(looks)
        ]
        types = [[id, heading(type.name)] for id, type in game.content.records["units"].items()]
        return {"types": types, "variables": variables}

    def position(self) -> dict[str, Any]:
        """Where play goes on from: the game, or else the phase, begins again."""
        played = Supposition(self.state)
        if self.fresh:
            played.begin()
        else:
            played.restart_phase()
        return played.state.to_json()
