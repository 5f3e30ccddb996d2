"""The course of a game: turns, phases, windows and the end."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, NoReturn

from melthoen.core.diagnostics.errors import Problem, RuleError
from melthoen.core.language.program import ActionCode, Program
from melthoen.core.language.symbols import Message
from melthoen.core.packs import limits as pack_limits
from melthoen.core.packs.content import Record
from melthoen.core.play.endings import Kind, grounds_for
from melthoen.core.play.listing import WaysOn, ways_on
from melthoen.core.play.planning import Planner
from melthoen.core.runtime import limits
from melthoen.core.runtime.effects import END_OF_TURN, START_OF_TURN, Effects
from melthoen.core.runtime.limits import Failure
from melthoen.core.runtime.operations import say, spend
from melthoen.core.runtime.slots import (
    ACTING,
    EFFECTS,
    ENDING,
    ID,
    JOURNAL,
    LAWS,
    LOG,
    ORDERS_GIVEN,
    PHASE,
    PHASES_PLAYED,
    STAGE,
    TRACE,
    TURN,
    WINDOWS,
    WINNERS,
    World,
)
from melthoen.core.runtime.stages import (
    GAME_BEGUN,
    PHASE_CHOSEN,
    PHASE_OPEN,
    PHASE_OVER,
    TURN_BEGUN,
    TURN_OVER,
)
from melthoen.core.runtime.step_costs import ValueFailure
from melthoen.core.translation.language import tr


def _quietly(value: Callable[..., Any]) -> Callable[..., Any]:
    def ask(world: World, *arguments: Any) -> Any:
        world[TRACE].quiet += 1
        answer = value(world, *arguments)
        world[TRACE].quiet -= 1
        return answer

    return ask


def order_limit(world: World) -> int:
    return limits.ORDERS_A_PIECE * (len(world[ID]) + 10)


class Turns:
    def __init__(self, program: Program, fast: Program) -> None:
        context = program.context
        self.program, self.fast, self.content = program, fast, context.content
        self.mode = context.mode
        self.set, self.effects = context.store.set, Effects(context.store)
        self.sides = range(context.store.sides)
        self.ask = program.values
        if context.mode == "trace":
            self.ask = {name: _quietly(value) for name, value in program.values.items()}
        self.may_end = self.ask["may_end"]
        self.phases = list(self.content.records.get("phases", {}).values())
        actions = program.actions.values()
        self.in_phase = {p: tuple(a for a in actions if p in a.phases) for p in self.phases}
        self.in_window = {w: [a for a in actions if w in a.windows] for w in program.passes}
        self.planners = {phase: Planner(fast, self.in_phase[phase]) for phase in self.phases}
        self.goes_on: Callable[[World], bool] = lambda world: False
        """True if `settle` would do nothing."""
        self.as_known: Callable[[World], World] = lambda world: world
        """The world in which the acting side's orders are judged."""
        self._any_is_through: Callable[[World], bool] = self._is_anyone_through
        if context.mode != "trace":
            reads = program.reads_of("has_won", "has_lost")
            self._any_is_through = program.remember(self._is_anyone_through, reads)
            reads = program.reads_of("has_won", "has_lost", "phase_side")
            course = sum(1 << slot for slot in (WINNERS, WINDOWS, STAGE, ACTING, PHASE))
            reads = replace(reads, shared=reads.shared | course)
            self.goes_on = program.remember(self._goes_on, reads)
        windows = context.book["window"]
        self.optional = {name for name in windows if windows[name].part("OPTIONAL")}
        self.repeating = {name for name in windows if windows[name].part("REPEATING")}

    def without_sudden_ends(self) -> "Turns":
        """The same course, but no side wins or is out before the last turn is over."""
        other = copy(self)
        other._any_is_through = other.goes_on = lambda world: False
        return other

    def offered(self, world: World) -> tuple[Sequence[ActionCode], tuple[Any, ...]]:
        """The actions that could be taken now, and the arguments of the open window."""
        if world[WINDOWS]:
            name, arguments, _ = world[WINDOWS][0]
            return self.in_window[name], arguments
        return self.in_phase[world[PHASE]], ()

    def begin(self, world: World) -> None:
        self.set(
            world, TURN, 0 if self._first_phase(once=True) and not self.content.start_phase else 1
        )
        self.set(world, PHASE, self.content.start_phase or self.phases[0])
        self.set(world, STAGE, GAME_BEGUN)
        self._run(world, "start", "game")
        self.settle(world)

    def settle(self, world: World) -> None:
        """Carry on until a side must decide, or the game is over."""
        while world[WINNERS] is None:
            if world[LAWS]:
                world[LAWS].check(world)
            if self._any_is_through(world) and self._is_decided(world):
                return
            if world[WINDOWS]:
                if self._window_waits(world):
                    return
                self.decline(world)
            elif world[STAGE] != PHASE_OPEN:
                self._advance(world)
            else:
                side = self._take_side(world)
                if side is not None and self.in_phase[world[PHASE]] and self._is_in(world, side):
                    return
                self.end_phase(world)

    def _goes_on(self, world: World) -> bool:
        if world[WINNERS] is not None or world[WINDOWS] or world[STAGE] != PHASE_OPEN:
            return False
        if self._any_is_through(world) or not self.in_phase[world[PHASE]]:
            return False
        return world[ACTING] is not None and world[ACTING] == self.ask["phase_side"](world)

    def close_window(self, world: World) -> None:
        name = world[WINDOWS][0][0]
        if world[ORDERS_GIVEN] > 2 * order_limit(world):
            self._endless("window", name, f'the window "{name}" is offered again and again')
        self.set(world, WINDOWS, world[WINDOWS][1:])

    def decline(self, world: World) -> None:
        name, arguments, _ = world[WINDOWS][0]
        self.set(world, ORDERS_GIVEN, world[ORDERS_GIVEN] + 1)
        self.close_window(world)
        self.perform(world, self.program.passes[name], *arguments)

    def end_phase(self, world: World) -> None:
        if world[ORDERS_GIVEN] >= (most := order_limit(world)):
            world[LOG].append(("order_limit", (most,)))
        self.set(world, STAGE, PHASE_OVER)
        self._run(world, "end", f"phase {world[PHASE].id}")

    def open_phase(self, world: World) -> None:
        self.set(world, STAGE, PHASE_OPEN)
        self.set(world, ORDERS_GIVEN, 0)
        at = len(world[LOG])
        world[LOG].append(None)  # its heading comes first, but its rules may choose the side
        self._take_side(world)
        self._run(world, "start", f"phase {world[PHASE].id}")
        world[LOG][at] = "phase", (world[PHASE], self.ask["phase_side"](world))

    def _take_side(self, world: World) -> int | None:
        side: int | None = self.ask["phase_side"](world)
        if side != world[ACTING]:
            self.set(world, ACTING, side)
        return side

    def _window_waits(self, world: World) -> bool:
        name, arguments, side = world[WINDOWS][0]
        if side != world[ACTING]:
            self.set(world, ACTING, side)
        if not self._is_in(world, side):
            return False
        if name in self.repeating and world[ORDERS_GIVEN] >= order_limit(world):
            return False
        actions = [self.fast.actions[action.name.casefold()] for action in self.in_window[name]]
        world = self.as_known(world)
        for code in actions:
            if any(
                code.options(world, arguments, first) for first in code.firsts(world, arguments)
            ):
                return True
        return self.finds_way_on(world)

    def ways_on(self, world: World) -> WaysOn:
        offered, window = self.offered(world)
        return ways_on(world, [self.fast.actions[a.name.casefold()] for a in offered], window)

    def finds_way_on(self, world: World) -> bool:
        """Whether an order that is not usually listed is legal. A search that gives up says so."""
        found = self.ways_on(world)
        if action := found.gave_up_on:
            text = tr(
                'No legal "{action}" was found, but there are too many ways to give it '
                "to try them all, so play goes on without one",
                action=action.name,
            )
            declared = action.declaration
            say(world, Message(text, (text,), (), (), declared, declared.span), ())
        return bool(found.blocks)

    def _run(self, world: World, when: str, what: str) -> None:
        if rules := self.program.moments.get((when, what)):
            self.perform(world, rules)

    def perform(self, world: World, rules: Callable[..., Any], *arguments: Any) -> None:
        """Run some rules, and then those that follow from what they changed."""
        since = len(world[JOURNAL])
        rules(world, *arguments)
        self.program.react(world, since)

    def _end_effects(self, world: World, moment: int) -> None:
        try:
            spend(world, 0 if moment in (START_OF_TURN, END_OF_TURN) else 200)
            if world[EFFECTS]:
                self.perform(world, self.effects.end_due, moment)
        except Failure as failure:
            if isinstance(error := self.program.failure(failure), RuleError):
                raise error from None
            self._endless("value", "next_phase", failure.message)

    def _is_in(self, world: World, side: int) -> bool:
        """The phases of a side that is out run by themselves, and its windows close unused."""
        return not (self._any_is_through(world) and self.ask["has_lost"](world, side))

    def _first_phase(self, *, once: bool) -> Record | None:
        return next((phase for phase in self.phases if phase["once"] == once), None)

    def _advance(self, world: World) -> None:
        stage = world[STAGE]
        if stage == PHASE_CHOSEN:
            self._enter_phase(world)
        elif stage == PHASE_OVER:
            self._choose(world, self.ask["next_phase"](world))
        elif stage == TURN_BEGUN:
            self._choose(world, self._first_phase(once=False))
        elif stage == TURN_OVER:
            if world[TURN] >= min(self.ask["last_turn"](world), pack_limits.TURNS):
                self._finish_on_points(world)
            else:
                self._begin_turn(world, world[TURN] + 1)
        elif self.content.start_phase:
            world[LOG].append(("turn", (1,)))
            self._choose(world, self.content.start_phase)
        elif world[TURN] == 0:
            self._choose(world, self._first_phase(once=True))
        else:
            self._begin_turn(world, 1)

    def _begin_turn(self, world: World, turn: int) -> None:
        for slot, value in ((TURN, turn), (PHASES_PLAYED, 0), (STAGE, TURN_BEGUN), (ACTING, None)):
            self.set(world, slot, value)
        world[LOG].append(("turn", (turn,)))
        self._end_effects(world, START_OF_TURN)
        self._run(world, "start", "turn")

    def _choose(self, world: World, phase: Record | None) -> None:
        if phase:
            self.set(world, PHASE, phase)
            self.set(world, STAGE, PHASE_CHOSEN)
        elif world[TURN] == 0:
            self._begin_turn(world, 1)
        else:
            self.set(world, STAGE, TURN_OVER)
            self.set(world, ACTING, None)
            self._end_effects(world, END_OF_TURN)
            self._run(world, "end", "turn")

    def _enter_phase(self, world: World) -> None:
        self.set(world, PHASES_PLAYED, world[PHASES_PLAYED] + 1)
        self._end_effects(world, world[PHASE].index)
        if world[PHASES_PLAYED] > limits.PHASES_A_TURN:
            message = f"turn {world[TURN]} has had {limits.PHASES_A_TURN:,} phases and does not end"
            self._endless("value", "next_phase", message)
        if self.ask["skip_phase"](world, world[PHASE]):
            self.set(world, STAGE, PHASE_OVER)
        else:
            self.open_phase(world)

    def _endless(self, kind: str, name: str, message: str) -> NoReturn:
        book = self.program.context.book
        clauses = book.touching(kind, name)
        rules = ", ".join(dict.fromkeys(clause.rule.name for clause in clauses))
        span = clauses[-1].span if clauses else book[kind][name].span
        raise RuleError([Problem(span, message, f"look at: {rules}" if rules else "")])

    def _is_anyone_through(self, world: World) -> bool:
        has_won, has_lost = self.ask["has_won"], self.ask["has_lost"]
        return any(has_won(world, side) or has_lost(world, side) for side in self.sides)

    def _is_decided(self, world: World) -> bool:
        """To be asked once a side has won or lost."""
        has_won, has_lost = self.ask["has_won"], self.ask["has_lost"]
        standing = [side for side in self.sides if not has_lost(world, side)]
        leaders = [side for side in standing if has_won(world, side)]
        if not leaders and self._at_odds(world, standing):
            return False
        self._note_ending(world, "outright" if leaders else "last_side_left")
        self._run(world, "end", "game")
        self._declare(world, leaders or standing)
        return True

    def _at_odds(self, world: World, sides: list[int]) -> bool:
        return any(self.ask["hostile"](world, a, b) for a in sides for b in sides if a != b)

    def _finish_on_points(self, world: World) -> None:
        self._run(world, "end", "game")
        self._note_ending(
            world, "points" if world[TURN] >= self.ask["last_turn"](world) else "turn_limit"
        )
        standing = [side for side in self.sides if not self.ask["has_lost"](world, side)]
        scores = {side: self.ask["score"](world, side) for side in standing}
        if any(score != score for score in scores.values()):
            raise ValueFailure("score", 'a score has no answer, as "never - never" has none')
        best = max(scores.values(), default=0)
        self._declare(world, [side for side in standing if scores[side] == best])

    def _note_ending(self, world: World, kind: Kind) -> None:
        self.set(world, ENDING, grounds_for(self.fast, world, kind))

    def _declare(self, world: World, leaders: list[int]) -> None:
        """Leaders who are enemies make a draw. Otherwise their whole team wins."""
        winners: tuple[int, ...] = ()
        if leaders and not self._at_odds(world, leaders):
            winners = tuple(
                side for side in self.sides if not self._at_odds(world, [side, *leaders])
            )
        for slot, value in ((WINNERS, winners), (WINDOWS, ()), (ACTING, None)):
            self.set(world, slot, value)
        world[LOG].append(("end", winners))
