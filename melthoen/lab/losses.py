"""Who lost strength in a game, where pieces fell, and whom to credit. It knows no rule by name."""

from collections import Counter
from collections.abc import Sequence

from melthoen.core.api import (
    Action,
    Change,
    EnteredPlay,
    LeftPlay,
    PieceState,
    State,
    VariableSet,
    tracks_of,
)

FIGURES = ("pieces", "dealt", "taken", "eliminated")


class Losses:
    """Follows a game that is watched for changes. A piece counts under its first side and type."""

    def __init__(self, state: State) -> None:
        self.state, self._strength = state, state.game.content.report.get("strength", "")
        self._is_worked_out = state.game.content.strength is not None
        """Whether strength is a value or a field, which any change may alter."""
        self.by_type: dict[str, dict[str, dict[str, float]]] = {s: {} for s in state.game.sides}
        self.fallen: Counter[str] = Counter()
        self._accounts: list[dict[str, float]] = []
        self._pieces: list[PieceState] = []
        """Each piece as it was when its strength or its status last changed."""
        self._count_new_pieces()

    def after(self, action: Action) -> None:
        """Take in the order that has just been given."""
        if self._is_worked_out or self.state.wrote_to("unit", self._strength, "status"):
            self._count_losses(action, self.state.changes)
        self._count_new_pieces()

    def _count_losses(self, action: Action, changes: list[Change]) -> None:
        lost = {}
        for piece in map(self.state.piece, self._affected(changes)):
            account, before = self._accounts[piece.index], self._pieces[piece.index]
            self._pieces[piece.index] = piece
            if piece.strength < before.strength:
                lost[piece.index] = float(before.strength - piece.strength)
                account["taken"] += lost[piece.index]
            if piece.status == "eliminated" and before.status != "eliminated":
                account["eliminated"] += 1
                if piece.last_hex is not None:
                    self.fallen[self.state.game.content.map.grid.label(piece.last_hex)] += 1
        for loser, shares in self.state.credits.items() if lost else ():
            points = lost.get(loser, 0)
            for dealers, share in shares:
                self._share(points * share, [p for p in dealers if p < len(self._pieces)])
            if points:
                lost[loser] = 0
        if any(lost.values()):
            self._credit(action, changes, lost)

    def _affected(self, changes: list[Change]) -> list[int]:
        found = set(range(len(self._pieces)) if self._is_worked_out else ())
        for change in changes:
            if isinstance(change, EnteredPlay | LeftPlay):
                found.add(change.piece)
            elif isinstance(change, VariableSet) and change.subject.owner == "unit":
                found.add(change.subject.of)
        return sorted(piece for piece in found if piece < len(self._pieces))

    def _credit(self, action: Action, changes: list[Change], lost: dict[int, float]) -> None:
        """For the losses of which no rule has spoken, the order tells whom."""
        state, sides = self.state, self.state.game.sides
        side = sides.index(next(e.data["side"] for e in state.events if e.kind == "order"))
        hostile = [state.ask("hostile", side, other) for other in range(len(sides))]
        known, tracks = state.snapshot().pieces[: len(self._pieces)], tracks_of(changes)
        stood = [tracks.get(piece.index, [piece.hex])[0] for piece in known]
        enemies = [piece.index for piece in known if hostile[piece.side]]
        pieces, hexes = action.pieces, action.hexes
        actors = [piece for piece in pieces if piece < len(known) and piece not in enemies]
        aimed_at = [piece for piece in enemies if piece in pieces or stood[piece] in hexes]
        struck = aimed_at or [piece for piece in enemies if piece in lost]
        self._share(sum(lost.get(piece, 0) for piece in enemies), actors)
        self._share(sum(lost.get(piece, 0) for piece in set(actors)), struck)

    def _share(self, points: float, pieces: Sequence[int]) -> None:
        """Equally, and among those that fight if any does."""
        pieces = [piece for piece in pieces if self.state.piece(piece).type["fights"]] or pieces
        for piece in pieces:
            self._accounts[piece]["dealt"] += points / len(pieces)

    def _count_new_pieces(self) -> None:
        for piece in map(self.state.piece, range(len(self._pieces), len(self.state.piece_ids))):
            types = self.by_type[self.state.game.sides[piece.side]]
            account = types.setdefault(piece.type.id, dict.fromkeys(FIGURES, 0))
            account["pieces"] += 1
            self._accounts.append(account)
            self._pieces.append(piece)
