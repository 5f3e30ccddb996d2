"""The rules as functions that can be run."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import groupby
from types import FrameType
from typing import Any, NamedTuple

from melthoen.core import types
from melthoen.core.diagnostics.errors import PackError, Problem, RuleError
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.language import built_ins
from melthoen.core.language.action_heads import Choice
from melthoen.core.language.analysis import Analysis
from melthoen.core.language.compiler import ROUTE_VALUES, compile_all, compile_formula
from melthoen.core.language.consequences import changes_by
from melthoen.core.language.context import Context, Mode
from melthoen.core.language.cost_terms import CostTerms, taken_apart, warn_of_slowness
from melthoen.core.language.declarations import Clause, Declaration, Rulebook
from melthoen.core.language.first_call import CallCounter, Finish, define
from melthoen.core.language.lines import FILE, TABLE, running_lines
from melthoen.core.language.lines import Line as Line
from melthoen.core.language.strides import strides_of
from melthoen.core.language.symbols import Meanings, Message, Parameter, Routine
from melthoen.core.language.values import FIRST_STEPS
from melthoen.core.packs.content import Content, Record
from melthoen.core.packs.sources import ENGINE
from melthoen.core.runtime import library, limits, trace
from melthoen.core.runtime.choices import Refusal
from melthoen.core.runtime.figures import having_read
from melthoen.core.runtime.limits import FAILURES as FAILURES
from melthoen.core.runtime.limits import Failure
from melthoen.core.runtime.memo import Entry, Reads, remembered
from melthoen.core.runtime.reactions import ReactionFailure, Reactions
from melthoen.core.runtime.routes import Pathfinder
from melthoen.core.runtime.slots import SIDE, STATUS, TYPE, World
from melthoen.core.runtime.step_costs import Tuning, ValueFailure
from melthoen.core.runtime.store import Store
from melthoen.core.runtime.walks import Walker
from melthoen.core.translation.language import tr
from melthoen.core.types import Type
from melthoen.grammar.positions import Excerpt, Span

Function = Callable[..., Any]


@dataclass(frozen=True, eq=False)
class ActionType:
    """A declared action: what its orders say, and when they may be given."""

    name: str
    declaration: Declaration
    choices: tuple[Choice, ...]
    phases: frozenset[Record]
    windows: frozenset[str]

    @cached_property
    def starts_with_piece(self) -> bool:
        return any(choice.is_plain and choice.type == types.UNIT for choice in self.choices[:1])

    @cached_property
    def route_at(self) -> int | None:
        """Which choice is a route, if any is."""
        return next((at for at, choice in enumerate(self.choices) if choice.is_route), None)

    @cached_property
    def moves_its_piece(self) -> bool:
        """Whether each of its orders names a piece and then a route."""
        return self.starts_with_piece and any(c.is_route and c.is_plain for c in self.choices)

    @cached_property
    def keywords(self) -> tuple[str, ...]:
        """The words of its orders that name nothing, once for each choice that has one."""
        markers = [choice.marker for choice in self.choices if choice.marker]
        return (*markers, *("via" for choice in self.choices if choice.is_route))

    @cached_property
    def may_be_misread(self) -> bool:
        """Whether the words of one choice could be taken for another's."""
        unmarked = [choice for choice in self.choices if not choice.marker]
        is_open = any(choice.optional for choice in unmarked[:-1])
        return is_open or len(set(self.keywords)) < len(self.keywords)

    @property
    def usage(self) -> str:
        """How its orders are written, such as "move UNIT HEX [via HEX...]"."""
        plain = [self.name]
        marked: list[str] = []
        book, hex = self.declaration.pack.phrasebook, tr("hex").upper()
        for choice in self.choices:
            shown = hex if choice.is_route else book.term(choice.name).upper().replace(" ", "_")
            words = [choice.marker] if choice.marker else []
            words += [] if choice.type.name == "flag" else [shown + "..." * choice.group]
            text = " ".join(words)
            text = f"[{text}]" if choice.optional or choice.conditional else text
            (marked if choice.marker else plain).append(text)
            marked += [f"[via {hex}...]"] * choice.is_route
        return " ".join(plain + marked)


@dataclass(frozen=True, eq=False)
class ActionCode(ActionType):
    """See `CompiledAction` for what each function takes and gives."""

    firsts: Function
    options: Function
    search: Function | None
    bind: Function
    run: Function
    first_reads: Reads
    option_reads: Reads
    weighs_routes: bool
    """Whether listing it can seek routes for more than to offer them all."""


