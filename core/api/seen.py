"""A game as one side may know it, for the tools that show a game to somebody."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from melthoen.core.api.game import Game, State, Watch
from melthoen.core.diagnostics.errors import MelthoenError
from melthoen.core.packs.content import Content, Record
from melthoen.core.play import inspection
from melthoen.core.play.actions import Action
from melthoen.core.play.changes import (
    Change,
    EffectChange,
    EnteredPlay,
    LeftPlay,
    Moved,
    VariableSet,
)
from melthoen.core.play.endings import Ending
from melthoen.core.play.hidden.common_knowledge import UNKNOWN
from melthoen.core.play.hidden.sight import face_down
from melthoen.core.play.hidden.telling import Told
from melthoen.core.play.hidden_odds import odds_for
from melthoen.core.play.laws import Breach
from melthoen.core.play.observation import Observation
from melthoen.core.play.odds import Odds
from melthoen.core.play.playthrough import Playthrough
from melthoen.core.play.position import Course, PieceState, Position
from melthoen.core.runtime import slots
from melthoen.core.translation.language import tr
from melthoen.grammar.positions import Excerpt

LOST_SIGHT_OF = "unseen"
"""The status of a piece that is not spotted."""


def told_status(content: Content, status: str) -> str:
    """A piece's status in a player's words."""
    return tr("unseen") if status == LOST_SIGHT_OF else content.records["statuses"][status].name


def seen_by(state: State, side: str | None) -> State:
    """It holds until the state's next order. With no side, or nothing hidden, it is the state."""
    if side is None or not state.hides:
        return state
    return Seen(state, side)


def guess_for(state: State, seed: object, dice: object) -> State:
    """A view for the acting side, in which every guess is taken as known after the first order."""
    observation = Observation(state._play, state.game.side_index(state.side))
    return State(state.game, observation.view(seed, dice, hides=False))


def is_legal(state: State, order: Action | str) -> bool:
    """In a game that hides something: whether the acting side may give an order."""
    try:
        state._play.as_known(state.game.side_index(state.side)).judged(order)
    except MelthoenError:
        return False
    return True


def tells_nothing(before: State, after: State) -> bool:
    """Whether an order could not have taught its giver anything. `after` is watched for changes.

    To find a hex empty is to learn something, so it does not matter whether anything was found.
    """
    if not before.hides:
        return True
    side, order = before.side, after.orders[-1]
    assert side is not None
    observation = Observation(before._play, before.game.side_index(side))
    sight, writes = observation.sight, after._play.step.writes or ()
    if observation.mask.unidentified and any(
        (sight.reads | 1 << slots.HEX) >> w.slot & 1 for w in writes
    ):
        return False
    actual = after.observe(side)
    for seed in range(3):
        view = before.view(side, seed)
        try:
            view.apply(order)
        except MelthoenError:
            return False
        if view.observe(side) != actual:
            return False
    return True


def _blank_type(game: Game) -> Record:
    kind = game.content.kinds["units"]
    blank = Record("units", "?", 0, kind.span)
    for name in kind.fields:
        blank[name] = None
    blank["name"], blank["fights"], blank["look"] = tr(UNKNOWN), True, {"letters": "?", "shape": ""}
    return blank


