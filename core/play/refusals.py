"""Saying why an order is refused, and by which rule."""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from melthoen.core.board.paths import Exits, distance_field
from melthoen.core.language.declarations import Clause, Declaration
from melthoen.core.language.program import Program
from melthoen.core.packs.sources import ENGINE
from melthoen.core.play.wording import Wording, number_text
from melthoen.core.runtime.routes import Routes
from melthoen.core.runtime.slots import HEX, LOG, TRACE, World
from melthoen.core.runtime.trace import Note, Recorder, Working
from melthoen.core.translation.language import marked, tr
from melthoen.core.types import HEX as HEX_TYPE
from melthoen.core.types import NEVER, Number
from melthoen.grammar.positions import Span

_SUMS: dict[str, Callable[[Any, Any], Any]] = {
    "multiply": operator.mul,
    "divide": operator.truediv,
    "add": operator.add,
    "subtract": operator.sub,
    "at_least": max,
    "at_most": min,
}


_KINDS = {
    "rule": marked("rule {name}"),
    "action": marked("action {name}"),
    "value": marked("value {name}"),
    "procedure": marked("procedure {name}"),
    "law": marked("law {name}"),
}


def named(kind: str, name: str) -> str:
    return tr(_KINDS[kind], name=name) if kind in _KINDS else f"{kind} {name}"


def cited(reason: str, owner: Declaration | None, span: Span) -> str:
    name = owner and named(owner.kind, owner.pack.phrasebook.term(owner.name))
    where = f"{name}, {span}" if name else str(span)
    return f"{reason.rstrip('.')} ({where})"


def working_of(traced: Program, world: World, value: str, *arguments: int) -> Working:
    before = world[LOG], world[TRACE]
    world[LOG], world[TRACE] = [], Recorder()
    try:
        traced.values[value](world, *arguments)
        return world[LOG][-1][0]  # type: ignore[no-any-return]
    finally:
        world[LOG], world[TRACE] = before


def blame(reason: str, working: Working, is_cause: Callable[[Any], Any]) -> str:
    """A reason, with the first rule in a working whose amount is the cause."""
    note: Note = next((n for n in working.notes if is_cause(n.amount)), working.notes[-1])
    for inner in note.workings if note.clause.kind == "base" else ():
        if inner.routine.name == "step_cost":
            return blame(reason, inner, is_cause)
    rule = note.clause.rule
    why = f": {rule.description}" if rule.description and rule.kind == "rule" else ""
    return cited(reason + why, rule, note.clause.span)


def sinking_line(working: Working) -> Clause | None:
    """The line that took the cost of a step to 0 or less for good."""
    cost, found = 1, None
    for note in working.notes:
        kind, was_sound = note.clause.kind, cost > 0
        cost = _SUMS[kind](cost, note.amount) if kind in _SUMS else note.amount
        if was_sound and not cost > 0:
            found = note
    for inner in found.workings if found and found.clause.kind == "base" else ():
        if inner.routine.name == "step_cost":
            return sinking_line(inner)
    return found.clause if found else None


def _dearest_step(exits: Sequence[Exits], field: Mapping[int, Number], at: int) -> tuple[int, int]:
    """On the cheapest way from a hex to the goal of a distance field."""
    steps = []
    while nearer := [hex for hex in exits[at] if field.get(hex, NEVER) < field[at]]:
        steps.append((at, min((exits[at][hex] + field[hex], hex) for hex in nearer)[1]))
        at = steps[-1][1]
    return max(steps, key=lambda step: exits[step[0]][step[1]])


def _dearest_line(working: Working) -> Clause:
    """The line that added most to the cost of a step. A pack's comes before the engine's."""
    cost: Number = 0
    rises: list[tuple[bool, Number, Clause]] = []
    for note in working.notes:
        kind, before = note.clause.kind, cost
        cost = _SUMS[kind](cost, note.amount) if kind in _SUMS else note.amount
        rises.append((note.clause.rule.pack.id != ENGINE, cost - before, note.clause))
    return max(rises, key=lambda rise: rise[:2])[2]


class Obstacles:
    """Finds out what keeps a piece from a hex, by asking the rules that record their workings."""

    def __init__(self, wording: Wording, traced: Program, world: World, routes: Routes) -> None:
        self.wording, self.program, self.world, self.routes = wording, traced, world, routes

    def _ask(self, value: str, *arguments: int) -> Working:
        return working_of(self.program, self.world, value, self.routes.unit, *arguments)

    def explain(self, fast: Program, hex: int, *, steered: bool) -> str:
        world, unit, grid = self.world, self.routes.unit, self.wording.grid
        piece, place = self.wording.piece(world, unit), self.wording.text(world, hex, HEX_TYPE)
        start, budget = world[HEX][unit], number_text(self.routes.budget)
        gaps = {"piece": piece, "hex": place, "points": budget}
        is_shut = tr("{piece} cannot enter {hex}", **gaps)
        if hex == start:
            return tr("{piece} is in {hex} already", **gaps)
        if (barred := self._ask("barred")).result >> hex & 1:
            return blame(is_shut, barred, lambda area: area >> hex & 1)
        if self.routes.area >> hex & 1 and steered:
            return tr("{piece} cannot go that way with {points} points", **gaps)
        if self.routes.reach >> hex & 1:
            return blame(
                tr("there is no room in {hex}", **gaps),
                self._ask("has_room", hex),
                lambda room: not room,
            )
        costs = [self._ask("step_cost", origin, hex) for origin in grid.neighbours[hex]]
        if costs and all(cost.result == NEVER for cost in costs):
            return blame(is_shut, costs[0], lambda cost: cost == NEVER)
        if (
            hex in grid.neighbours[start]
            and (first := self._ask("first_step_cost", hex)).result == NEVER
        ):
            return blame(
                tr("{piece} cannot step into {hex}", **gaps), first, lambda cost: cost == NEVER
            )
        exits = fast.pathfinder.cost_map(world, unit).all_exits()
        field = distance_field(grid, [hex], exits.__getitem__)
        if (least := field.get(start)) is None:
            return tr("{piece} has no way to {hex}", **gaps)
        if least > self.routes.budget:
            reason = tr(
                "the way to {hex} costs {cost}, and {piece} has {points}",
                cost=number_text(least),
                **gaps,
            )
            line = _dearest_line(self._ask("step_cost", *_dearest_step(exits, field, start)))
            if line.kind == "base":
                return cited(reason, line.rule, line.rule.span)
            rule = self.wording.content.phrasebook.term(line.rule.name)
            cause = tr("value step_cost, set by rule {rule}", rule=rule)
            return f"{reason} ({cause}, {line.span})"
        halting = self._ask("halting")
        if (stops := halting.result & self.routes.reach) != 0:
            reason = tr("{piece} cannot reach {hex} with {points} points without halting", **gaps)
            return blame(reason, halting, lambda area: area & stops)
        return tr("{piece} cannot reach {hex} with {points} points, for the way is blocked", **gaps)
