"""A game told in words, from its events and, if they are wanted, its changes."""

from collections.abc import Iterator
from dataclasses import replace
from textwrap import indent

from melthoen.core.api import Account, Change, Event, Moved, State, Words, listing
from melthoen.core.api.seen import LOST_SIGHT_OF
from melthoen.saves import Match
from melthoen.terminal.text import number

_SILENT = ("end", "pass")


class Narrator:
    """A phase gets a heading only if something happens in it. Dice stand by what they decide."""

    def __init__(self, state: State, *, with_changes: bool = False) -> None:
        """It starts in the midst of this state's phase, unless the first events say otherwise."""
        self.with_changes = with_changes
        self.turn = _turn_heading(state.turn)
        self.phase = phase_heading(state)
        self.side = None if state.window else state.side
        self.margin = "  "
        self.is_new = not state.decisions
        self.reason = ""
        """Why a bot gives the order that is told next."""

    def has_been_placed(self) -> None:
        """Somebody else has just said which turn and phase it is."""
        self.turn = self.phase = ""

    def tell(self, state: State) -> Iterator[str]:
        """What has happened since the last order was given."""
        if self.with_changes and self.is_new and not state.decisions:
            self.turn, self.phase = _turn_heading(0), ""
        self.is_new = False
        dice: list[str] = []
        for event in _with_changes(state) if self.with_changes else state.events:
            if isinstance(event, str):
                yield from self._within(f"~ {event}", self.margin)
            elif event.kind == "roll":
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
                yield from self._course(state, event)
                dice = []
        yield from self._loose(dice)
        self.reason = ""

    def _course(self, state: State, event: Event) -> Iterator[str]:
        self.margin = "  "
        if event.kind == "turn":
            self.turn, self.phase = "", ""
            yield from ("", _turn_heading(event.data["turn"]))
        elif event.kind == "phase":
            self.phase, self.side = event.text, event.data["side"]
        elif event.kind == "order" and event.data["action"] not in _SILENT:
            side = event.data["side"]
            by = f"  ({side_name(state, side)})" if side != self.side else ""
            yield from self._within(f"> {event.text}{by}", "  ")
            self.margin = "      "
            if self.reason:
                yield from self._within(f"? {self.reason}", self.margin)

    def _loose(self, dice: list[str]) -> Iterator[str]:
        if dice:
            yield from self._within(f"[{', '.join(dice)}]", self.margin)

    def _within(self, text: str, margin: str) -> Iterator[str]:
        for heading in filter(None, (self.turn, self.phase)):
            yield from ("", heading)
        self.turn = self.phase = ""
        yield indent(text, margin)


def _with_changes(state: State) -> Iterator[Event | str]:
    """The events, and among them a sentence for each change. A walk is told at its first step."""
    story: list[Event | Change | list[Moved]] = []
    walks: dict[int, list[Moved]] = {}
    for entry in state.story:
        if not isinstance(entry, Moved):
            story.append(entry)
        elif (walk := walks.get(entry.piece)) and _goes_on(walk[-1], entry):
            walk.append(entry)
        else:
            walks[entry.piece] = [entry]
            story.append(walks[entry.piece])
    for told in story:
        if isinstance(told, list):
            yield _walk_text(told, state.words)
        else:
            yield told if isinstance(told, Event) else told.cause.cited(told.text(state.words))


def _goes_on(last: Moved, step: Moved) -> bool:
    return (step.origin, step.cause) == (last.hex, last.cause)


def _walk_text(steps: list[Moved], words: Words) -> str:
    text = replace(steps[0], hex=steps[-1].hex).text(words)
    if passed := [words.hex(step.hex) for step in steps[:-1]]:
        text += f" via {', '.join(passed)}"
    return steps[0].cause.cited(text)


def is_telling(account: Account) -> bool:
    """Any but a bare zero that no rule has touched."""
    return bool(account.parts or len(account.lines) > 1 or account.result != "0")


def _turn_heading(turn: int) -> str:
    return f"=== Turn {turn} ===" if turn else "=== Before the first turn ==="


def phase_heading(state: State) -> str:
    name: str = state.course.phase.name
    side = None if state.finished else state.ask("phase_side")
    return name if side is None else f"{name}: {state.game.side_records[side].name}"


def side_name(state: State, id: str | None) -> str:
    return next((side.name for side in state.game.side_records if side.id == id), str(id))


def opening(match: Match, viewer: str | None = None) -> Iterator[str]:
    """One side is not told the seed, from which all that is hidden could be worked out."""
    game, bots = match.game, match.bots
    yield game.content.title or game.content.scenario
    sides = (s.name + (f" ({bots[s.id]})" if s.id in bots else "") for s in game.side_records)
    detail = f"as known to {side_name(match.state, viewer)}" if viewer else f"seed {match.seed}"
    yield f"{', '.join(sides)}; {detail}"


def score_text(score: float | str | None) -> str:
    return "?" if score is None else number(score)


def closing(state: State) -> Iterator[str]:
    """The result, or where the game stands, and each side's score and losses."""
    yield ""
    if not state.finished:
        waiting = side_name(state, state.side)
        yield f"=== Stopped in turn {state.turn}, {state.course.phase.name}: {waiting} to play ==="
    elif winners := [side_name(state, id) for id in state.winners]:
        yield f"=== Victory in turn {state.turn}: {listing(winners)} ==="
    else:
        yield f"=== A draw in turn {state.turn} ==="
    if ending := state.ending:
        yield ending.text
    pieces, sides = state.snapshot().pieces, state.game.side_records
    scores = {id: score_text(score) for id, score in state.scores.items()}
    names, figures = max(len(side.name) for side in sides), max(map(len, scores.values()))
    for index, side in enumerate(sides):
        own = [piece.status for piece in pieces if piece.side == index]
        counts = [f"{own.count(status)} {words}" for status, words in _FATES if status in own]
        score = f"{scores[side.id]:>{figures}} point{' ' if scores[side.id] == '1' else 's'}"
        yield f"  {side.name:<{names}}  {score}   {', '.join(counts)}".rstrip()


_FATES = (
    ("present", "on the map"),
    ("eliminated", "eliminated"),
    ("left", "left the map"),
    ("waiting", "yet to come"),
    (LOST_SIGHT_OF, "out of sight"),
)
