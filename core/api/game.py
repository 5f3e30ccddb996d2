"""`Game` and `State`. docs/api.md lists their public members; the rest serve our tools."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from enum import Flag, auto
from heapq import merge
from operator import itemgetter
from typing import Any, TypeVar

from melthoen.core.diagnostics.errors import MelthoenError, RuleError
from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.suggestions import suggest
from melthoen.core.language.context import Mode
from melthoen.core.language.program import FAILURES, ActionType
from melthoen.core.language.symbols import Parameter
from melthoen.core.packs.content import Record
from melthoen.core.packs.sources import Sources
from melthoen.core.play import inspection
from melthoen.core.play.actions import Action, LegalActions, Moment
from melthoen.core.play.carrying import Arrival, arrive
from melthoen.core.play.changes import Change, changes_of
from melthoen.core.play.compiled_game import Checked, CompiledGame
from melthoen.core.play.credits import Credit, credits_of
from melthoen.core.play.endings import Ending, ending_of, likely_grounds
from melthoen.core.play.events import Event, event_of, events_of
from melthoen.core.play.hashing import hash_of
from melthoen.core.play.hidden_odds import odds_for
from melthoen.core.play.laws import Breach
from melthoen.core.play.observation import Observation, as_observed
from melthoen.core.play.odds import Odds, odds_of
from melthoen.core.play.playthrough import Playthrough, Trial
from melthoen.core.play.position import (
    Course,
    PieceState,
    Position,
    Snapshotter,
    course_of,
    piece_of,
)
from melthoen.core.play.wording import Words
from melthoen.core.runtime import limits, slots
from melthoen.core.runtime.chance import REAL_DICE, seed_of
from melthoen.core.types import Type, plain_number
from melthoen.grammar.positions import Excerpt

Study = TypeVar("Study")


class Watch(Flag):
    """What a state notes about each order, beyond its events. Each costs time."""

    NOTHING = 0
    CHANGES = auto()
    """What changed and why, for `State.changes`."""
    LAWS = auto()
    """That, and the laws that were broken, for `State.breaches`."""
    RULES = auto()
    """Which rules took effect, for `State.rules_fired`."""
    WORKINGS = auto()
    """That, and the account of every number."""


def _mode(watch: Watch) -> Mode:
    return "trace" if Watch.WORKINGS in watch else "count" if Watch.RULES in watch else "fast"


class Game:
    """The rules and the scenario. It never changes, and it pickles as its sources."""

    def __init__(self, sources: Sources | Checked) -> None:
        checked = sources if isinstance(sources, Checked) else Checked(sources)
        self._compiled = compiled = CompiledGame(checked)
        self._studies: dict[Any, Any] = {}
        self.sources, self.content, self.rules = checked.sources, checked.content, checked.rules
        self.warnings = checked.problems
        self.side_records: tuple[Record, ...] = compiled.wording.sides
        self.actions: Mapping[str, ActionType] = compiled.program.actions
        """By name, in lower case."""
        self._snapshotter = Snapshotter(compiled)
        self.hides = compiled.hiding is not None
        """Whether anything in it can be unknown to a side, apart from the dice to come."""
        self.is_observed = bool(compiled.observers)
        """Whether a plugin is told its events."""

    def __reduce__(self) -> tuple[type, tuple[Sources]]:
        return Game, (self.sources,)

    def __repr__(self) -> str:
        return f"<Game {self.content.scenario or 'with no scenario'}>"

    @property
    def sides(self) -> tuple[str, ...]:
        """Their ids, player 1 first."""
        return tuple(side.id for side in self.side_records)

    def side_index(self, id: str | None) -> int:
        """By id, in any letter case."""
        ids = {known.casefold(): at for at, known in enumerate(self.sides)}
        if (at := ids.get(str(id).casefold())) is None:
            raise MelthoenError(
                f"there is no side {quoted(str(id))}; {suggest(str(id), self.sides)}"
            )
        return self.sides.index(id) if id in self.sides else at

    @property
    def words(self) -> Words:
        """Words for values, with the pieces as the scenario names them."""
        return Words(self._compiled.wording, self._compiled.new_world())

    def start(self, seed: int = 0, *, dice: Iterable[int] = (), explain: bool = False) -> "State":
        """A new game. `dice` are the next faces, after which the seed takes over.

        With `explain`, the events include the account of every number.
        """
        return self.start_watched(Watch.WORKINGS if explain else Watch.NOTHING, seed, dice)

    def start_watched(
        self, watch: Watch, seed: int = 0, dice: Iterable[int] = (), arrival: Arrival | None = None
    ) -> "State":
        """`arrival` is what a campaign carries into it."""
        self.check_playable()
        state = self._state(self._compiled.new_world(), (), watch)
        if arrival:
            arrive(self._compiled, state._play.world, arrival)
            state._play.edited()
        if hiding := self._compiled.hiding:
            state._play.world[slots.MEMORIES] = hiding.blank_memories()
        state.reseed(seed)
        state.force_dice(dice)
        state._play.begin()
        return state

    def restore(self, data: Any, orders: Iterable[str] = (), *, explain: bool = False) -> "State":
        """The state whose `to_json` gave this, and the orders that led to it."""
        self.check_playable()
        world = self._compiled.codec.decode(data)
        world[slots.DICE] = REAL_DICE
        return self._state(world, orders, Watch.WORKINGS if explain else Watch.NOTHING)

    def _state(self, world: slots.World, orders: Iterable[str], watch: Watch) -> "State":
        state = State(self, Playthrough.of(self._compiled, world, orders))
        state._play.observed = self.is_observed
        state.watch(watch)
        return state

    def check_playable(self) -> None:
        """Raises `MelthoenError` unless the packs hold a scenario with sides and phases."""
        self._compiled.check_playable()

    def prepare(self, watch: Watch) -> None:
        """Compile now what such states need, so that forked processes inherit it."""
        self._compiled.turns(_mode(watch))

    def actions_in(self, phase: Record) -> Sequence[ActionType]:
        return self._compiled.fast_turns.in_phase[phase]

    def actions_in_window(self, window: str) -> Sequence[ActionType]:
        return self._compiled.fast_turns.in_window[window]

    def parameters_of(self, value: str) -> tuple[Parameter, ...] | None:
        """What a declared value takes, or None if there is no such value."""
        routine = self._compiled.program.context.named["value"].get(value)
        return routine.parameters if routine else None

    def result_of(self, value: str) -> Type | None:
        """What a declared value gives."""
        return self._compiled.program.context.named["value"][value].result

    def study(self, work_out: Callable[["Game"], Study]) -> Study:
        """What a tool works out about the rules, once. It is kept as long as the game is."""
        if work_out not in self._studies:
            self._studies[work_out] = work_out(self)
        found: Study = self._studies[work_out]
        return found


class State:
    """One game in play. Only `apply` changes it, and an order that fails leaves it as it was."""

    __slots__ = ("_play", "game")

    def __init__(self, game: Game, play: Playthrough) -> None:
        self.game, self._play = game, play

    def __reduce__(self) -> tuple[Any, ...]:
        return self.game.restore, (self.to_json(), self.orders)

    def __repr__(self) -> str:
        return f"<State turn {self.turn}, {'finished' if self.finished else self.phase}>"

    # Where the game stands

    @property
    def turn(self) -> int:
        return int(self._play.world[slots.TURN])

    @property
    def phase(self) -> str:
        return str(self._play.world[slots.PHASE].id)

    @property
    def side(self) -> str | None:
        """Who must decide now. In a window it need not be the side whose phase it is."""
        side = self._play.world[slots.ACTING]
        return None if side is None else self.game.side_records[side].id

    @property
    def window(self) -> str | None:
        windows = self._play.world[slots.WINDOWS]
        return windows[0][0] if windows else None

    @property
    def finished(self) -> bool:
        return self._play.world[slots.WINNERS] is not None

    @property
    def winners(self) -> list[str]:
        return [self.game.side_records[side].id for side in self.course.winners or ()]

    @property
    def winner(self) -> str | None:
        return next(iter(self.winners), None)

    @property
    def scores(self) -> dict[str, int | float | str]:
        sides = enumerate(self.game.sides)
        return {id: plain_number(self.ask("score", side)) for side, id in sides}

    @property
    def ending(self) -> Ending | None:
        """Why the game ended, and who won."""
        if not self.finished:
            return None
        game, world = self._play.game, self._play.world
        with self._play.running():
            grounds = world[slots.ENDING] or likely_grounds(game.program, world)
            return ending_of(game.program, game.wording, world, grounds)

    @property
    def course(self) -> Course:
        return course_of(self._play.game, self._play.world)

    @property
    def hides(self) -> bool:
        """Whether each side's orders are listed and judged by what it knows."""
        return self._play.world[slots.MEMORIES] is not None

    @property
    def viewer(self) -> str | None:
        """The side whose knowledge this is, if it comes from `seen_by`."""
        return None

    # What is where

    def snapshot(self) -> Position:
        return self.game._snapshotter.position_of(self._play.world)

    @property
    def piece_ids(self) -> Sequence[str]:
        ids: Sequence[str] = self._play.world[slots.ID]
        return ids

    def piece(self, which: str | int) -> PieceState:
        """By id, in any letter case, or by number."""
        index = self._play.piece_index(which) if isinstance(which, str) else which
        return piece_of(self._play.game, self._play.world, index)

    @property
    def words(self) -> Words:
        return Words(self._play.game.wording, self._play.world)

    def ask(self, value: str, *arguments: Any) -> Any:
        """A declared value, such as `ask("score", 0)`. `core.types` says how things are held."""
        play = self._play
        world, program = play.world, play.game.program
        world[slots.STEPS] = limits.STEPS
        try:
            return program.values[value](world, *arguments)
        except FAILURES as error:
            raise program.failure(error) from None

    def surely(self, value: str, *arguments: Any) -> Any:
        """The same, but None if it turns on something that is hidden from the `viewer`."""
        return self.ask(value, *arguments)

    def evaluate(self, formula: str | Excerpt) -> Any:
        """What an expression of the rules language comes to now, as plain JSON."""
        return inspection.evaluate(self._play, formula, self._play.game.program)

    def position(self) -> dict[str, Any]:
        """What `melthoen run --json` prints."""
        return self._position(self.scores, self.ending)

    def observe(self, side: str) -> dict[str, Any]:
        """All that a side may know, as `melthoen run --as SIDE --json` prints it."""
        index = self.game.side_index(side)
        if not self.hides:
            return as_observed(self.position(), self.game.sides[index], {})
        observation = Observation(self._play, index)
        scores = self.scores if self.finished else observation.scores()
        return observation.censored(
            State(self.game, observation.known)._position(scores, self.ending)
        )

    def _position(self, scores: Mapping[str, Any], ending: Ending | None) -> dict[str, Any]:
        snapshot, words, content = self.snapshot(), self.words, self.game.content
        data, sides = self.to_json(), self.game.sides

        def plain(owner: str, values: Mapping[str, Any]) -> dict[str, Any]:
            declared = self._play.game.store.layout.of(owner)
            return {v.name: words.plain(values[v.name], v.type) for v in declared}

        units = {}
        for piece in snapshot.pieces:
            variables = plain("unit", piece.variables)
            units[piece.id] = {
                "side": sides[piece.side],
                "type": piece.type.id,
                "status": piece.status,
                "at": None if piece.hex is None else content.map.grid.label(piece.hex),
                "strength": plain_number(piece.strength),
                "state": variables.get(content.report.get("state", "")),
                "variables": variables,
            }
        own = zip(sides, snapshot.side_variables, strict=True)
        return {
            "turn": self.turn,
            "phase": self.phase,
            "side": self.side,
            "window": self.window,
            "finished": self.finished,
            "winner": self.winner,
            "winners": self.winners,
            "ending": ending._asdict() if ending else None,
            "scores": scores,
            "units": units,
            "variables": plain("game", snapshot.variables),
            "sides": {id: plain("side", values) for id, values in own},
            "hexes": data["hexes"],
            "decisions": self.decisions,
            "hash": hash_of(data),
        }

    def to_json(self) -> dict[str, Any]:
        """All of the position, as `Game.restore` takes it."""
        return self._play.game.codec.encode(self._play.world)

    @property
    def hash(self) -> str:
        return self._play.game.hasher.hash(self._play.world)

    # What can be done

    def legal_actions(self, piece: str | None = None) -> LegalActions:
        """Every legal order, or those that start with one piece. It is empty only at the end."""
        play = self._play
        return play.legal_actions() if piece is None else play.actions_of(play.piece_index(piece))

    @property
    def offered(self) -> Sequence[ActionType]:
        """The actions of this phase or window, whether or not any order of theirs is legal."""
        return self._play.game.fast_turns.offered(self._play.world)[0]

    def action_of(self, type: ActionType, arguments: Iterable[Any]) -> Action:
        """The order that says these values, one for each choice. It need not be legal."""
        play = self._play
        verb = play.game.program.actions[type.name.casefold()]
        return Action(verb, tuple(arguments), Moment(play.game.wording, play.world[slots.ID]))

    def odds(self, order: Action | str) -> Odds:
        """Every way in which a legal order can turn out, as far as the acting side knows."""
        if self.hides:
            return odds_for(Observation(self._play, self.course.acting or 0), order)
        return odds_of(self._play, order)

    def moves(self, piece: str) -> dict[str, int | float | str]:
        """Where a piece could end a move, and at what cost, if its phase had just begun."""
        play = self._play
        if self.hides:
            play = play.as_known(self.piece(piece).side)
        return inspection.moves(play, play.piece_index(piece))

    def moves_now(self, piece: int) -> dict[str, int | float | str]:
        """Where its legal orders can take a piece, and at what cost."""
        return inspection.least_costs(self._play.actions_of(piece), self.game.content.map.grid)

    def apply(self, action: Action | str) -> None:
        """Give an order. Raises `IllegalAction`, with the reason, if the rules refuse it."""
        self._play.apply(action)

    def force_dice(self, faces: Iterable[int]) -> None:
        """Give the next die faces, in place of any that are left. 0 is a die's highest face."""
        given = tuple(faces)
        if any(type(face) is not int or not 0 <= face <= limits.LIST for face in given):
            raise MelthoenError("a die face is a whole number from 0 to the die's number of sides")
        self._play.game.store.set(self._play.world, slots.FACES, given)

    def reseed(self, seed: int) -> None:
        """From now on the dice fall as they would in a game that started with this seed."""
        self._play.world[slots.RANDOM] = seed_of("dice", seed)

    def has_same_dice(self, other: "State") -> bool:
        """Whether the same rolls are to come, as they are if nothing has been rolled or drawn."""
        own, others = self._play.world, other._play.world
        return all(own[slot] == others[slot] for slot in (slots.RANDOM, slots.FACES))

    # What has happened

    @property
    def decisions(self) -> int:
        """How many orders have been given."""
        return self._play.step.decisions

    @property
    def steps_taken(self) -> int:
        """The work that the rules did for the last order, list of orders or question."""
        return int(limits.STEPS - self._play.world[slots.STEPS])

    @property
    def orders(self) -> list[str]:
        """Every order so far."""
        return [order.text(self._play.game.wording) for order in self._play.past_orders()][::-1]

    @property
    def last_action(self) -> Action | None:
        """The order that has just been given. A new or a restored game has none."""
        return self._play.step.action

    @property
    def events(self) -> list[Event]:
        """What was said and rolled from the last order, or from the start, up to now."""
        return events_of(self._play.game.wording, self._play.world, self._play.step.log)

    @property
    def changes(self) -> list[Change]:
        """What changed in that time, in a state that is watched for changes."""
        return [change for _, change in self._placed_changes()]

    @property
    def story(self) -> list[Event | Change]:
        """The events and the changes, in the order in which they happened."""
        play = self._play
        events = (event_of(play.game.wording, play.world, *entry) for entry in play.step.log)
        placed = [(at, event) for at, event in enumerate(events) if event]
        both: Iterable[tuple[int, Event | Change]]
        both = merge(self._placed_changes(), placed, key=itemgetter(0))
        return [entry for _, entry in both]

    def _placed_changes(self) -> Iterable[tuple[int, Change]]:
        play = self._play
        assert play.step.writes is not None, "use game.start_watched(Watch.CHANGES), or state.watch"
        return changes_of(play.game.store, play.world, play.step.action, play.step.writes)

    @property
    def drew_on_chance(self) -> bool:
        """Whether a die was rolled or a lot drawn in that time, in a state watched for changes."""
        return self._wrote({slots.RANDOM, slots.FACES})

    def wrote_to(self, owner: str, *variables: str) -> bool:
        """Whether `changes` can be about any of these, as in `wrote_to("unit", "status")`.

        It costs far less than reading them.
        """
        known = self._play.game.store.layout.variables[owner]
        return self._wrote({known[name].slot for name in variables if name in known})

    @property
    def credits(self) -> dict[int, list[Credit]]:
        """By piece, who the rules say has dealt what it lost by those changes."""
        play = self._play
        return credits_of(play.game, play.world, play.step.writes or ())

    def _wrote(self, wanted: set[int]) -> bool:
        writes = self._play.step.writes
        assert writes is not None, "use game.start_watched(Watch.CHANGES), or state.watch"
        return not wanted.isdisjoint([write.slot for write in writes])

    @property
    def breaches(self) -> Sequence[Breach]:
        """The laws that were broken in that time, in a state that is watched for them."""
        return self._play.step.breaches

    @property
    def rules_fired(self) -> list[str]:
        """The rules that took effect in that time, in a state that is watched for them."""
        return inspection.fired(self._play)

    def watch(self, watch: Watch) -> None:
        """Say what to note about the orders that are given from now on."""
        self._play.turns = self._play.game.turns(_mode(watch))
        self._play.judges = Watch.LAWS in watch
        self._play.records = Watch.CHANGES in watch or self._play.judges
        self._play.world[slots.TRACE] = None

    # Trying things out

    def copy(self) -> "State":
        """An independent state with the same dice to come, watched and observed as this one is."""
        play, other = self._play, self._play.copy(self._play.turns.mode)
        other.observed, other.records, other.judges = play.observed, play.records, play.judges
        return State(self.game, other)

    def sandbox(self, watch: Watch = Watch.NOTHING) -> "State":
        """A copy to try orders on, which no plugin observes."""
        other = State(self.game, self._play.copy())
        other.watch(watch)
        return other

    def view(self, side: str | None = None, seed: object = 0) -> "State":
        """What a side may know, to try orders on: the dice and all that is hidden are dealt afresh.

        It comes with its legal orders, which this state keeps up to date far more cheaply.
        """
        if self.hides:
            index = self.game.side_index(side or self.side or self.game.sides[0])
            return State(self.game, Observation(self._play, index).view(seed, seed))
        with suppress(RuleError):  # it is raised again when the view is asked for them
            self._play.legal_actions()
        other = self._play.copy()
        other.world[slots.RANDOM], other.world[slots.FACES] = seed_of("view", side, seed), ()
        return State(self.game, other)

    def trial(self) -> Trial:
        """Take back, at the end of a `with` block, every order given in it."""
        return Trial(self._play)
