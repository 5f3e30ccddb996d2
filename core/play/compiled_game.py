"""A set of packs, checked and compiled once: all that the games played by them share."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from melthoen.core.diagnostics.errors import MelthoenError, PackError, Problem
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.language import lint
from melthoen.core.language.context import Mode
from melthoen.core.language.declarations import Clause, Rulebook, read_rulebook
from melthoen.core.language.program import FAILURES, Program
from melthoen.core.packs.campaign_section import campaigns_in
from melthoen.core.packs.content import Content
from melthoen.core.packs.loading import load_content
from melthoen.core.packs.missing_packs import with_missing_pack
from melthoen.core.packs.own_games import mixed_games, possible_games
from melthoen.core.packs.sources import Sources
from melthoen.core.play.codec import Codec
from melthoen.core.play.hashing import Hasher
from melthoen.core.play.hidden.hiding import Hiding
from melthoen.core.play.refusals import sinking_line, working_of
from melthoen.core.play.turns import Turns
from melthoen.core.play.wording import Wording
from melthoen.core.runtime import limits
from melthoen.core.runtime.chance import REAL_DICE
from melthoen.core.runtime.operations import whole
from melthoen.core.runtime.slots import DICE, HEX, STATUS, STEPS, Layout, World
from melthoen.core.runtime.store import Store
from melthoen.core.types import Number


class Checked:
    """Packs with every fault in them found. It is as complete as those faults allow."""

    problems: tuple[Problem, ...]
    errors: int

    def __init__(self, sources: Sources, *, thorough: bool = False) -> None:
        try:
            self._check(sources, thorough)
        except PackError as error:
            raise PackError(_with_forgotten_requires(error.problems, sources)) from None
        if self.errors:
            self.problems = _with_forgotten_requires(self.problems, sources)
            self.errors = _errors_in(self.problems)

    def _check(self, sources: Sources, thorough: bool) -> None:
        self.sources = sources
        self.content: Content = load_content(sources, thorough=thorough)
        log = Log()
        log.broken |= self.content.broken
        for problem in self.content.problems:
            log.add(problem)
        self.rules: Rulebook = read_rulebook(self.content, log)
        self._store = Store(self.content, Layout(self.content))
        self._program = Program(self.content, self.rules, self._store, log, "fast")
        own = (file for pack in sources.packs if not pack.shipped for file in pack.files)
        lint.warn(self._program.context, frozenset(file.name for file in own))
        loaded = {pack.id for pack in sources.packs}
        self.problems = tuple(with_missing_pack(problem, loaded) for problem in log.problems)
        self.errors = log.errors


def _errors_in(problems: Iterable[Problem]) -> int:
    return sum(problem.severity == "error" for problem in problems)


def _with_forgotten_requires(
    problems: tuple[Problem, ...], sources: Sources
) -> tuple[Problem, ...]:
    """If a pack has fewer errors as a game of its own, that is said first. With none, only that.

    Two games that are laid over each other clash all over, so then the cause is said alone.
    """
    for alone, mixed in mixed_games(sources):
        with suppress(PackError):
            if Checked(alone).rules["action"]:
                return (mixed,)
    for alone, forgotten in possible_games(sources):
        with suppress(PackError):
            checked = Checked(alone)
            if checked.rules["action"] and checked.errors < _errors_in(problems):
                return (forgotten, *problems) if checked.errors else (forgotten,)
    return problems


class CompiledGame:
    def __init__(self, checked: Checked) -> None:
        if checked.errors:
            raise PackError(checked.problems)
        self.content, self.rules = checked.content, checked.rules
        self.store, self.program = checked._store, checked._program
        self._link(self.program)
        self.wording = Wording(self.content, self.program.context.types)
        self.observers = checked.sources.observers()
        self.fast_turns = Turns(self.program, self.program)
        self._turns: dict[Mode, Turns] = {"fast": self.fast_turns}
        self.hiding = Hiding.of(self.fast_turns, self.wording)
        """None if the game hides nothing."""
        if self.hiding:
            self.hiding.attach(self.fast_turns)
        self.codec = Codec(self.program, self.wording, hides=bool(self.hiding))
        self.hasher = Hasher(self.codec)
        reported = self.content.report.get("strength", "")
        self.strength = self.store.layout.variables["unit"].get(reported)
        """The variable that the packs report as strength."""

    def _link(self, program: Program, fast: Program | None = None) -> None:
        program.link(fast)
        program.pathfinder.prices.culprit = self._culprit

    def _culprit(self, world: World, value: str, *arguments: int) -> Clause | None:
        return sinking_line(working_of(self.turns("trace").program, world, value, *arguments))

    def turns(self, mode: Mode) -> Turns:
        """The rules that count or trace are compiled when they are first wanted."""
        if mode not in self._turns:
            program = Program(self.content, self.rules, self.store, Log(), mode)
            self._link(program, self.program)
            self._turns[mode] = Turns(program, self.program)
            if self.hiding:
                self.hiding.attach(self._turns[mode])
        return self._turns[mode]

    def check_playable(self) -> None:
        if not self.content.scenario or not self.wording.sides:
            hint = "name a scenario, and give a mod with --mod"
            if self.content.tree and campaigns_in(self.content.tree):
                hint = "a campaign is played with: melthoen campaign"
            raise MelthoenError(f"there is nothing to play: these packs hold no scenario; {hint}")
        if not self.fast_turns.phases:
            raise MelthoenError('there is nothing to play: these packs declare no "phases"')

    def new_world(self) -> World:
        """The scenario as it is written, before any rule has run."""
        return self.store.copy(self._as_written)

    @cached_property
    def _as_written(self) -> World:
        world = self.store.new_world()
        world[DICE] = REAL_DICE
        return world

    def strength_of(self, world: World, piece: int) -> Number:
        """A piece's reported strength. If the packs report none, a piece that stands has 1."""
        if world[STATUS][piece].id == "eliminated":
            return 0
        if self.strength:
            value = world[self.strength.slot][piece] or 0
        else:
            value = self._worked_out_strength(world, piece) if self.program.strength else 1
        return whole(value) if isinstance(value, float) else value

    def _worked_out_strength(self, world: World, piece: int) -> Number:
        """A value that needs a hex gives 0 for a piece that has never had one."""
        assert self.program.strength
        left, world[STEPS] = world[STEPS], limits.STEPS
        try:
            value = self.program.strength(world, piece) or 0
            return value if value == value else 0
        except FAILURES as error:
            if world[HEX][piece] is None:
                return 0
            raise self.program.failure(error) from None
        finally:
            world[STEPS] = left
