"""Why a piece has no order of an action, or none that is aimed at some place.

Every way of making the open choices is tried. The reason is that of the one which came furthest
through the action's requirements, and among equals of the one aimed nearest to the piece.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from melthoen.core.diagnostics.errors import IllegalAction
from melthoen.core.language.program import ActionCode
from melthoen.core.play.hindrances import ANY, Hindrance, NothingToChoose, progress_of
from melthoen.core.play.playthrough import Playthrough
from melthoen.core.play.referee import steered
from melthoen.core.play.refusals import cited
from melthoen.core.runtime.choices import Refusal
from melthoen.core.runtime.routes import Routes
from melthoen.core.runtime.slots import HEX, SIDE
from melthoen.core.translation.language import tr
from melthoen.core.types import UNIT

_MOST_TRIES = 300


class _Chooser:
    """Stands in for the reader of a typed order, and goes through every way to finish one."""

    def __init__(
        self, play: Playthrough, action: ActionCode, given: Mapping[int, Any], near: int | None
    ) -> None:
        self._play, self._action, self._given, self._near = play, action, given, near
        self._picks: list[list[int]] = []
        """For each open choice so far: which candidate is tried, and how many there are."""
        self._depth = self.at = 0
        self.asked: set[int] = set()
        """The choices that this way has come to."""
        self.offered: dict[int | None, set[Any]] = {}
        """By choice of a piece, all its candidates."""

    def take(self, at: int) -> Any:
        self.at, choice = at, self._action.choices[at]
        self.asked.add(at)
        if at in self._given:
            return (self._given[at],) if choice.is_route else self._given[at]
        return None if choice.optional or choice.group else ANY

    def count_copies(self, at: int, _: object, candidates: Sequence[Any]) -> None:
        self._note(at, candidates)

    def _note(self, at: int, candidates: Sequence[Any]) -> None:
        if self._action.choices[at].type == UNIT:
            self.offered.setdefault(at, set()).update(candidates)

    def among(self, item: Any, candidates: Sequence[Any]) -> Any:
        play = self._play
        self._note(self.at, candidates)
        if item is ANY:
            return self._next_of(candidates)
        if not self._action.choices[self.at].is_route:
            return item if item in candidates else None
        if isinstance(candidates, Routes):
            return steered(play.game, play.turns, play.world, candidates, item)
        return next((route for route in candidates if route[0] == item[0]), None)

    def _next_of(self, candidates: Sequence[Any]) -> Any:
        if not candidates:
            raise NothingToChoose
        if self._depth == len(self._picks):
            self._picks.append([0, len(candidates)])
        self._depth += 1
        if self._action.choices[self.at].type.name in ("unit", "hex"):
            candidates = sorted(candidates, key=self._distance)
        return candidates[self._picks[self._depth - 1][0]]

    def _distance(self, item: int) -> int:
        is_piece = self._action.choices[self.at].type == UNIT
        hex = self._play.world[HEX][item] if is_piece else item
        grid = self._play.game.wording.grid
        return 0 if hex is None or self._near is None else grid.distance(hex, self._near)

    def goes_on(self) -> bool:
        """Move to the next way, if there is one."""
        self._depth, self.asked = 0, set()
        while self._picks and self._picks[-1][0] + 1 == self._picks[-1][1]:
            self._picks.pop()
        if self._picks:
            self._picks[-1][0] += 1
        return bool(self._picks)


def _furthest(
    play: Playthrough, action: ActionCode, chooser: _Chooser, aims: set[int]
) -> str | None:
    """An order that is legal without being asked for any of the `aims` does not count."""
    wording, world, found = play.game.wording, play.world, []
    window = play.turns.offered(world)[1]
    for _ in range(_MOST_TRIES):
        with play.running():
            try:
                action.bind(world, window, chooser)
            except Refusal as refusal:
                message = refusal.message
                text = wording.message(world, message, refusal.arguments)
                reason = cited(text, message.owner, message.span)
                found.append(Hindrance(progress_of(refusal), reason))
            except IllegalAction as error:
                found.append(Hindrance(progress_of(error), str(error)))
            except NothingToChoose as stop:
                name = play.game.content.phrasebook.term(action.choices[chooser.at].name)
                text = tr("there is no {choice} to choose", choice=name)
                reason = cited(text, action.declaration, action.declaration.span)
                found.append(Hindrance(progress_of(stop), reason))
            else:
                if not aims or aims & chooser.asked:
                    return ""
        if not chooser.goes_on():
            break
    return max(found, key=lambda hindrance: hindrance.progress).reason if found else None


def why_not(
    original: Playthrough,
    name: str,
    piece: int | None,
    given: Mapping[int, Any],
    hex: int | None,
    target: int | None,
) -> str | None:
    """Empty if there is such an order, and None if the action has no use for the piece or the aim.

    The piece takes the first choice of a piece that is not made among other sides' pieces alone.
    """
    play = original.copy()
    action, world = play.game.program.actions[name.casefold()], play.world
    choices = list(enumerate(action.choices))
    near = None if piece is None else world[HEX][piece]
    roles = [at for at, choice in choices if choice.type == UNIT and not choice.conditional]
    for role in [None] if piece is None else roles:
        aims = {at: hex for at, c in choices if c.is_route or c.type.name == "hex"}
        aims |= {at: target for at, c in choices if c.type == UNIT and not c.group and at != role}
        aims = {at: aim for at, aim in aims.items() if aim is not None}
        own = {} if role is None else {role: (piece,) if action.choices[role].group else piece}
        chooser = _Chooser(play, action, {**given, **aims, **own}, near)
        reason = _furthest(play, action, chooser, set(aims))
        sides = {world[SIDE][other] for other in chooser.offered.get(role, ())}
        if not sides or world[SIDE][piece] in sides:
            return reason if aims or hex is None else None
    return None
