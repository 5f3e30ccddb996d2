"""A set of packs, checked and compiled once, from which any number of games start."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from melthoen.core.diagnostics.errors import MelthoenError, PackError, Problem
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.language import lint
from melthoen.core.language.context import Mode
from melthoen.core.language.declarations import Rulebook, read_rulebook
from melthoen.core.language.program import Program
from melthoen.core.packs.content import Content
from melthoen.core.packs.loading import load_content
from melthoen.core.packs.sources import Sources
from melthoen.core.play.codec import Codec
from melthoen.core.play.state import State
from melthoen.core.play.turns import Turns
from melthoen.core.play.wording import Wording
from melthoen.core.runtime.chance import REAL_DICE, seed_of
from melthoen.core.runtime.slots import DICE, RANDOM, Layout, World
from melthoen.core.runtime.store import Store


class Checked:
    """Packs with every fault in them found. It is as complete as those faults allow."""

    def __init__(self, sources: Sources, *, thorough: bool = False) -> None:
        self.sources = sources
        self.content: Content = load_content(sources, thorough=thorough)
        log = Log()
        log.broken |= self.content.broken
        for problem in self.content.problems:
            log.add(problem)
        self.rules: Rulebook = read_rulebook(self.content, log)
        self.store = Store(self.content, Layout(self.content))
        self.program = Program(self.content, self.rules, self.store, log, "fast")
        own = (file for pack in sources.packs if not pack.shipped for file in pack.files)
        lint.warn(self.program.context, frozenset(file.name for file in own))
        self.problems: tuple[Problem, ...] = log.problems
        self.errors = log.errors


class Game:
    """The rules and the scenario. It never changes, and it pickles as its sources."""

    def __init__(self, sources: Sources | Checked) -> None:
        checked = sources if isinstance(sources, Checked) else Checked(sources)
        if checked.errors:
            raise PackError(checked.problems)
        self.sources, self.content, self.rules = checked.sources, checked.content, checked.rules
        self.warnings = checked.problems
        self.store, self.program = checked.store, checked.program
        self.program.link()
        self.wording = Wording(self.content, self.program.context.types)
        self.observers = self.sources.observers()
        self.fast_turns = Turns(self.program, self.program)
        self._turns: dict[Mode, Turns] = {"fast": self.fast_turns}

    def __reduce__(self) -> tuple[type, tuple[Sources]]:
        return Game, (self.sources,)

    def __repr__(self) -> str:
        return f"<Game {self.content.scenario or 'with no scenario'}>"

    @property
    def sides(self) -> tuple[str, ...]:
        """Their ids, player 1 first."""
        return tuple(side.id for side in self.wording.sides)

    def start(self, seed: int = 0, *, dice: Iterable[int] = (), explain: bool = False) -> State:
        """A new game. `dice` are the next faces, after which the seed takes over.

        With `explain`, the events include the account of every number.
        """
        return self.start_in("trace" if explain else "fast", seed, dice)

    def start_in(self, mode: Mode, seed: int = 0, dice: Iterable[int] = ()) -> State:
        world = self.store.copy(self._setting)
        world[RANDOM] = seed_of("dice", seed)
        state = State(self, world, mode)
        state.force_dice(dice)
        state.begin()
        return state

    def restore(self, data: Any, orders: Iterable[str] = (), *, explain: bool = False) -> State:
        """The state whose `to_json` gave this, and the orders that led to it."""
        _ = self._setting
        world = self.codec.decode(data)
        world[DICE] = REAL_DICE
        return State(self, world, "trace" if explain else "fast", orders)

    def check_playable(self) -> None:
        if not self.content.scenario or not self.sides:
            hint = "name a scenario, and give a mod with --mod"
            raise MelthoenError(f"there is nothing to play: these packs hold no scenario; {hint}")
        if not self.fast_turns.phases:
            raise MelthoenError('there is nothing to play: these packs declare no "phases"')

    @cached_property
    def _setting(self) -> World:
        self.check_playable()
        world = self.store.new_world()
        world[DICE] = REAL_DICE
        return world

    @cached_property
    def codec(self) -> Codec:
        return Codec(self.program, self.wording)

    def turns(self, mode: Mode) -> Turns:
        if mode not in self._turns:
            program = Program(self.content, self.rules, self.store, Log(), mode)
            program.link(self.program)
            self._turns[mode] = Turns(program, self.program)
        return self._turns[mode]
