"""Supposing: if this piece stood there, or that variable were so, what would the rules say?"""

from collections.abc import Callable
from typing import Any

from melthoen.core.api.game import Game, State
from melthoen.core.diagnostics.errors import MelthoenError
from melthoen.core.packs.content import Record
from melthoen.core.play.playthrough import Playthrough
from melthoen.core.runtime import slots
from melthoen.core.runtime.chance import REAL_DICE, ChosenDice, seed_of
from melthoen.core.runtime.limits import Failure
from melthoen.core.runtime.stages import PHASE_OPEN


class Supposition:
    """A copy of a game that is edited with no rule in the way. Put questions to its `state`."""

    def __init__(self, state: State, *, in_place: bool = False) -> None:
        """With `in_place` it is the state itself that is edited, which a trial takes back."""
        self.state = state if in_place else state.sandbox()
        self._play = self.state._play
        self._store, self._world = self._play.game.store, self._play.world

    def without_sudden_ends(self) -> None:
        """From now on no side wins or is out before the last turn is over."""
        self._play.turns = self._play.turns.without_sudden_ends()

    @classmethod
    def as_written(cls, game: Game) -> "Supposition":
        """The scenario before any rule has run. `begin` runs them."""
        game.check_playable()
        world = game._compiled.new_world()
        world[slots.RANDOM] = seed_of("view", None, 0)
        return cls(State(game, Playthrough.of(game._compiled, world)))

    @classmethod
    def paused(cls, state: State, *, as_written: bool = False) -> "Supposition":
        """The game in its phase, with no window open and no winner. `restart_phase` goes on.

        With `as_written`, the map, the pieces and the variables are as the scenario gives them.
        """
        game, now = state._play.game, state._play.world
        world = game.new_world() if as_written else game.store.copy(now)
        for slot in (slots.TURN, slots.PHASE, slots.STAGE, slots.RANDOM, slots.FACES):
            world[slot] = now[slot]
        world[slots.ACTING] = now[slots.ACTING] or 0
        world[slots.WINDOWS], world[slots.WINNERS] = (), None
        return cls(State(state.game, Playthrough.of(game, world)))

    def put(self, piece: int, hex: int) -> None:
        self._store.place(self._world, piece, hex)
        self._play.edited()

    def arrive(self, piece: int, hex: int, choose: Callable[[int], int] | None = None) -> None:
        """As the last step of a walk does it, at no cost, with all that the rules make of it.

        Told in how many ways a roll can go, `choose` picks one.
        """
        origin = self._world[slots.HEX][piece]
        self._run("procedure", "place", (piece, hex), choose)
        if self._world[slots.STATUS][piece] is self._store.present:
            self._run("event", "enter", (piece, hex, hex if origin is None else origin, 0), choose)

    def call(self, procedure: str, *arguments: Any) -> None:
        """Run a procedure of the rules, such as `eliminate`, and what follows from its changes."""
        self._run("procedure", procedure, arguments)

    def _run(
        self,
        kind: str,
        name: str,
        arguments: tuple[Any, ...],
        choose: Callable[[int], int] | None = None,
    ) -> None:
        context = self._play.game.program.context
        code = context.namespace[context.named[kind][name].identifier]
        self._world[slots.DICE] = ChosenDice(choose) if choose else REAL_DICE
        try:
            with self._play.running():
                self._play.turns.perform(self._world, code, *arguments)
        finally:
            self._world[slots.DICE] = REAL_DICE
        self._play.edited()

    def take_off(self, piece: int, status: str = "waiting") -> None:
        self._store.take_off(self._world, piece, self._store.content.records["statuses"][status])
        self._play.edited()

    def create(self, type: Record, side: int, hex: int) -> int:
        try:
            piece = self._store.create(self._world, type, side)
        except Failure as failure:
            raise MelthoenError(failure.message) from None
        self.put(piece, hex)
        return piece

    def set(self, owner: str, of: int | None, variable: str, value: Any) -> None:
        """Such as `set("unit", 3, "strength", 5)`. A piece's `type` and `side` can be set too."""
        slot = self._store.layout.variables[owner][variable].slot
        self._store.writers[slot](self._world, of, value)
        self._play.edited()

    def set_hexside(self, one: int, other: int, hexside: Record | None) -> None:
        self._store.writers[slots.HEXSIDES](self._world, (one, other), hexside)
        self._play.edited()

    def clear_hexsides(self) -> None:
        self._world[slots.HEXSIDES] = {}
        self._store.index(self._world)
        self._play.edited()

    def begin(self) -> None:
        """Start the game from here."""
        self._world[slots.ACTING] = None
        self._play.begin()

    def move_to_phase(self, phase: Record, side: int) -> None:
        """Make it a side's decision in a phase, without running any rule."""
        now = (slots.PHASE, phase), (slots.STAGE, PHASE_OPEN), (slots.ACTING, side)
        for slot, value in (*now, (slots.WINDOWS, ()), (slots.WINNERS, None)):
            self._store.set(self._world, slot, value)
        self._play.edited()

    def restart_phase(self) -> None:
        """Run the rules for the start of the phase again, and on to the next decision."""
        with self._play.running():
            self._play.turns.open_phase(self._world)
            self._play.turns.settle(self._world)
        self._play.edited()
