"""Letting turns go by in which no side does anything, even where the phases wait for orders."""

from collections.abc import Callable, Iterator

from melthoen.bots.study.reading import IDENTITY
from melthoen.core.api import ActionType, Game, Record
from melthoen.core.api.footprints import Footprints
from melthoen.core.api.lookahead import Lookahead

LONGEST_ROUND = 100


def middling(count: int) -> int:
    """Dice that always fall in the middle."""
    return count // 2


def awaited(game: Game) -> list[ActionType]:
    """The actions on which the order of the phases depends, the most harmless first."""
    prints = Footprints(game)
    asked = prints.of_values("next_phase").reads - IDENTITY
    writes = {action: prints.of_action(action).writes for action in game.actions.values()}
    found = [action for action, written in writes.items() if written & asked]
    return sorted(found, key=lambda action: (len(writes[action] & IDENTITY), len(writes[action])))


class Idler:
    """Ends each phase at once. One that comes again in a turn gets the order that it waits for."""

    def __init__(self, ahead: Lookahead, choose: Callable[[int], int] = middling) -> None:
        self._ahead, self._choose = ahead, choose
        self._seen: set[tuple[int, Record]] = set()

    def go_on(self) -> None:
        ahead, state, played = self._ahead, self._ahead.state, self._ahead.phases_played
        if not state.window:
            if (state.turn, ahead.phase) in self._seen:
                self._oblige()
            self._seen.add((state.turn, ahead.phase))
        if ahead.phases_played == played and not state.finished:
            ahead.go_on(self._choose)

    def _oblige(self) -> None:
        ahead = self._ahead
        for action in ahead.state.game.study(awaited):
            if ahead.phase in action.phases and (orders := ahead.orders_of(action)[:1]):
                ahead.apply_with(orders[0], self._choose)
                return


def quiet_round(ahead: Lookahead, choose: Callable[[int], int] = middling) -> Iterator[None]:
    """Let every side idle until this phase comes in the next turn, and stop at each decision."""
    state, turn, phase, idler = ahead.state, ahead.state.turn, ahead.phase, Idler(ahead, choose)
    for _ in range(LONGEST_ROUND):
        if state.finished:
            return
        idler.go_on()
        yield
        if state.turn > turn + 1 or (state.turn > turn and ahead.phase.index >= phase.index):
            return


def run_round(ahead: Lookahead, choose: Callable[[int], int] = middling) -> None:
    for _ in quiet_round(ahead, choose):
        pass
