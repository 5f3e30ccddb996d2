"""What a game's packs tell a bot, and what a position is worth by them."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

from melthoen.core.board.grid import hexes_of
from melthoen.core.diagnostics.errors import Problem, RuleError
from melthoen.core.language.program import ActionCode
from melthoen.core.play.game import Game
from melthoen.core.play.state import State
from melthoen.core.runtime.choices import Arguments
from melthoen.core.runtime.slots import HEX, PIECES_OF, SIDE, STATUS, UNITS_OF, WINNERS, World
from melthoen.core.types import Number, list_of

PROMISE = "promise_"
VICTORY = 10_000
"""What winning is worth, in hundredths of a point."""
_HUGE = 10**20

Promise = Callable[[World, Arguments], Number]


def whole(number: Number) -> int:
    """Bots count in whole numbers, which come out the same on every platform."""
    return number if type(number) is int else int(max(-_HUGE, min(_HUGE, number)))


def _hundredths(points: Number) -> int:
    if isinstance(points, float):
        return whole(points)
    return points.numerator * 100 // points.denominator


class Hints:
    """The hints of one game. Nothing in it depends on what has been played."""

    def __init__(self, game: Game) -> None:
        values = game.program.values
        self.game, self.pathfinder = game, game.program.pathfinder
        self.goals, self.posts = values["goals"], values["posts"]
        self.standing, self.urgency = values["standing"], values["urgency"]
        self._score, self._prospects = values["score"], values["prospects"]
        self._strength_worth, self._hostile = values["strength_worth"], values["hostile"]
        self._sides = range(len(game.sides))
        name = game.content.report.get("strength", "")
        variable = game.store.layout.variables["unit"].get(name)
        self._strength = variable.slot if variable and variable.type.name == "number" else None
        self.promises = {code: self._promise(code) for code in game.program.actions.values()}
        rules = game.rules
        self.guided = bool(rules.touching("value", "goals") or rules["value"]["goals"].replaced)
        """Whether any pack says where pieces should go."""

    def _promise(self, action: ActionCode) -> Promise | None:
        name = PROMISE + action.name
        routine = self.game.program.context.named["value"].get(name)
        if routine is None:
            return None
        names, places = [choice.name for choice in action.choices], []
        for parameter in routine.parameters:
            choice = (
                action.choices[names.index(parameter.name)] if parameter.name in names else None
            )
            wanted = choice and (list_of(choice.type) if choice.group else choice.type)
            if wanted != parameter.type.present():
                if action.declaration.replaced and routine.declaration.pack.shipped:  # type: ignore[union-attr]
                    return None  # it was written for the action that a mod has replaced
                message = f'"{action.name}" has no choice "{parameter.name}" of this type'
                raise RuleError([Problem(parameter.span, message, f"it has: {', '.join(names)}")])
            needed = not parameter.type.optional and parameter.type.name != "flag"
            places.append((names.index(parameter.name), needed))
        value = self.game.program.values[name]

        def promise(world: World, arguments: Arguments) -> Any:
            if any(needed and arguments[at] is None for at, needed in places):
                return 1
            return value(world, *[arguments[at] for at, _ in places]) or 0

        return promise

    def enemies(self, world: World, side: int) -> list[bool]:
        return [other != side and self._hostile(world, side, other) for other in self._sides]

    def value(self, world: World, side: int, enemies: list[bool]) -> int:
        """A side's and its allies' fortunes less their enemies', the leader counting for most."""
        winners = world[WINNERS]
        own, others = 0, []
        for other in self._sides:
            fortune = _hundredths(self._score(world, other))
            if winners is None:
                fortune += _hundredths(self._prospects(world, other)) + self._forces(world, other)
            if enemies[other]:
                others.append(fortune)
            else:
                own += fortune
        if others:
            own -= (max(others) + sum(others) // len(others)) // 2
        return own + (VICTORY if side in winners else -VICTORY) if winners else own

    def _forces(self, world: World, side: int) -> int:
        if self._strength is None:
            strength = 3 * len(world[UNITS_OF][side])
        else:
            column = world[self._strength]
            strength = sum([column[piece] or 0 for piece in world[PIECES_OF][side]])
        return whole(strength * self._strength_worth(world))

    @cached_property
    def lures(self) -> list[int]:
        """For each side, the hexes where a unit's mere presence raises its value at the start."""
        state = State(self.game, self.game._setting, "fast").view()  # which no plugin observes
        state.begin()
        world, found = state.world, []
        for side in self._sides:
            scouts = [piece for piece, its in enumerate(world[SIDE]) if its == side]
            scouts = [*world[UNITS_OF][side], *scouts][:1]
            area = self.game.content.map.grid.area
            found.append(self.paying(state, scouts[0], area) if scouts else 0)
        return found

    def paying(self, state: State, piece: int, area: int) -> int:
        """The hexes of an area in which a piece would raise its side's score by being there."""
        world, context, found = state.world, self.game.program.context, 0
        place = context.namespace[context.named["procedure"]["place"].identifier]
        side = world[SIDE][piece]
        with state.trial():
            if world[STATUS][piece] is self.game.store.present:
                self.game.store.take_off(world, piece, self.game.store.waiting)
            before = state.ask("score", side)
            for hex in hexes_of(area):
                # No order need lead to this hex, so the rules may well fail on it.
                with suppress(RuleError), state.trial(), state.running():
                    place(world, piece, hex)
                    found |= (self._score(world, side) > before) << hex
        return found


def hex_of(state: State, piece: int) -> int | None:
    """Where a piece stands, if it is on the map."""
    world = state.world
    return world[HEX][piece] if world[STATUS][piece] is state.game.store.present else None


def hints_of(game: Game) -> Hints:
    """They are kept with the game, and go when it goes."""
    found: Hints | None = vars(game).get("_hints")
    if found is None:
        found = vars(game)["_hints"] = Hints(game)
    return found
