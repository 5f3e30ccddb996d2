"""Which requirement stands in the way of an action, found by trying orders at random."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from melthoen.core.language.lines import FILE
from melthoen.core.language.program import ActionCode
from melthoen.core.packs.content import Record
from melthoen.core.play.playthrough import Playthrough
from melthoen.core.play.refusals import cited
from melthoen.core.runtime.chance import next_random
from melthoen.core.runtime.choices import Refusal
from melthoen.core.translation.language import tr

_TRIES = 12
ANY = object()


class Hindrance(NamedTuple):
    progress: int
    """Greater for an order that got further through the action's choices and requirements."""
    reason: str


class NothingToChoose(Exception):
    pass


class _Chooser:
    """Stands in for the reader of a typed order. Wherever it can, it chooses one record."""

    def __init__(self, action: ActionCode, record: Record | None, salt: int) -> None:
        self.action, self.record, self._random, self.at = action, record, salt, -1

    def take(self, at: int) -> Any:
        self.at, choice = at, self.action.choices[at]
        if self.record and choice.type.name == "record" and choice.type.of == self.record.section:
            return (self.record,) if choice.group else self.record
        return None if choice.optional else ANY

    def among(self, item: Any, candidates: Sequence[Any]) -> Any:
        if item is not ANY:
            return item if item in candidates else None
        if not candidates:
            raise NothingToChoose
        self._random, bits = next_random(self._random)
        return candidates[bits % len(candidates)]

    def count_copies(self, *_: object) -> None:
        pass


def progress_of(stop: Exception) -> int:
    """An action's checks are compiled to one function, in the order in which they are made."""
    frame = stop.__traceback__
    while frame and frame.tb_frame.f_code.co_filename != FILE:
        frame = frame.tb_next
    return frame.tb_lasti if frame else 0


def hindrances(play: Playthrough, name: str, record: Record | None) -> Iterator[Hindrance]:
    """Why some orders of an action that is on offer, naming a record if given, are refused."""
    trial, game = play.copy(), play.game
    action, world = game.program.actions[name.casefold()], trial.world
    window = game.fast_turns.offered(world)[1]
    for attempt in range(_TRIES):
        chooser = _Chooser(action, record, play.step.decisions * _TRIES + attempt)
        try:
            with trial.running():
                action.bind(world, window, chooser)
        except Refusal as refusal:
            message = refusal.message
            text = game.wording.message(world, message, refusal.arguments)
            yield Hindrance(progress_of(refusal), cited(text, message.owner, message.span))
        except NothingToChoose as stop:
            name = game.content.phrasebook.term(action.choices[chooser.at].name)
            text = tr("there was no {choice} to choose", choice=name)
            found = action.declaration
            yield Hindrance(progress_of(stop), cited(text, found, found.span))
