"""Who lost strength in a game, where pieces fell, and whom to credit. It knows no rule by name."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from melthoen.core.api import Action, State
from melthoen.core.runtime.slots import HEX, ID, SIDE, STATUS, TYPE

FIGURES = ("pieces", "dealt", "taken", "eliminated")


def named_by(state: State, action: Action) -> tuple[list[int], list[int]]:
    """The pieces and the hexes that an order names."""
    game = state.game
    code = game.program.actions.get(action.name.casefold())
    pieces: list[int] = []
    hexes: list[Any] = []
    for choice, said in zip(code.choices if code else (), action.choices.values(), strict=True):
        words = [] if said is None else said if choice.group else [said]
        if choice.type.name == "unit":
            pieces += map(state.world[ID].index, words)
        elif choice.type.name in ("hex", "bundle"):
            hexes += map(game.content.map.grid.find, words)
    return pieces, hexes


class Losses:
    """Follows one game. A piece counts under the side and type that it first had."""

    def __init__(self, state: State) -> None:
        self.state, game = state, state.game
        variable = game.store.layout.variables["unit"].get(game.content.report.get("strength", ""))
        self._slot = variable.slot if variable else STATUS
        self.by_type: dict[str, dict[str, dict[str, float]]] = {side: {} for side in game.sides}
        self.fallen: Counter[str] = Counter()
        self._accounts: list[dict[str, float]] = []
        self._take_stock()

    def after(self, action: Action, side: int) -> None:
        """Take in the order that a side has just given."""
        world = self.state.world
        if world[self._slot] == self._column and world[STATUS] == self._statuses:
            self._hexes = world[HEX].copy()
            return
        lost = {}
        for piece, before in enumerate(self._strengths):
            account, status = self._accounts[piece], world[STATUS][piece]
            if (points := before - self.state.piece(piece).strength) > 0:
                lost[piece] = float(points)
                account["taken"] += lost[piece]
            if status.id == "eliminated" and self._statuses[piece] is not status:
                account["eliminated"] += 1
                if world[HEX][piece] is not None:
                    self.fallen[self.state.game.content.map.grid.label(world[HEX][piece])] += 1
        if lost:
            self._credit(action, side, lost)
        self._take_stock()

    def _credit(self, action: Action, side: int, lost: dict[int, float]) -> None:
        world, known = self.state.world, range(len(self._accounts))
        hostile = [self.state.ask("hostile", side, other) for other in range(len(self.by_type))]
        enemies = [piece for piece in known if hostile[world[SIDE][piece]]]
        pieces, hexes = named_by(self.state, action)
        actors = [piece for piece in pieces if piece in known and piece not in enemies]
        aimed_at = [
            piece
            for piece in enemies
            if piece in pieces
            or (self._hexes[piece] in hexes and self._statuses[piece].id == "present")
        ]
        struck = aimed_at or [piece for piece in enemies if piece in lost]
        self._share(sum(lost.get(piece, 0) for piece in enemies), actors)
        self._share(sum(lost.get(piece, 0) for piece in set(actors)), struck)

    def _share(self, points: float, pieces: Sequence[int]) -> None:
        """Equally, and among those that fight if any does."""
        types = self.state.world[TYPE]
        pieces = [piece for piece in pieces if types[piece]["fights"]] or pieces
        for piece in pieces:
            self._accounts[piece]["dealt"] += points / len(pieces)

    def _take_stock(self) -> None:
        world, sides = self.state.world, self.state.game.sides
        for piece in range(len(self._accounts), len(world[ID])):
            types = self.by_type[sides[world[SIDE][piece]]]
            account = types.setdefault(world[TYPE][piece].id, dict.fromkeys(FIGURES, 0))
            account["pieces"] += 1
            self._accounts.append(account)
        self._column, self._statuses = world[self._slot].copy(), world[STATUS].copy()
        self._hexes = world[HEX].copy()
        self._strengths = [self.state.piece(piece).strength for piece in range(len(world[ID]))]