class Reason(NamedTuple):
    """The rule that says that a side has won or lost, and its `because`."""

    rule: Declaration
    message: Message | None
    arguments: tuple[Any, ...]


class LawCode(NamedTuple):
    declaration: Declaration
    about: Type | None
    ask: Function
    """Gives None if the law holds, and else a `Message` with its arguments."""
    reads: int
    """One bit for each slot that can matter to it."""
    finds_anyone: bool


def _was_given_sound_values(frame: FrameType) -> bool:
    """Not the hex of a piece that has none, nor `never`: those are a rule's own mistakes."""
    given = [frame.f_locals[name] for name in frame.f_code.co_varnames[: frame.f_code.co_argcount]]
    return not any(value is None or isinstance(value, float) for value in given)


class Program:
    """Checks the rules, reporting to the log. If that finds no error, `link` makes them run."""

    skips_lines = False
    """Whether it can recall what some lines did in place of running them."""

    def __init__(self, content: Content, book: Rulebook, store: Store, log: Log, mode: Mode):
        self.context = context = Context(content, book, store, log, mode)
        self.compiled = compile_all(context)
        self._analysis = Analysis(context)
        self._analysis.study(context.routines)
        self._finish: Finish | None = None
        self._cost_terms: CostTerms | None = None
        self._slow_step_cost: Line | None = None
        if mode == "fast" and not log.errors and not self._analysis.tuning().cost_key:
            if isinstance(found := taken_apart(self._analysis), CostTerms):
                self._cost_terms = found
            else:
                self._slow_step_cost = found
                warn_of_slowness(context, found)

    def link(self, fast: "Program | None" = None) -> None:
        """A program that counts takes the cost of every step on the map from the `fast` one."""
        context, analysis = self.context, self._analysis
        space = context.namespace
        space |= library.functions(context.store)
        space["note"] = trace.trace_note if context.mode == "trace" else trace.count_note
        space["defined"], space[TABLE] = space, context.lines
        self._tuning = Tuning() if context.mode == "trace" else analysis.tuning()
        self.room_reads = analysis.masks(context.named["value"]["has_room"])
        self.room_key_slots = sum(
            1 << what
            for what, origin in analysis.reads[context.named["value"]["has_room"]]
            if origin == 0 and isinstance(what, int)
        )
        if self._cost_terms:
            self._cost_terms.define()
        at_hand = self._cost_maps_at_hand()
        strides = strides_of(analysis) if at_hand else None
        self._finish = CallCounter(context).finish if self._may_inline() else None
        self._define()
        self._finish = None
        for plugin, function, routine in self.compiled.plugin_functions:
            assert routine.result
            space[routine.identifier] = library.plugin_function(
                plugin, function, routine.result, context.content.map.grid
            )
            if context.mode == "trace" and routine.result.name == "area":
                takes = [parameter.type.name for parameter in routine.parameters]
                space[routine.identifier] = trace.shaped(space[routine.identifier], takes)
        for routine in analysis.recursive:
            space[routine.identifier] = library.bounded(space[routine.identifier])
        if context.mode == "count":
            self._note_replacements()
        for routine in context.named["value"].values():
            space[routine.identifier] = self._wrapped(routine)
        self.values = {name: space[r.identifier] for name, r in context.named["value"].items()}
        self.pathfinder = Pathfinder(context.content.map.grid, self.values, self._tuning, at_hand)
        self.pathfinder.first_steps = space.get(FIRST_STEPS)
        if fast and context.mode == "count":
            self.pathfinder.share_costs(fast.pathfinder)
        if context.mode == "fast":
            context.store.land_slots = frozenset(self._tuning.land_slots)
        self.pathfinder.slow_line = (fast or self)._slow_step_cost
        if terms := self._cost_terms:
            costs = terms.linked()
            self.pathfinder.keep_costs_among_pieces(costs, for_steps=terms.go_through_sides)
            space[context.named["value"]["step_cost"].identifier] = self.pathfinder.step_cost
        space[context.named["function"]["_routes"].identifier] = self.pathfinder.finder()
        self.moments = {key: space[r.identifier] for key, r in self.compiled.moments.items()}
        self.passes = {name: space[r.identifier] for name, r in context.named["window"].items()}
        strength = self.compiled.strength
        self.strength: Function | None = space[strength.identifier] if strength else None
        """Works out a piece's reported strength, unless a variable holds it."""
        self.actions = self._link_actions()
        self.laws = [self._link_law(routine) for routine in self.compiled.laws]
        handlers = {slot: space[r.identifier] for slot, r in context.reactions.items()}
        self.react = space["react"] = Reactions(context.store, handlers).react
        space["detours"] = self.pathfinder.detours
        space["walker"] = Walker(self.pathfinder, at_hand, *(space[name] for name in strides or ()))

    def _cost_maps_at_hand(self) -> Entry | None:
        """Rules that count or trace must be asked for each step."""
        store, terms = self.context.store, self._cost_terms
        if self.context.mode != "fast" or store.has_worlds:
            return None
        if not (self._tuning.cost_key or (terms and terms.bar_nothing)):
            return None
        reads = self.reads_of("step_cost")
        entry = Entry(store, replace(reads, own=terms.own_columns) if terms else reads)
        entry.rest_on(-1)
        return entry

    def _note_replacements(self) -> None:
        """A value or a procedure that replaces another is counted as a figure is."""
        context, space = self.context, self.context.namespace

        def noting(run: Function, bit: int) -> Function:
            return lambda world, *given: having_read(world, bit, run(world, *given))

        for kind in ("value", "procedure"):
            for name, routine in context.named[kind].items():
                if routine.declaration and routine.declaration.replaced:
                    bit = context.figures[f"{kind}s", name]
                    space[routine.identifier] = noting(space[routine.identifier], bit)

    def _link_law(self, routine: Routine) -> LawCode:
        assert routine.declaration
        reads, rosters = self._analysis.masks(routine), 1 << STATUS | 1 << SIDE | 1 << TYPE
        about = routine.parameters[0].type if routine.parameters else None
        ask = self.context.namespace[routine.identifier]
        slots = reads.shared | reads.own | rosters
        return LawCode(routine.declaration, about, ask, slots, reads.anyone)

    def reason(self, value: str, world: World, side: int) -> Reason | None:
        """Why `has_won` or `has_lost` is so for a side, or None if it is not."""
        if not self.values[value](world, side):
            return None
        return Reason(*self.context.namespace[self.context.reasons[value].identifier](world, side))

    def ban_on_end(self, world: World) -> tuple[Message, tuple[Any, ...]] | None:
        """The reason that a `forbid end` gives, if one applies."""
        try:
            self.context.namespace[self.context.reasons["may_end"].identifier](world)
        except Refusal as refusal:
            return refusal.message, refusal.arguments
        return None

    def _may_inline(self) -> bool:
        return self.context.mode != "trace"

    def _define(self) -> None:
        """Turn the definitions that are waiting into functions in the namespace."""
        context = self.context
        self._analysis.bill_entries()
        definitions, context.definitions = context.definitions, []
        for definition in definitions:
            assert isinstance(definition, ast.FunctionDef)
            define(definition, context.namespace, self._finish)

    def _wrapped(self, routine: Routine) -> Function:
        context, analysis = self.context, self._analysis
        compute: Function = context.namespace[routine.identifier]
        if context.mode == "trace":
            return trace.traced(compute, routine)
        if self._is_remembered(routine):
            return self.remember(compute, analysis.masks(routine), by_side=bool(routine.parameters))
        return compute

    def _is_remembered(self, routine: Routine) -> bool:
        about = [parameter.type for parameter in routine.parameters]
        is_costly = routine in self._analysis.loops or bool(routine.calls)
        return about in ([], [types.SIDE]) and is_costly

    def remember(self, compute: Function, reads: Reads, *, by_side: bool = False) -> Function:
        store, counting = self.context.store, self.context.mode == "count"
        return remembered(compute, reads, store, by_side=by_side, counting=counting)

    def reads_of(self, *values: str) -> Reads:
        named = self.context.named["value"]
        return self._analysis.masks(*(named[name] for name in values))

    def _link_actions(self) -> dict[str, ActionCode]:
        context, space, analysis = self.context, self.context.namespace, self._analysis
        routes, values = context.named["function"]["_routes"], context.named["value"]
        kept = set(filter(self._is_remembered, values.values()))

        @cache
        def searches(routine: Routine) -> int:
            calls = (searches(callee) for callee, _ in routine.calls if callee not in kept)
            return 1 if routine is routes else sum(calls)

        if self._tuning.room_key:
            analysis = Analysis(context)
            room = self._analysis.reads[values["has_room"]]
            own = {(what, origin) for what, origin in room if origin == 0}
            calls = [(values[name], origins) for name, origins in ROUTE_VALUES.items()]
            analysis.adopt(kept, self._analysis)
            # The listing watches the full hexes itself, so `routes` need not be said to read them.
            analysis.stand_in(routes, replace(routes, reads=routes.reads | own, calls=calls))
            analysis.study(action.options for action in self.compiled.actions)
        return {
            action.declaration.name.casefold(): ActionCode(
                action.declaration.name,
                action.declaration,
                action.choices,
                action.phases,
                action.windows,
                firsts=space[action.firsts.identifier],
                options=space[action.options.identifier],
                search=space[action.search.identifier] if action.search else None,
                bind=space[action.bind.identifier],
                run=space[action.run.identifier],
                first_reads=self._analysis.masks(action.firsts),
                option_reads=analysis.masks(action.options),
                weighs_routes=searches(action.options) > action.lists_routes,
            )
            for action in self.compiled.actions
        }

    def formula(
        self,
        excerpt: Excerpt,
        piece_ids: Sequence[str],
        parameters: Sequence[Parameter] = (),
        wanted: Type | None = None,
    ) -> tuple[Function, Type]:
        """Compile one expression. Raises `PackError` for a fault in it."""
        context = self.context
        log, uses, meanings = Log(), len(context.uses), context.meanings
        context.log = context.types.log = log
        context.piece_ids, context.meanings = list(piece_ids), Meanings()
        try:
            routine = compile_formula(context, excerpt, parameters, wanted)
        finally:
            context.meanings = meanings
        del context.uses[uses:]
        if log.errors or routine.result is None:
            context.definitions = []
            raise PackError(log.problems)
        self._analysis.study([routine])
        self._define()
        return context.namespace.pop(routine.identifier), routine.result

    def running_line(self, frame: FrameType | None) -> Line | None:
        """The innermost line of a pack that is being run. The engine's own pack does not count."""
        for line in running_lines(frame):
            if line.owner and line.owner.pack.id != ENGINE:
                return line
        return None

    def _reaction_to_blame(self, slots: list[int]) -> Line:
        """Of the handlers of some variables: a user's own, and one that can set off another."""
        context = self.context
        handlers = {routine.span: routine for routine in context.routines if routine.acts}

        def blame(clause: Clause) -> tuple[bool, bool]:
            changes = changes_by(context, handlers[clause.span])
            return any(c.slot in context.watched for c in changes), not clause.rule.pack.shipped

        clause = max((clause for slot in slots for clause in context.watched[slot]), key=blame)
        return Line(clause.span, clause.rule)

    def failure(self, error: BaseException) -> BaseException:
        """What a rule raised, as an error that names its line. Our own faults stay as they are."""
        places: list[tuple[Span, Declaration | None]] = []
        frame, built_in = error.__traceback__, ""
        while frame:
            running = frame.tb_frame
            if running.f_code.co_filename == FILE:  # of any program, since all list with `fast`
                places += reversed(running.f_globals[TABLE][frame.tb_lineno])
            elif running.f_globals is vars(built_ins) and _was_given_sound_values(running):
                built_in = built_in or running.f_code.co_name
            frame = frame.tb_next
        if isinstance(error, ValueFailure):
            clauses = self.context.book.touching("value", error.value)
            found = self.context.book["value"][error.value]
            own = [(c.span, c.rule) for c in clauses if not c.rule.pack.shipped]
            guesses = own or [(c.span, c.rule) for c in clauses] or [(found.span, found)]
            places.append((error.clause.span, error.clause.rule) if error.clause else guesses[-1])
        if isinstance(error, ReactionFailure):
            places.append(self._reaction_to_blame(error.slots))
        if not places:
            return error
        if isinstance(error, Failure):
            message, hint = error.message, error.hint
        elif isinstance(error, RecursionError):
            message, hint = limits.TOO_DEEP, ""
        elif built_in:
            message = f'the built-in function "{built_in}" failed with {error!r}'
            hint = "this is a fault in the engine, and not in your rule"
        elif isinstance(error, ArithmeticError | ValueError):
            message, hint = "this sum has no answer", 'it may involve "never"'
        else:
            message = "something here is nothing, or is a piece that is not on the map"
            hint = 'check first with "exists", "has" or "is present"'
        innermost = [list(run)[-1] for _, run in groupby(places, key=lambda place: id(place[1]))]
        trail = list(dict.fromkeys(f"{d.kind} {d.name} ({span})" for span, d in innermost if d))
        own_places = [place for place in places if place[1] and not place[1].pack.shipped]
        span = (own_places or places)[-1][0]
        through = f"reached through: {' -> '.join(trail[-8:])}" if len(trail) > 1 else ""
        return RuleError([Problem(span, message, "\n  ".join(filter(None, [hint, through])))])
