"""Odds: the real action is run once for each way that the dice can fall."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from melthoen.core.play.accounts import Account
from melthoen.core.play.actions import Action
from melthoen.core.play.events import events_of
from melthoen.core.play.playthrough import Playthrough, Trial
from melthoen.core.runtime import limits, slots
from melthoen.core.runtime.chance import REAL_DICE, Branches, seed_of
from melthoen.core.runtime.slots import ACTING, DICE, FACES, ID, JOURNAL, RANDOM, WINDOWS

BRANCHES = 25_000
"""Past this many ways, or this many steps, the odds are sampled instead."""
STEPS = 60_000_000
SAMPLES = 4_000
_TRACED_RUNS = 60


@dataclass
class Outcome:
    probability: Fraction
    changes: dict[str, Any]
    """The new value of all that differs, under "units", "hexes", "sides" and "game"."""
    losses: dict[str, float]
    story: list[str]
    """What is said in one of the ways that lead to it."""
    waits_for: str | None = None
    """The side that must then choose in a window that it cannot pass up. That is not included."""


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

    def as_json(self) -> dict[str, Any]:
        outcomes = [vars(o) | {"probability": float(o.probability)} for o in self.outcomes]
        return vars(self) | {"outcomes": outcomes, "accounts": [a.as_json() for a in self.accounts]}


def each_way(
    play: Playthrough, order: Action | str, visit: Callable[[int, int], None], most: int
) -> bool:
    """Visit the state after each way that an order can go, with that way's chance as two numbers.

    Gives False if it stopped at `most` ways. The state ends as it began.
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
        if not branches.next_run():
            return True
        if steps > STEPS:
            break
    return False


def _steps_used(play: Playthrough) -> int:
    return int(limits.STEPS - play.world[slots.STEPS])


def traced_runs(
    traced: Playthrough, order: Action | str, visit: Callable[[Playthrough], None]
) -> None:
    each_way(traced, str(order), lambda *_: visit(traced), _TRACED_RUNS)


def odds_of(original: Playthrough, order: Action | str) -> Odds:
    play = original.copy()
    game, world = play.game, play.world
    world[FACES] = ()
    strengths = [game.strength_of(world, piece) for piece in range(len(world[ID]))]
    before = game.store.copy(world)
    outcomes: dict[Hashable, Outcome] = {}

    def visit(ways: int, out_of: int) -> None:
        cells = _changed_cells(play, before)
        if (key := frozenset(cells.items())) not in outcomes:
            lost = {
                id: strengths[p] - game.strength_of(world, p) for p, id in enumerate(before[ID])
            }
            story = [
                e.text for e in events_of(game.wording, world, play.step.log) if e.kind == "say"
            ]
            losses: dict[str, Any] = {id: loss for id, loss in lost.items() if loss}
            forced = world[WINDOWS] and world[WINDOWS][0][0] not in game.fast_turns.optional
            waits_for = game.wording.sides[world[ACTING]].id if forced else None
            outcomes[key] = Outcome(Fraction(0), _described(play, cells), losses, story, waits_for)
        outcomes[key].probability += Fraction(ways, out_of)

    exact = each_way(play, order, visit, BRANCHES)
    samples = steps = 0
    if not exact:
        outcomes.clear()
        while samples < SAMPLES and steps < STEPS:
            with Trial(play):
                world[RANDOM] = seed_of("odds", samples)
                play.apply(order)
                steps, samples = steps + _steps_used(play), samples + 1
                visit(1, 1)
    ranked = sorted(outcomes.values(), key=lambda outcome: -outcome.probability)
    for outcome in ranked:
        outcome.probability /= samples or 1
    expected = dict.fromkeys(before[ID], Fraction(0))
    for outcome in ranked:
        for id, loss in outcome.losses.items():
            expected[id] += outcome.probability * Fraction(loss)
        outcome.losses = {id: n if type(n) is int else float(n) for id, n in outcome.losses.items()}
    error = 0 if exact else 0.98 / math.sqrt(samples)
    losses = {id: float(loss) for id, loss in expected.items()}
    return Odds(str(order), exact, ranked, losses, samples, error, _accounts(original, order))


def _accounts(play: Playthrough, order: Action | str) -> list[Account]:
    """Each number as it is first worked out, in any of the first ways that the order can go."""
    found: dict[tuple[str, str], Account] = {}

    def take(traced: Playthrough) -> None:
        for event in events_of(traced.game.wording, traced.world, traced.step.log):
            if event.account:
                found.setdefault((event.account.value, event.account.about), event.account)

    traced_runs(play.copy("trace"), order, take)
    return list(found.values())


def _changed_cells(play: Playthrough, before: slots.World) -> dict[tuple[int, Any], Any]:
    store, world = play.game.store, play.world
    shown = store.layout.by_slot.keys() - {ID} | {slots.HEXSIDES, slots.WINNERS}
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
