"""One game in play."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from melthoen.core.diagnostics.errors import MelthoenError
from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.suggestions import nearest
from melthoen.core.language.context import Mode
from melthoen.core.language.program import FAILURES, Program
from melthoen.core.packs.files import text_source
from melthoen.core.play import inspection
from melthoen.core.play.actions import Action, LegalActions, Moment
from melthoen.core.play.codec import digest
from melthoen.core.play.events import Event, events_of
from melthoen.core.play.listing import Listing, plain_blocks
from melthoen.core.play.odds import Odds, odds_of
from melthoen.core.play.referee import Referee, carry_out
from melthoen.core.play.turns import order_limit
from melthoen.core.runtime import limits
from melthoen.core.runtime.chance import seed_of
from melthoen.core.runtime.slots import (
    ACTING,
    DEPTH,
    FACES,
    FIRED,
    ID,
    JOURNAL,
    LOG,
    ORDERS_GIVEN,
    PHASE,
    RANDOM,
    STEPS,
    TRACE,
    TURN,
    WINDOWS,
    WINNERS,
    World,
)
from melthoen.core.runtime.trace import Recorder
from melthoen.core.types import plain_number
from melthoen.grammar.positions import Excerpt

if TYPE_CHECKING:
    from melthoen.core.play.game import Game

_LONG_JOURNAL = 2_000


class State:
    """It changes only through `apply`, and an order that fails leaves it as it was."""

    __slots__ = (
        *("_history", "_legal", "_listing", "_log", "_moment", "_observed", "_trials", "_turns"),
        *("decisions", "game", "world"),
    )

    def __init__(self, game: "Game", world: World, mode: Mode, orders: Iterable[str] = ()) -> None:
        self.game, self.world, self._turns = game, world, game.turns(mode)
        self._history: Any = None
        """The last order's verb, arguments and piece ids, and the same for the orders before it.

        An order that came as text has that for its verb, and no arguments.
        """
        self.decisions = 0
        """How many orders have been given."""
        for order in orders:
            self._history = order, None, None, self._history
            self.decisions += 1
        self._moment: Moment = game.wording, world[ID]
        self._legal: LegalActions | None = None
        self._listing: Listing | None = None
        self._log: list[tuple[Any, Any]] = []
        self._trials, self._observed = 0, bool(game.observers)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.game.restore, (self.to_json(), self.orders)

    def __repr__(self) -> str:
        return f"<State turn {self.turn}, {'finished' if self.finished else self.phase}>"

    @property
    def turn(self) -> int:
        return int(self.world[TURN])

    @property
    def phase(self) -> str:
        return str(self.world[PHASE].id)

    @property
    def side(self) -> str | None:
        """Who must decide now. In a window it need not be the side whose phase it is."""
        side = self.world[ACTING]
        return None if side is None else self.game.wording.sides[side].id

    @property
    def window(self) -> str | None:
        windows = self.world[WINDOWS]
        return windows[0][0] if windows else None

    @property
    def finished(self) -> bool:
        return self.world[WINNERS] is not None

    @property
    def winners(self) -> list[str]:
        return [self.game.wording.sides[side].id for side in self.world[WINNERS] or ()]

    @property
    def winner(self) -> str | None:
        return next(iter(self.winners), None)

    @property
    def scores(self) -> dict[str, int | float | str]:
        sides = enumerate(self.game.sides)
        return {id: plain_number(self.ask("score", side)) for side, id in sides}

    @property
    def orders(self) -> list[str]:
        """Every order so far."""
        found, link = [], self._history
        while link:
            verb, arguments, ids, link = link
            moment = self.game.wording, ids
            found.append(verb if arguments is None else str(Action(verb, arguments, moment)))
        return found[::-1]

    @property
    def events(self) -> list[Event]:
        """What happened from the last order, or from the start, up to now."""
        return events_of(self.game.wording, self.world, self._log)

    @property
    def hash(self) -> str:
        return digest(self.to_json())

    def to_json(self) -> dict[str, Any]:
        """All of the position, as `Game.restore` takes it."""
        return self.game.codec.encode(self.world)

    def position(self) -> dict[str, Any]:
        return inspection.position(self)

    def copy(self) -> "State":
        other = State.__new__(State)
        other.game, other.world = self.game, self.game.store.copy(self.world)
        other._turns, other._history, other.decisions = self._turns, self._history, self.decisions
        other._moment, other._legal, other._log = self._moment, self._legal, self._log
        other._listing, other._trials, other._observed = None, 0, self._observed
        return other

    def in_mode(self, mode: Mode) -> "State":
        """A copy that nobody observes."""
        other = self.copy()
        other._turns, other._observed = self.game.turns(mode), False
        other.world[TRACE] = None
        return other

    def view(self, side: str | None = None, seed: object = 0) -> "State":
        """What a side may know, to try orders on: a copy whose dice follow another seed."""
        other = self.in_mode("fast")
        other.world[RANDOM], other.world[FACES] = seed_of("view", side, seed), ()
        return other

    def force_dice(self, faces: Iterable[int]) -> None:
        """Give the next die faces, in place of any that are left. 0 is a die's highest face."""
        given = tuple(faces)
        if any(type(face) is not int or not 0 <= face <= limits.LIST for face in given):
            raise MelthoenError("a die face is a whole number from 0 to the die's number of sides")
        self.game.store.set(self.world, FACES, given)

    def legal_actions(self, piece: str | None = None) -> LegalActions:
        """Every legal order, or those that start with one piece. It is empty only at the end."""
        if piece is not None:
            return self.actions_of(self.piece_index(piece))
        if self._legal is None:
            self.world[STEPS] = limits.STEPS
            try:
                self._legal = self._list()
            except BaseException as error:
                self._listing = None
                if isinstance(error, FAILURES):
                    raise self.game.program.failure(error) from None
                raise
        return self._legal

    def actions_of(self, piece: int) -> LegalActions:
        world, turns = self.world, self.game.turns("fast")
        verbs, blocks = [], []  # type: ignore[var-annotated]
        if world[WINNERS] is None and (world[WINDOWS] or world[ORDERS_GIVEN] < order_limit(world)):
            with self.running():
                verbs, blocks = plain_blocks(world, *turns.offered(world), piece)
        return LegalActions(verbs, blocks, list(map(len, blocks)), self._moment)

    def _list(self) -> LegalActions:
        world, turns, moment = self.world, self.game.fast_turns, self._moment
        if world[WINNERS] is not None:
            return LegalActions((), (), (), moment)
        if world[WINDOWS]:
            verbs, blocks = plain_blocks(world, *turns.offered(world))
            if world[WINDOWS][0][0] in turns.optional:
                verbs, blocks = [*verbs, "pass"], [*blocks, ((),)]
            return LegalActions(verbs, blocks, list(map(len, blocks)), moment)
        if world[ORDERS_GIVEN] >= order_limit(world):
            return LegalActions(("end",), (((),),), (1,), moment)
        listing = None if self._trials else self._listing
        if listing is None or not listing.update(world):
            listing = Listing(turns.planners[world[PHASE]], world)
        if not self._trials:
            self._listing = listing
            world[JOURNAL].clear()
        if turns.may_end(world) or sum(listing.sizes) == 1:
            return LegalActions(listing.verbs.copy(), listing.blocks.copy(), listing.sizes, moment)
        return LegalActions(listing.verbs[:-1], listing.blocks[:-1], listing.sizes[:-1], moment)

    def apply(self, action: Action | str) -> None:
        """Give an order. Raises `IllegalAction`, with the reason, if the rules refuse it."""
        self._step(action)

    def begin(self) -> None:
        self._step(None)

    def _step(self, action: Action | str | None) -> None:
        world, turns = self.world, self._turns
        journal, mode = world[JOURNAL], turns.mode
        if not self._trials and (self._listing is None or len(journal) > _LONG_JOURNAL):
            self._listing = None
            journal.clear()
        length = len(journal)
        world[LOG] = log = []  # type: ignore[var-annotated]
        world[STEPS], world[DEPTH], world[FIRED] = limits.STEPS, 0, 0
        if mode == "trace":
            world[TRACE] = Recorder()
        try:
            if action is None:
                turns.begin(world)
            elif type(action) is Action and action._moment is self._moment and mode == "fast":
                carry_out(turns, world, action)
            else:
                action = Referee(self.game, turns, world, str(action)).action()
                carry_out(turns, world, action)
            if self._observed and not self._trials:
                for event in events_of(self.game.wording, world, log):
                    for observe in self.game.observers:
                        observe(event)
        except BaseException as error:
            self.game.store.undo(world, length)
            if isinstance(error, FAILURES):
                raise turns.program.failure(error) from None
            raise
        self._log, self._legal, self._moment = log, None, (self.game.wording, world[ID])
        if action is not None:
            self._history = action._verb, action._brief, action._moment[1], self._history
            self.decisions += 1

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Take back, at the end of a `with` block, every order given in it."""
        saved = self.mark()
        try:
            yield
        finally:
            self.rewind(saved)

    def mark(self) -> tuple[Any, ...]:
        """The start of a trial. Each mark is rewound once, the latest first."""
        self._trials += 1
        mark = self.game.store.mark(self.world)
        return mark, self._history, self.decisions, self._moment, self._legal, self._log

    def rewind(self, saved: tuple[Any, ...]) -> None:
        mark, self._history, self.decisions, self._moment, self._legal, self._log = saved
        self.game.store.rewind(self.world, mark)
        self._trials -= 1

    @contextmanager
    def running(self, program: Program | None = None) -> Iterator[None]:
        """Run compiled rules with a fresh budget, and turn a failure into a `RuleError`."""
        self.world[STEPS] = limits.STEPS
        try:
            yield
        except FAILURES as error:
            raise (program or self.game.program).failure(error) from None

    def ask(self, value: str, *arguments: Any) -> Any:
        """A declared value, given and giving the engine's own forms."""
        self.world[STEPS] = limits.STEPS
        try:
            return self.game.program.values[value](self.world, *arguments)
        except FAILURES as error:
            raise self.game.program.failure(error) from None

    def evaluate(self, formula: str | Excerpt) -> Any:
        """What an expression of the rules language comes to now, as plain JSON."""
        if isinstance(formula, str):
            source = text_source("formula", formula.strip())
            formula = Excerpt(source, source.text)
        compute, type = self.game.program.formula(formula, self.world[ID])
        with self.running():
            return self.game.wording.plain(self.world, compute(self.world), type)

    def odds(self, order: Action | str) -> Odds:
        """Every way in which a legal order can turn out. The state does not change."""
        return odds_of(self, order)

    def moves(self, piece: str) -> dict[str, int | float | str]:
        """Where a piece could end a move, and at what cost, if its phase had just begun."""
        return inspection.moves(self, self.piece_index(piece))

    def piece_index(self, id: str) -> int:
        ids = self.world[ID]
        for at, other in enumerate(ids):
            if other.casefold() == id.casefold():
                return at
        hint = nearest(id, ids)
        raise MelthoenError(f"there is no piece {quoted(id)}{'; ' * bool(hint)}{hint}")
