"""The sides and the waiting pieces that take no part in any of some games."""

from collections.abc import Iterator

from melthoen.core.api import Game, Problem, State, listing


class Onlookers:
    """Only those in the user's own files. Show it each position of games watched for changes."""

    def __init__(self, game: Game) -> None:
        self.game = game
        own = {f.name for pack in game.sources.packs if not pack.shipped for f in pack.all_files()}
        told = {problem.message.partition(" is due in turn ")[0] for problem in game.warnings}
        self.sides = {side.id: side for side in game.side_records if side.span.source.name in own}
        self.pieces = [
            piece
            for piece in game.content.pieces
            if piece.span.source.name in own and piece.id not in told
        ]
        self.is_sure = False
        """Whether a game has been played to its last turn."""

    def see(self, state: State) -> None:
        if self.pieces and (not state.decisions or state.wrote_to("unit", "status")):
            self.pieces = [p for p in self.pieces if state.piece(p.id).status == "waiting"]
        if state.finished and state.decisions:
            self.is_sure |= state.turn >= state.ask("last_turn")

    def can_act(self, side: str | None) -> None:
        self.sides.pop(side or "", None)

    def warnings(self) -> Iterator[Problem]:
        if not self.is_sure:
            return
        for side in self.sides.values():
            message = f'the side "{side.id}" never had an order to give, in any game played'
            hint = f'see that a phase has "player: {side.index + 1}", and an action for it'
            yield Problem(side.span, message, hint, "warning")
        for side in self.game.side_records:
            if waiting := [piece for piece in self.pieces if piece.side == side.index]:
                ids = listing([piece.id for piece in waiting])
                message = f"{ids} never came on to the map, in any game played"
                hint = 'give a hex with "at", or see that a rule brings it on by the last turn'
                yield Problem(waiting[0].span, message, hint, "warning")
