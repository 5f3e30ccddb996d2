"""One sitting at a match: orders from a file, from bots and from people, told as they are given."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

from melthoen.broken_laws import BrokenLaws
from melthoen.core.api import Action, IllegalAction, MelthoenError, Source, State, quoted, tr
from melthoen.core.api.seen import seen_by
from melthoen.output_files import Outputs
from melthoen.output_kinds import SAVE
from melthoen.saves import HUMAN, Match
from melthoen.terminal import narration
from melthoen.terminal.interrupts import Interrupts
from melthoen.terminal.narration import Narrator, side_name
from melthoen.terminal.orders_file import lines_of
from melthoen.terminal.text import Say


@dataclass
class Session:
    match: Match
    say: Say
    until_turn: int | None = None
    save_to: str | None = None
    with_changes: bool = False
    viewer: str | None = None
    """The side as which the game is shown. With None, all of it is."""

    def __post_init__(self) -> None:
        self.interrupts = Interrupts()
        self.outputs = Outputs()
        self.broken_laws = BrokenLaws()
        self.meet_players()

    def meet_players(self) -> None:
        people = self.match.people if self.match.game.hides else []
        if people and self.viewer is None:
            self.viewer = self.match.state.side if self.match.state.side in people else people[0]
        self._narrators = {
            side: Narrator(seen_by(self.match.state, side), with_changes=self.with_changes)
            for side in (*people, self.viewer)
        }
        self._untold: dict[str | None, list[str]] = {side: [] for side in people}
        """For each person who is away from the screen, what has happened meanwhile."""
        self.holder: str | None = None
        """In a game by mail, the side of the person who has the save."""

    @property
    def seen(self) -> State:
        """The game as whoever is at the screen may know it."""
        return seen_by(self.match.state, self.viewer)

    @property
    def narrator(self) -> Narrator:
        return self._narrators[self.viewer]

    @property
    def stem(self) -> str:
        """What its files are named after."""
        return self.match.game.content.scenario

    @property
    def is_over(self) -> bool:
        return self.match.state.finished

    def dumps(self) -> str:
        return self.match.dumps()

    def position(self) -> dict[str, Any]:
        return self.match.state.observe(self.viewer) if self.viewer else self.match.state.position()

    def introduce(self) -> None:
        self.say(narration.opening(self.match, self.viewer))

    def conclude(self) -> None:
        self.say(narration.closing(self.seen))

    def go_on(self, is_wanted: Callable[[], bool] = lambda: True) -> bool:
        """Begin the next battle, if one follows the one that has ended."""
        return False

    def tell(self) -> None:
        self.broken_laws.add(self.seen.breaches)
        for side, narrator in self._narrators.items():
            lines = narrator.tell(seen_by(self.match.state, side))
            (self.say if side == self.viewer else self._untold[side].extend)(lines)

    def change_viewer(self, side: str) -> None:
        """Another person has come to the screen, and is told what they have missed."""
        self.viewer, missed, self._untold[side] = side, self._untold[side], []
        self.say(missed)

    def can_only_end(self) -> bool:
        legal = self.match.state.legal_actions()
        return len(legal) == 1 and legal[0].name == "end"

    def give(self, order: Action | str) -> None:
        with self.interrupts.held():
            self.match.apply(order)
        self.tell()

    @property
    def has_people(self) -> bool:
        return bool(self.match.people)

    def is_time_up(self) -> bool:
        return self.until_turn is not None and self.match.state.turn >= self.until_turn

    def must_be_sent(self) -> bool:
        """Whether a game by mail has come to another person. The first to decide holds the save."""
        side = self.match.state.side
        if not self.match.mail or side is None or self.match.bots.get(side) != HUMAN:
            return False
        self.holder = self.holder or side
        return side != self.holder

    def follow(self, orders: Source) -> None:
        """Give the orders of a file. Raises `PackError` at the first that fails."""
        for line in lines_of(orders):
            while self.go_on():
                pass
            if self.is_time_up():
                return
            try:
                if self.match.mail:
                    self.let_bots_play()
                    self.check_own(line.order, self.holder)
                self.give(line.order)
            except MelthoenError as error:
                raise line.refusal(error) from error

    def check_own(self, order: str, side: str | None) -> None:
        """Refuse an order that would decide for another side, as one that declines a window can."""
        trial = self.match.state.sandbox()
        while not trial.finished:
            if trial.side != side:
                other = side_name(trial, trial.side)
                advice = (
                    tr('give "pass" first') if self.match.state.side == side else tr("stop here")
                )
                cause = tr(
                    "{order} must wait, as {side} will decide", order=quoted(order), side=other
                )
                raise IllegalAction(f"{cause}; {advice}")
            offered = trial.legal_actions()
            verbs = {group.type.name for group in offered.groups()}
            verbs |= {offered.way_out.name} if offered.way_out else set()
            if "pass" not in verbs or _verb(order) in map(str.casefold, verbs):
                return
            if _verb(order) not in ("end", *self.match.game.actions):
                return
            trial.apply("pass")

    def let_bots_play(self, is_wanted: Callable[[], bool] = lambda: True) -> None:
        """It also ends another person's empty phase, rather than have the save sent for that."""
        match = self.match
        while (side := match.state.side) and not self.is_time_up() and is_wanted():
            may_explain = self.viewer in (None, side) or not match.game.hides
            if match.bots.get(side) != HUMAN and match.is_explained and may_explain:
                order, reason = match.choose_and_explain()
                legal = match.state.legal_actions()
                self.narrator.reason = "" if len(legal) == 1 and legal.way_out else reason
                self.give(order)
            elif match.bots.get(side) != HUMAN:
                self.give(match.choose())
            elif self.must_be_sent() and self.can_only_end():
                self.give("end")
            else:
                return

    def save(self) -> str:
        """Write the save, and give its name: the one chosen, or else one that no file has."""
        path = self.save_to or self.free_name()
        with self.interrupts.held():
            self.outputs.write(path, SAVE, self.dumps())
            self.save_to = path
        return path

    def free_name(self, folder: str = "") -> str:
        stem = re.sub(r"[^\w-]", "_", self.stem, flags=re.ASCII)[:60]
        names = (f"{stem}{f'-{n}' if n > 1 else ''}.save.json" for n in count(1))
        paths = (os.path.join(folder, name) for name in names)
        return next(path for path in paths if not os.path.lexists(path))


def _verb(order: str) -> str:
    return next(iter(order.casefold().replace(",", " ").split()), "")
