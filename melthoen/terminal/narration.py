"""A game told in words, from its events."""

from collections.abc import Iterable, Iterator
from textwrap import indent

from melthoen.core.api import Account, Event, State, listing
from melthoen.core.runtime.slots import PHASE
from melthoen.saves import Match

_SILENT = ("end", "pass")


class Narrator:
    """A phase gets a heading only if something happens in it. Dice stand by what they decide."""

    def __init__(self, state: State) -> None:
        """It starts in the midst of this state's phase, unless the first events say otherwise."""
        self.names = {side.id: side.name for side in state.game.wording.sides}
        self.turn = _turn_heading(state.turn)
        self.phase = phase_heading(state)
        self.side = None if state.window else state.side
        self.margin = "  "

    def has_been_placed(self) -> None:
        """Somebody else has just said which turn and phase it is."""
        self.turn = self.phase = ""

    def tell(self, events: Iterable[Event]) -> Iterator[str]:
        dice: list[str] = []
        for event in events:
            if event.kind == "roll":
                dice.append(f"{event.data['die']}: {event.data['result']}")
            elif event.account:
                if is_telling(event.account):
                    yield from self._within(event.text, self.margin + "  | ")
            elif event.kind == "say":
                thrown = f"  [{', '.join(dice)}]" if dice else ""
                yield from self._within(event.text + thrown, self.margin)
                dice = []
            else:
                yield from self._loose(dice)
                yield from self._course(event)
                dice = []
        yield from self._loose(dice)

    def _course(self, event: Event) -> Iterator[str]:
        self.margin = "  "
        if event.kind == "turn":
            self.turn, self.phase = "", ""
            yield from ("", _turn_heading(event.data["turn"]))
        elif event.kind == "phase":
            self.phase, self.side = event.text, event.data["side"]
        elif event.kind == "order" and event.data["action"] not in _SILENT:
            side = event.data["side"]
            by = f"  ({self.names.get(side, side)})" if side != self.side else ""
            yield from self._within(f"> {event.text}{by}", "  ")
            self.margin = "      "

    def _loose(self, dice: list[str]) -> Iterator[str]:
        if dice:
            yield from self._within(f"[{', '.join(dice)}]", self.margin)

    def _within(self, text: str, margin: str) -> Iterator[str]:
        for heading in filter(None, (self.turn, self.phase)):
            yield from ("", heading)
        self.turn = self.phase = ""
        yield indent(text, margin)


def is_telling(account: Account) -> bool:
    """Any but a bare zero that no rule has touched."""
    return bool(account.parts or len(account.lines) > 1 or account.result != "0")


def _turn_heading(turn: int) -> str:
    return f"=== Turn {turn} ===" if turn else "=== Before the first turn ==="


def phase_heading(state: State) -> str:
    name: str = state.world[PHASE].name
    side = None if state.finished else state.ask("phase_side")
    return name if side is None else f"{name}: {state.game.wording.sides[side].name}"


def side_name(state: State, id: str | None) -> str:
    return next((side.name for side in state.game.wording.sides if side.id == id), str(id))


def opening(match: Match, *, with_bots: bool = True) -> Iterator[str]:
    game = match.game
    yield game.content.title or game.content.scenario
    bots = match.bots if with_bots else {}
    sides = (s.name + (f" ({bots[s.id]})" if s.id in bots else "") for s in game.wording.sides)
    yield f"{', '.join(sides)}; seed {match.seed}"


def closing(state: State) -> Iterator[str]:
    """The result, or where the game stands, and each side's score and losses."""
    yield ""
    if not state.finished:
        waiting = side_name(state, state.side)
        yield f"=== Stopped in turn {state.turn}, {state.world[PHASE].name}: {waiting} to play ==="
    elif winners := [side_name(state, id) for id in state.winners]:
        yield f"=== Victory in turn {state.turn}: {listing(winners)} ==="
    else:
        yield f"=== A draw in turn {state.turn} ==="
    position, sides = state.position(), state.game.wording.sides
    scores = {id: number(score) for id, score in position["scores"].items()}
    names, figures = max(len(side.name) for side in sides), max(map(len, scores.values()))
    for side in sides:
        own = [unit["status"] for unit in position["units"].values() if unit["side"] == side.id]
        counts = [f"{own.count(status)} {words}" for status, words in _FATES if status in own]
        score = f"{scores[side.id]:>{figures}} point{' ' if scores[side.id] == '1' else 's'}"
        yield f"  {side.name:<{names}}  {score}   {', '.join(counts)}".rstrip()


_FATES = (
    ("present", "on the map"),
    ("eliminated", "eliminated"),
    ("left", "left the map"),
    ("waiting", "yet to come"),
)


def number(value: float | str) -> str:
    """To two places at most."""
    return f"{value:.2f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)