class Seen(State):
    """It answers as a state does, but cannot be played. Its pieces have numbers of their own."""

    __slots__ = ("_changes", "_final", "_observation", "_told")

    def __init__(self, state: State, side: str) -> None:
        index, step = state.game.side_index(side), state._play.step
        self._observation = Observation(state._play, index)
        super().__init__(state.game, self._observation.known)
        self._told = step.told[index] if step.told else Told([], None, frozenset(), frozenset())
        self._final = (state.ending, state.scores) if state.finished else None
        self._changes = list(self._known_changes(state)) if step.writes else []

    @property
    def viewer(self) -> str | None:
        return self.game.sides[self._observation.side]

    @property
    def scores(self) -> dict[str, Any]:
        return self._final[1] if self._final else self._observation.scores()

    @property
    def ending(self) -> Ending | None:
        return self._final[0] if self._final else None

    @property
    def course(self) -> Course:
        course = super().course
        if course.window and course.acting != self._observation.side:
            return course._replace(window=course.window._replace(about=()))
        return course._replace(forced_faces=())

    def surely(self, value: str, *arguments: Any) -> Any:
        if value == "score" and self._final:
            return self._final[1][self.game.sides[arguments[0]]]
        return self._observation.value(value, *arguments)

    def evaluate(self, formula: str | Excerpt) -> Any:
        def ask(play: Playthrough) -> Any:
            return [inspection.evaluate(play, formula, play.game.program)]

        if (found := self._observation.surely(ask)) is None:
            raise MelthoenError(tr("that depends on something which is hidden from you"))
        return found[0]

    def snapshot(self) -> Position:
        """It lacks the pieces that were never seen, so a piece's place in it is not its `index`."""
        whole, observation = super().snapshot(), self._observation
        pieces = [self._as_seen(p) for p in whole.pieces if observation.memory.of(p.index)]
        game, sides = dict(whole.variables), [dict(own) for own in whole.side_variables]
        hexes = dict(whole.hex_variables)
        for variable, whose in observation.unknown_cells:
            if variable.owner == "hex":
                hexes[variable.name] = {}
            elif variable.owner != "unit":
                values = game if whose is None else sides[whose]
                values[variable.name] = face_down(variable, values[variable.name])
        return replace(
            whole, pieces=pieces, variables=game, side_variables=sides, hex_variables=hexes
        )

    def piece(self, which: str | int) -> PieceState:
        piece = super().piece(which)
        if self._observation.memory.of(piece.index) is None:
            blank = self.game.study(_blank_type)
            return PieceState(
                piece.id, piece.side, blank, None, {}, piece.index, LOST_SIGHT_OF, None, 0, False
            )
        return self._as_seen(piece)

    def _as_seen(self, piece: PieceState) -> PieceState:
        observation = self._observation
        found, strength = observation.memory.of(piece.index), observation.strength_of(piece.index)
        assert found
        type = found.type if found.is_identified or not found.is_current else None
        return replace(
            piece,
            type=type or self.game.study(_blank_type),
            variables=observation.variables_of(piece.index),
            status=piece.status if found.is_current else LOST_SIGHT_OF,
            strength=strength or 0,
            has_known_strength=strength is not None,
        )

    def position(self) -> dict[str, Any]:
        whole = State(self.game, self._play)._position(self.scores, self.ending)
        return self._observation.censored(whole)

    def odds(self, order: Action | str) -> Odds:
        return odds_for(self._observation, order)

    def apply(self, action: Action | str) -> None:
        raise NotImplementedError("what a side sees of a game cannot be played; play a view")

    def view(self, side: str | None = None, seed: object = 0) -> State:
        return State(self.game, self._observation.view(seed, seed))

    def sandbox(self, watch: Watch = Watch.NOTHING) -> State:
        other = self.view()
        other.watch(watch)
        return other

    @property
    def last_action(self) -> Action | None:
        """None unless all of it was seen."""
        action, observation = self._told.action, self._observation
        if action is None:
            return None
        number = {piece: at for at, piece in enumerate(observation.mask.real)}
        if not number.keys() >= set(action.pieces):
            return None
        arguments = observation.hiding.renumbered(action, number.__getitem__)
        return Action(action._verb, arguments, self._play.step.moment)

    @property
    def breaches(self) -> Sequence[Breach]:
        return ()

    def _placed_changes(self) -> Iterable[tuple[int, Change]]:
        return self._changes

    def _known_changes(self, state: State) -> Iterator[tuple[int, Change]]:
        observation, told, order = self._observation, self._told, self.last_action
        number = {piece: at for at, piece in enumerate(observation.mask.real)}
        places = [at for at, _ in told.events]
        for at, change in state._placed_changes():
            if known := self._known_change(change, number):
                yield (
                    bisect_left(places, at),
                    replace(known, cause=known.cause._replace(order=order)),
                )

    def _known_change(self, change: Change, number: dict[int, int]) -> Change | None:
        observation, glimpses = self._observation, self._told.glimpses
        if isinstance(change, Moved | EnteredPlay | LeftPlay):
            hexes = (change.origin, change.hex) if isinstance(change, Moved) else (change.hex,)
            is_seen = all((change.piece, hex) in glimpses for hex in hexes)
            return replace(change, piece=number[change.piece]) if is_seen else None
        if not isinstance(change, VariableSet | EffectChange):
            return None
        subject, sight = change.subject, observation.sight
        if subject.owner == "unit":
            if subject.of not in self._told.identified:
                return None
            subject = subject._replace(of=number[subject.of])
        variable = sight.layout.variables.get(subject.owner, {}).get(subject.name)
        if variable and not sight.knows(
            self._play.world, observation.side, variable.slot, subject.of
        ):
            return None
        if isinstance(change, EffectChange):
            return replace(change, subject=subject)
        old, new = (
            sight.contents.with_pieces(x, subject.type, number.get)
            for x in (change.old, change.new)
        )
        return replace(change, subject=subject, old=old, new=new)
