"""One game in play: its world, the orders that led to it, and the step to the next order."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, NoReturn

from melthoen.core.diagnostics.errors import MalformedOrder, MelthoenError
from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.language.context import Mode
from melthoen.core.language.program import Program
from melthoen.core.play.actions import Action, LegalActions, Moment, Verb
from melthoen.core.play.changes import Write, WriteRecorder
from melthoen.core.play.compiled_game import CompiledGame
from melthoen.core.play.events import events_of
from melthoen.core.play.hidden.masking import Mask
from melthoen.core.play.hidden.telling import Told
from melthoen.core.play.hidden_orders import judged, offered_to, play_in_hiding, way_out
from melthoen.core.play.laws import Breach, LawWatch, Looks
from melthoen.core.play.listing import Listing, plain_blocks
from melthoen.core.play.referee import Referee, carry_out
from melthoen.core.play.turns import order_limit
from melthoen.core.play.wording import Wording
from melthoen.core.runtime import limits
from melthoen.core.runtime.choices import Arguments
from melthoen.core.runtime.limits import FAILURES
from melthoen.core.runtime.reactions import start_afresh
from melthoen.core.runtime.slots import (
    ACTING,
    DEPTH,
    FIRED,
    ID,
    JOURNAL,
    LAWS,
    LOG,
    MEMORIES,
    ORDERS_GIVEN,
    PHASE,
    SCANNED,
    STEPS,
    TRACE,
    UNTOLD,
    WINDOWS,
    WINNERS,
    World,
)
from melthoen.core.runtime.trace import Recorder
from melthoen.core.translation.language import suggested, tr

_LONG_JOURNAL = 2_000


History = tuple[Verb, Arguments | None, tuple[str, ...], "History | None"]
"""A `PastOrder` as a plain tuple, which takes far less time to make."""


class PastOrder(NamedTuple):
    """A link in the chain of orders. One from a save has its text for a verb, and no arguments."""

    verb: Verb
    arguments: Arguments | None
    piece_ids: tuple[str, ...]
    earlier: History | None

    def text(self, wording: Wording) -> str:
        if self.arguments is None:
            return str(self.verb)
        return str(Action(self.verb, self.arguments, Moment(wording, self.piece_ids)))


class Step:
    """One order and all that followed from it. The start of a game is a step with no order."""

    breaches: Sequence[Breach] = ()
    told: Sequence[Told] = ()
    """In a game that hides something, what each side was told of it."""
    known: "dict[int, Playthrough] | None" = None
    """By side, what `as_known` has given."""

    def __init__(
        self,
        moment: Moment,
        history: History | None,
        decisions: int,
        action: Action | None,
        log: list[tuple[Any, Any]],
        writes: list[Write] | None,
    ) -> None:
        self.moment = moment
        self.history = history
        self.decisions = decisions
        self.action = action
        self.log = log
        self.writes = writes
        self.legal: LegalActions | None = None
        """The orders that can follow, once they have been listed."""


class Playthrough:
    """It changes only through `apply`, and an order that fails leaves it as it was."""

    __slots__ = (
        "game",
        "judges",
        "law_looks",
        "listing",
        "mask",
        "observed",
        "records",
        "step",
        "trials",
        "turns",
        "world",
    )

    def __init__(self, game: CompiledGame, world: World, step: Step) -> None:
        self.game, self.world, self.step = game, world, step
        self.turns = game.fast_turns
        self.listing: Listing | None = None
        self.trials = 0
        self.observed = False
        """Whether plugins are told its events."""
        self.records = False
        """Whether each write is kept with its cause."""
        self.judges = False
        """Whether the laws are asked too."""
        self.law_looks: tuple[Moment, dict[Any, Looks]] | None = None
        """What they had looked at, in the last position in which they were asked."""
        self.mask: Mask | None = None
        """What its world was made from, if it comes from `as_known`."""

    @classmethod
    def of(cls, game: CompiledGame, world: World, orders: Iterable[str] = ()) -> "Playthrough":
        history: History | None = None
        count = 0
        for order in orders:
            history, count = (order, None, (), history), count + 1
        moment = Moment(game.wording, world[ID])
        return cls(game, world, Step(moment, history, count, None, [], []))

    def copy(self, mode: Mode = "fast") -> "Playthrough":
        """One that nobody observes."""
        other = Playthrough(self.game, self.game.store.copy(self.world), self.step)
        other.turns, other.world[TRACE] = self.game.turns(mode), None
        return other

    def past_orders(self) -> Iterator[PastOrder]:
        """The latest first."""
        link = self.step.history
        while link:
            yield PastOrder._make(link)
            link = link[-1]

    def as_known(self, side: int) -> "Playthrough":
        """A game that hides something, as one side knows it. Ask it things, but give no order."""
        game, step = self.game, self.step
        assert game.hiding
        known = step.known = step.known or {}
        if side not in known:
            with self.running():
                mask = game.hiding.masker.mask(self.world, side)
            log = [(event, None) for _, event in step.told[side].events] if step.told else []
            moment, history = Moment(game.wording, mask.world[ID]), self._own_orders(side)
            seen = Step(moment, history, mask.memory.decisions, None, log, [])
            known[side] = Playthrough(game, mask.world, seen)
            known[side].mask = mask
        return known[side]

    def _own_orders(self, side: int) -> History | None:
        """Those of this phase, as bare text: the ids that a link holds would tell of others."""
        bits, history = self.world[MEMORIES][side].own_orders, None
        recent = zip(range(bits.bit_length()), self.past_orders(), strict=False)
        for order in reversed([order for at, order in recent if bits >> at & 1]):
            history = PastOrder(order.text(self.game.wording), None, (), history)
        return history

    def judged(self, order: Action | str) -> Action:
        """Of a game `as_known`: what an order says, if the side may give it."""
        mask, other, text = self.mask, self.copy(), str(order)
        assert mask
        with other.running():
            out = way_out(text, self.legal_actions)
            return out or judged(self.game, other.turns, other.world, text, lambda _: mask)

    def legal_actions(self) -> LegalActions:
        step = self.step
        if step.legal is None:
            self.world[STEPS] = limits.STEPS
            try:
                step.legal = offered_to(self.mask, self._list()) if self.mask else self._list()
            except BaseException as error:
                self.listing = None
                if isinstance(error, FAILURES):
                    raise self.game.program.failure(error) from None
                raise
        return step.legal

    def actions_of(self, piece: int) -> LegalActions:
        world, turns = self.world, self.game.fast_turns
        if world[MEMORIES] and world[WINNERS] is None:
            known = self.as_known(world[ACTING])
            assert known.mask
            if piece not in known.mask.real:
                return LegalActions((), (), (), self.step.moment)
            return known.actions_of(known.mask.real.index(piece))
        if self.mask and (self.mask.memory.futile or self.mask.hidden):
            return self.legal_actions().of_piece(piece)
        if world[WINNERS] is not None or (
            not world[WINDOWS] and world[ORDERS_GIVEN] >= order_limit(world)
        ):
            return LegalActions((), (), (), self.step.moment)
        with self.running():
            offered, window = turns.offered(world)
            verbs, blocks = plain_blocks(world, offered, window, piece)
            is_pressed = not blocks and (world[WINDOWS] or not turns.may_end(world))
        if is_pressed and any(action.search for action in offered):
            return self.legal_actions().of_piece(piece)
        return LegalActions(verbs, blocks, list(map(len, blocks)), self.step.moment)

    def _list(self) -> LegalActions:
        world, turns, moment = self.world, self.game.fast_turns, self.step.moment
        if world[WINNERS] is not None:
            return LegalActions((), (), (), moment)
        if world[MEMORIES]:
            return self.as_known(world[ACTING]).legal_actions()
        if world[WINDOWS]:
            verbs, blocks = plain_blocks(world, *turns.offered(world))
            if not blocks:
                verbs, blocks, _ = turns.ways_on(world)
            if world[WINDOWS][0][0] in turns.optional:
                verbs, blocks = [*verbs, "pass"], [*blocks, ((),)]
            return LegalActions(verbs, blocks, list(map(len, blocks)), moment)
        if world[ORDERS_GIVEN] >= limits.ORDERS_A_PIECE and world[ORDERS_GIVEN] >= order_limit(
            world
        ):
            return LegalActions(("end",), (((),),), (1,), moment)
        listing = None if self.trials else self.listing
        if listing is None or not listing.update(world):
            listing = Listing(turns.planners[world[PHASE]], world, listing)
        if not self.trials:
            self.listing = listing
            world[JOURNAL].clear()
        if turns.may_end(world):
            return LegalActions(listing.verbs, listing.blocks.copy(), listing.sizes, moment)
        if sum(listing.sizes) == 1:
            verbs, blocks, _ = turns.ways_on(world)
            if not blocks:
                verbs, blocks = ["end"], [((),)]
            return LegalActions(verbs, blocks, list(map(len, blocks)), moment)
        return LegalActions(listing.verbs[:-1], listing.blocks[:-1], listing.sizes[:-1], moment)

    def begin(self) -> None:
        """Run the rules up to the first decision."""
        self._take_step(None)

    def apply(self, order: Action | str) -> None:
        last, world, turns = self.step, self.world, self.turns
        is_listed = type(order) is Action and order._moment is last.moment
        if (
            not is_listed
            or self.records
            or self.observed
            or world[MEMORIES]
            or turns.mode != "fast"
        ):
            if not isinstance(order, (Action, str)):
                raise MalformedOrder(f"an order is an Action or a text, and this is {order!r:.60}")
            self._take_step(order)
            return
        assert isinstance(order, Action)
        length = self._clear_working_space()
        try:
            carry_out(turns, world, order)
        except BaseException as error:
            self._take_back(length, error)
        ids = last.moment.piece_ids
        history = order._verb, order._brief, ids, last.history
        moment = Moment(last.moment.wording, world[ID])
        self.step = Step(moment, history, last.decisions + 1, order, world[LOG], None)

    def _clear_working_space(self) -> int:
        """For a new step. It gives the length of the journal."""
        world = self.world
        length = len(world[JOURNAL])
        if length and not self.trials and (self.listing is None or length > _LONG_JOURNAL):
            self.listing, length = None, 0
            world[JOURNAL].clear()
        world[LOG] = []
        world[STEPS] = limits.STEPS
        world[DEPTH] = world[FIRED] = 0
        world[SCANNED] = length
        world[UNTOLD] = {}
        return length

    def _take_back(self, length: int, error: BaseException) -> NoReturn:
        self.game.store.undo(self.world, length)
        if isinstance(error, FAILURES):
            raise self.turns.program.failure(error) from None
        raise error

    def _take_step(self, order: Action | str | None) -> None:
        game, world, turns, last = self.game, self.world, self.turns, self.step
        journal, mode = world[JOURNAL], turns.mode
        out = way_out(str(order), self.legal_actions) if world[MEMORIES] else None
        told: Sequence[Told] = ()
        length = self._clear_working_space()
        log = world[LOG]
        writes: list[Write] | None = None
        if mode == "trace":
            world[TRACE] = Recorder()
        laws = None
        if self.records:
            world[JOURNAL] = WriteRecorder(world, writes := [], turns.program)
            if self.judges and game.program.laws and not self.trials:
                known, self.law_looks = self.law_looks, None
                looks = known[1] if known and known[0] is last.moment else {}
                laws = LawWatch(game.program, game.wording, writes, looks, is_start=order is None)
        world[LAWS] = laws
        try:
            if world[MEMORIES]:
                text = None if order is None else str(order)
                action, told = play_in_hiding(game, turns, world, text, out)
            elif order is None:
                action = None
                turns.begin(world)
            else:
                if type(order) is Action and order._moment is last.moment and mode == "fast":
                    action = order
                else:
                    action = Referee(game, turns, world, str(order)).action()
                carry_out(turns, world, action)
            world[JOURNAL], world[LAWS] = journal, None
            if laws:
                laws.check(world)
            if self.observed and not self.trials:
                for event in events_of(game.wording, world, log):
                    for observe in game.observers:
                        observe(event)
        except BaseException as error:
            world[JOURNAL], world[LAWS] = journal, None
            self._take_back(length, error)
        history, count = last.history, last.decisions
        if action is not None:
            history = action._verb, action._brief, action._moment.piece_ids, history
            count += 1
        self.step = Step(Moment(game.wording, world[ID]), history, count, action, log, writes)
        self.step.told = told
        if laws:
            self.law_looks = self.step.moment, laws.looks
            self.step.breaches = [
                b._replace(order=str(action) if action else None) for b in laws.breaches
            ]

    def edited(self) -> None:
        """Its world has been written to outside any order, so nothing listed before still holds."""
        last, moment = self.step, Moment(self.game.wording, self.world[ID])
        self.step, self.listing = Step(moment, last.history, last.decisions, None, [], []), None

    @contextmanager
    def running(self, program: Program | None = None) -> Iterator[None]:
        """Run compiled rules with a fresh budget, and turn a failure into a `RuleError`."""
        self.world[STEPS], self.world[DEPTH] = limits.STEPS, 0
        start_afresh(self.world)
        try:
            yield
        except FAILURES as error:
            raise (program or self.game.program).failure(error) from None

    def piece_index(self, id: str) -> int:
        ids = self.world[ID]
        for at, other in enumerate(ids):
            if other.casefold() == id.casefold():
                return at
        hint = suggested(id, ids)
        cause = tr("there is no piece {word}", word=quoted(id))
        raise MelthoenError(f"{cause}; {hint}" if hint else cause)


class Trial:
    """A `with` block whose orders are all taken back at its end."""

    __slots__ = ("_mark", "_play", "_step")

    def __init__(self, play: Playthrough) -> None:
        self._play = play

    def __enter__(self) -> None:
        play = self._play
        play.trials += 1
        self._mark, self._step = play.game.store.mark(play.world), play.step

    def __exit__(self, *_: object) -> None:
        play = self._play
        play.game.store.rewind(play.world, self._mark)
        play.step = self._step
        play.trials -= 1
