"""Odds: the real action is run once for each way that the dice can fall."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import takewhile
from typing import Any

from melthoen.core.play.accounts import Account, account_of
from melthoen.core.play.actions import Action
from melthoen.core.play.long_odds import each_merged_way
from melthoen.core.play.playthrough import Playthrough, Trial
from melthoen.core.play.stories import Story, said_in
from melthoen.core.runtime import limits, slots
from melthoen.core.runtime.chance import REAL_DICE, Branches, Die, seed_of
from melthoen.core.runtime.merged_ways import TooManyWays
from melthoen.core.runtime.slots import ACTING, DICE, FACES, ID, JOURNAL, RANDOM, WINDOWS
from melthoen.core.runtime.snapshots import hashable
from melthoen.core.runtime.trace import Working

FEW_WAYS = 400
"""Up to this many are run one by one. Merging equal states needs the rules compiled again."""
BRANCHES = 25_000
"""Past this many ways that do not merge, or this many steps, the odds are sampled instead."""
STEPS = 60_000_000
SAMPLES = 4_000
_TRACED_RUNS = 60
_FEW_FORKS = 20


@dataclass
class Outcome:
    probability: Fraction
    changes: dict[str, Any]
    """The new value of all that differs, under "units", "hexes", "sides" and "game"."""
    losses: dict[str, float]
    story: list[str]
    """What is said in one of the ways that lead to it, or in all if only their numbers differ."""
    waits_for: str | None = None
    """The side that must then choose in a window that it cannot pass up. That is not included."""
    windows: list[dict[str, Any]] = field(default_factory=list)
    """Those that the order opens, in turn. Each has its `window`, the `side` that it asks, the
    `pieces` that it is first given, and whether it is `optional`."""


@dataclass
class Odds:
    order: str
    exact: bool
    outcomes: list[Outcome]
    """The likeliest first."""
    expected_loss: dict[str, float]
    samples: int = 0
    error: float = 0
    """If it is not exact: the 95% margin of any one probability."""
    accounts: list[Account] = field(default_factory=list)
    story: list[str] = field(default_factory=list)
    """What is said however the dice fall, as far as all the ways agree."""
    guesses: int = 0
    """If it turns on something hidden: over how many guesses at that it is the mean."""

    def as_json(self) -> dict[str, Any]:
        outcomes = [vars(o) | {"probability": float(o.probability)} for o in self.outcomes]
        return vars(self) | {"outcomes": outcomes, "accounts": [a.as_json() for a in self.accounts]}


def each_way(
    play: Playthrough,
    order: Action | str,
    visit: Callable[[int, int], None],
    most: int,
    longest: float = math.inf,
) -> bool:
    """Visit the state after each way that an order can go, with that way's chance as two numbers.

    Gives False if it stopped at `most` ways, or at one with over `longest` forks. The state ends as
    it began.
    """
    world, branches, steps = play.world, Branches(), 0
    for _ in range(most):
        with Trial(play):
            world[DICE] = branches
            try:
                play.apply(order)
            finally:
                world[DICE] = REAL_DICE
            steps += _steps_used(play)
            visit(branches.ways, branches.out_of)
        is_long = branches.forks > longest
        if not branches.next_run():
            return True
        if steps > STEPS or is_long:
            break
    return False


def _steps_used(play: Playthrough) -> int:
    return int(limits.STEPS - play.world[slots.STEPS])


def traced_runs(
    traced: Playthrough, order: Action | str, visit: Callable[[Playthrough], None]
) -> None:
    each_way(traced, str(order), lambda *_: visit(traced), _TRACED_RUNS)


class _Outcomes:
    """Gathers the ways of one order by how they leave the world."""

    def __init__(self, play: Playthrough) -> None:
        self.play, self.game, self.world = play, play.game, play.world
        self.before = self.game.store.copy(self.world)
        self.strengths = [self.game.strength_of(self.world, p) for p in range(len(self.world[ID]))]
        self.start_again(sees_all=True)

    def start_again(self, *, sees_all: bool) -> None:
        """Unless it `sees_all` the ways, only what is said before any roll is known to be sure."""
        self.found: dict[Hashable, tuple[Outcome, Story]] = {}
        self.sure: Story | None = None
        self.sees_all = sees_all

    def visit(self, ways: int, out_of: int) -> None:
        wording, log = self.game.wording, self.play.step.log
        cells, said = _changed_cells(self.play, self.before), said_in(log)
        if (key := (hashable(cells), tuple(map(self._window, self._opened())))) in self.found:
            self.found[key][1].widen(said)
        else:
            self.found[key] = self._outcome(cells), Story(wording, self.world, said)
        self.found[key][0].probability += Fraction(ways, out_of)
        if not self.sees_all:
            said = said_in(takewhile(lambda entry: not isinstance(entry[0], Die), log))
        if self.sure:
            self.sure.widen(said)
        else:
            self.sure = Story(wording, self.world, said)

    def _outcome(self, cells: dict[tuple[int, Any], Any]) -> Outcome:
        game, world = self.game, self.world
        ids = enumerate(self.before[ID])
        lost = {id: self.strengths[p] - game.strength_of(world, p) for p, id in ids}
        losses: dict[str, Any] = {id: loss for id, loss in lost.items() if loss}
        forced = world[WINDOWS] and world[WINDOWS][0][0] not in game.fast_turns.optional
        waits_for = game.wording.sides[world[ACTING]].id if forced else None
        windows = [
            {"window": name, "side": side, "pieces": list(pieces), "optional": optional}
            for name, side, pieces, optional in map(self._window, self._opened())
        ]
        return Outcome(Fraction(0), _described(self.play, cells), losses, [], waits_for, windows)

    def _opened(self) -> list[Any]:
        return [window for window in self.world[WINDOWS] if window not in self.before[WINDOWS]]

    def _window(self, window: Any) -> tuple[str, str, tuple[str, ...], bool]:
        (name, given, side), game = window, self.game
        takes = game.program.context.named["window"][name].parameters
        groups = (
            value if parameter.type.item else (value,)
            for value, parameter in zip(given, takes, strict=True)
            if value is not None and (parameter.type.item or parameter.type).name == "unit"
        )
        pieces = tuple(self.world[ID][piece] for piece in next(groups, ()) if piece is not None)
        return name, game.wording.sides[side].id, pieces, name in game.fast_turns.optional

    def count(self, order: Action | str) -> bool:
        """Visit all the ways, unless there are too many."""
        if each_way(self.play, order, self.visit, min(FEW_WAYS, BRANCHES), _FEW_FORKS):
            return True
        try:
            self.start_again(sees_all=False)
            each_merged_way(self.play, order, self.visit, BRANCHES)
        except TooManyWays as limit:
            self.start_again(sees_all=True)
            return not limit.is_certain and each_way(self.play, order, self.visit, BRANCHES)
        return True

    def sample(self, order: Action | str) -> int:
        """Gives the number of samples."""
        self.start_again(sees_all=False)
        samples = steps = 0
        while samples < SAMPLES and steps < STEPS:
            with Trial(self.play):
                self.world[RANDOM] = seed_of("odds", samples)
                self.play.apply(order)
                steps, samples = steps + _steps_used(self.play), samples + 1
                self.visit(1, 1)
        return samples


def odds_of(original: Playthrough, order: Action | str) -> Odds:
    play = original.copy()
    play.world[FACES] = ()
    outcomes = _Outcomes(play)
    samples = 0 if outcomes.count(order) else outcomes.sample(order)
    for outcome, story in outcomes.found.values():
        outcome.probability /= samples or 1
        outcome.story = story.told()
    ranked = sorted((one for one, _ in outcomes.found.values()), key=lambda one: -one.probability)
    expected = dict.fromkeys(outcomes.before[ID], Fraction(0))
    for outcome in ranked:
        for id, loss in outcome.losses.items():
            expected[id] += outcome.probability * Fraction(loss)
        outcome.losses = {id: n if type(n) is int else float(n) for id, n in outcome.losses.items()}
    error = 0.98 / math.sqrt(samples) if samples else 0
    losses = {id: float(loss) for id, loss in expected.items()}
    sure = outcomes.sure.shared() if outcomes.sure else []
    accounts = _accounts(original, order)
    return Odds(str(order), not samples, ranked, losses, samples, error, accounts, sure)


def _accounts(play: Playthrough, order: Action | str) -> list[Account]:
    """Each number as it is first worked out, in any of the first ways that the order can go."""
    found: dict[tuple[str, str], Account] = {}
    seen: set[Hashable] = set()

    def take(traced: Playthrough) -> None:
        for what, _ in traced.step.log:
            if (
                isinstance(what, Working)
                and (key := (what.routine, hashable(what.arguments))) not in seen
            ):
                seen.add(key)
                if account := account_of(traced.game.wording, traced.world, what):
                    found.setdefault((account.value, account.about), account)

    traced_runs(play.copy("trace"), order, take)
    return list(found.values())


def _changed_cells(play: Playthrough, before: slots.World) -> dict[tuple[int, Any], Any]:
    store, world = play.game.store, play.world
    shown = store.layout.by_slot.keys() - {ID} | {*slots.OF_PAIRS, slots.WINNERS}
    cells = {}
    for slot, key, _ in world[JOURNAL]:
        is_new = slot in store.layout.piece_slots and key >= len(before[ID])
        if slot in shown:
            value = store.read(world, slot, key)
            if is_new or value != store.read(before, slot, key):
                cells[slot, key] = value
    for piece in range(len(before[ID]), len(world[ID])):
        cells |= {(slot, piece): world[slot][piece] for slot in (slots.TYPE, slots.SIDE)}
    return cells


def _described(play: Playthrough, cells: dict[tuple[int, Any], Any]) -> dict[str, Any]:
    game, world = play.game, play.world
    label, sides = game.wording.grid.label, [side.id for side in game.wording.sides]
    found: dict[str, Any] = {}
    for (slot, key), value in cells.items():
        if slot == slots.WINNERS:
            found.setdefault("game", {})["winners"] = [sides[side] for side in value or ()]
        elif slot == slots.HEXSIDES:
            found.setdefault("hexsides", {})[" ".join(map(label, sorted(key)))] = value and value.id
        elif slot == slots.LINKS:
            ids = [link.id for link in value]
            found.setdefault("links", {})[" ".join(map(label, sorted(key)))] = ids
        else:
            variable = game.store.layout.by_slot[slot]
            if variable.owner == "game":
                values = found.setdefault("game", {})
            else:
                section, name_of = {
                    "unit": ("units", world[ID].__getitem__),
                    "side": ("sides", sides.__getitem__),
                    "hex": ("hexes", label),
                }[variable.owner]
                values = found.setdefault(section, {}).setdefault(name_of(key), {})
            values[variable.name] = game.wording.plain(world, value, variable.type)
    return found
