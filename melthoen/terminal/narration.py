"""A game told in words, from its events and, if they are wanted, its changes."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from textwrap import indent

from melthoen.core.api import Account, Change, Event, Moved, State, Words, listed, marked, tr, trn
from melthoen.core.api.seen import LOST_SIGHT_OF
from melthoen.saves import Match, player_name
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
        dice: list[Event] = []
        for event in _with_changes(state) if self.with_changes else state.events:
            if isinstance(event, str):
                yield from self._within(f"~ {event}", self.margin)
            elif event.kind == "roll":
                dice.append(event)
            elif event.account:
                if is_telling(event.account):
                    yield from self._within(event.text, self.margin + "  | ")
            elif event.kind == "say":
                own = [roll for roll in dice if roll.rule == event.rule]
                yield from self._loose(state, [roll for roll in dice if roll not in own])
                thrown = f"  [{_results(state, own)}]" if own else ""
                yield from self._within(event.text + thrown, self.margin)
                dice = []
            else:
                yield from self._loose(state, dice)
                yield from self._course(state, event)
                dice = []
        yield from self._loose(state, dice)
        self.reason = ""

    def _course(self, state: State, event: Event) -> Iterator[str]:
        self.margin = "  "
        if event.kind == "turn":
            self.turn, self.phase = "", ""
            yield from ("", _turn_heading(event.data["turn"]))
        elif event.kind == "phase":
            self.phase, self.side = event.text, event.data["side"]
        elif event.kind == "order" and (self.reason or event.data["action"] not in _SILENT):
            side = event.data["side"]
            by = f"  ({side_name(state, side)})" if side != self.side else ""
            yield from self._within(f"> {event.text}{by}", "  ")
            self.margin = "      "
            if self.reason:
                yield from self._within(f"? {self.reason}", self.margin)

    def _loose(self, state: State, dice: list[Event]) -> Iterator[str]:
        """Rolls of which their rule says nothing. One in a record's code is put to the order."""
        for rule, rolls in groupby(dice, lambda roll: roll.rule):
            orders = (event.text for event in state.events if event.kind == "order")
            purpose = (
                state.game.content.spoken(rule.strip("_")) if rule else next(orders, self.phase)
            )
            text = tr(
                'Roll for "{purpose}": {dice}', purpose=purpose, dice=_results(state, rolls, " = ")
            )
            yield from self._within(text, self.margin)

    def _within(self, text: str, margin: str) -> Iterator[str]:
        for heading in filter(None, (self.turn, self.phase)):
            yield from ("", heading)
        self.turn = self.phase = ""
        yield indent(text, margin)


def _results(state: State, rolls: Iterable[Event], sign: str = ": ") -> str:
    return ", ".join(_roll_text(state, roll, sign) for roll in rolls)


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
            yield (
                told
                if isinstance(told, Event)
                else told.cause.cited(told.text(state.words), state.words)
            )


def _roll_text(state: State, event: Event, sign: str) -> str:
    die, result = event.data["die"], event.data["result"]
    if (faces := state.game.content.faces.get(die)) and isinstance(result, str):
        result = state.words.record(faces.type.of, state.game.content.phrasebook.value(result))
    return f"{state.words.record('dice', die)}{sign}{result}"


def _goes_on(last: Moved, step: Moved) -> bool:
    return (step.origin, step.cause) == (last.hex, last.cause)


def _walk_text(steps: list[Moved], words: Words) -> str:
    text = replace(steps[0], hex=steps[-1].hex).text(words)
    if passed := [words.hex(step.hex) for step in steps[:-1]]:
        text = tr("{move} via {hexes}", move=text, hexes=", ".join(passed))
    return steps[0].cause.cited(text, words)


def is_telling(account: Account) -> bool:
    """Any but a bare zero that no rule has touched."""
    return bool(account.parts or len(account.lines) > 1 or account.result != "0")


def _turn_heading(turn: int) -> str:
    return _banner(tr("Turn {turn}", turn=turn) if turn else tr("Before the first turn"))


def _banner(text: str) -> str:
    return f"=== {text} ==="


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
    sides = (
        s.name + (f" ({player_name(bots[s.id])})" if s.id in bots else "")
        for s in game.side_records
    )
    detail = tr("seed {seed}", seed=match.seed)
    if viewer:
        detail = tr("as known to {side}", side=side_name(match.state, viewer))
    yield f"{', '.join(sides)}; {detail}"


def score_text(score: float | str | None) -> str:
    return "?" if score is None else number(score)


def closing(state: State) -> Iterator[str]:
    """The result, or where the game stands, and each side's score and losses."""
    yield ""
    if not state.finished:
        waiting = side_name(state, state.side)
        gaps = {"turn": state.turn, "phase": state.course.phase.name, "side": waiting}
        yield _banner(tr("Stopped in turn {turn}, {phase}: {side} to play", **gaps))
    elif winners := [side_name(state, id) for id in state.winners]:
        yield _banner(tr("Victory in turn {turn}: {sides}", turn=state.turn, sides=listed(winners)))
    else:
        yield _banner(tr("A draw in turn {turn}", turn=state.turn))
    if ending := state.ending:
        yield ending.text
    pieces, sides = state.snapshot().pieces, state.game.side_records
    scores = {id: score_text(score) for id, score in state.scores.items()}
    names, figures = max(len(side.name) for side in sides), max(map(len, scores.values()))
    points = {
        id: trn("{n} point", "{n} points", score, n=score.rjust(figures))
        for id, score in scores.items()
    }
    room = max(len("0 points") - 1 + figures, *map(len, points.values()))
    for index, side in enumerate(sides):
        own = [piece.status for piece in pieces if piece.side == index]
        counts = [tr(words, n=own.count(status)) for status, words in _FATES if status in own]
        yield f"  {side.name:<{names}}  {points[side.id]:<{room}}   {', '.join(counts)}".rstrip()


_FATES = (
    ("present", marked("{n} on the map")),
    ("eliminated", marked("{n} eliminated")),
    ("left", marked("{n} left the map")),
    ("waiting", marked("{n} yet to come")),
    (LOST_SIGHT_OF, marked("{n} out of sight")),
)
