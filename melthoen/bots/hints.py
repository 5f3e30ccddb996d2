"""What a game's packs tell a bot, and what a position is worth by them."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

from melthoen.core.api import Action, ActionType, Game, Number, Problem, RuleError, State, hexes_of
from melthoen.core.api.lookahead import Lookahead
from melthoen.core.api.supposing import Supposition

PROMISE = "promise_"
VICTORY = 10_000
"""What winning is worth, in hundredths of a point."""
_HUGE = 10**20

Promise = Callable[[State, Action], Number]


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
        self.game, self._sides = game, range(len(game.sides))
        self.promises = {action: self._promise(action) for action in game.actions.values()}
        rules = game.rules
        self.guided = bool(rules.touching("value", "goals") or rules["value"]["goals"].replaced)
        """Whether any pack says where pieces should go."""

    def _promise(self, action: ActionType) -> Promise | None:
        name = PROMISE + action.name
        parameters = self.game.parameters_of(name)
        if parameters is None:
            return None
        names, places = [choice.name for choice in action.choices], []
        for parameter in parameters:
            choice = (
                action.choices[names.index(parameter.name)] if parameter.name in names else None
            )
            if choice is None or choice.whole_type != parameter.type.present():
                if action.declaration.replaced and self.game.rules["value"][name].pack.shipped:
                    return None  # it was written for the action that a mod has replaced
                message = f'"{action.name}" has no choice "{parameter.name}" of this type'
                raise RuleError([Problem(parameter.span, message, f"it has: {', '.join(names)}")])
            needed = not parameter.type.optional and parameter.type.name != "flag"
            places.append((names.index(parameter.name), needed))

        def promise(state: State, order: Action) -> Any:
            arguments = order.arguments
            if any(needed and arguments[at] is None for at, needed in places):
                return 1
            return state.ask(name, *[arguments[at] for at, _ in places]) or 0

        return promise

    def enemies(self, state: State, side: int) -> list[bool]:
        return [other != side and state.ask("hostile", side, other) for other in self._sides]

    def value(self, ahead: Lookahead, side: int, enemies: list[bool]) -> int:
        """A side's and its allies' fortunes less their enemies', the leader counting for most."""
        winners, ask = ahead.winners, ahead.state.ask
        own, others = 0, []
        for other in self._sides:
            fortune = _hundredths(ask("score", other))
            if winners is None:
                fortune += _hundredths(ask("prospects", other))
                fortune += whole(_strength(ahead, other) * ask("strength_worth"))
            if enemies[other]:
                others.append(fortune)
            else:
                own += fortune
        if others:
            own -= (max(others) + sum(others) // len(others)) // 2
        return own + (VICTORY if side in winners else -VICTORY) if winners else own

    @cached_property
    def lures(self) -> list[int]:
        """For each side, the hexes where a unit's mere presence raises its value at the start."""
        opening = Supposition.as_written(self.game)
        opening.begin()
        ahead, found = Lookahead(opening.state), []
        for side in self._sides:
            scouts = [piece for piece, its in enumerate(ahead.sides) if its == side]
            scouts = [*ahead.units_of[side], *scouts][:1]
            area = self.game.content.map.grid.area
            found.append(paying(opening.state, scouts[0], area) if scouts else 0)
        return found


def _strength(ahead: Lookahead, side: int) -> Number:
    if (strengths := ahead.strengths) is None:
        return 3 * len(ahead.units_of[side])
    return sum([strengths[piece] or 0 for piece in ahead.pieces_of[side]])


def paying(state: State, piece: int, area: int) -> int:
    """The hexes of an area in which a piece would raise its side's score by being there."""
    supposed, found, scout = Supposition(state), 0, state.piece(piece)
    if scout.hex is not None:
        supposed.take_off(piece)
    before = supposed.state.ask("score", scout.side)
    for hex in hexes_of(area):
        # No order need lead to this hex, so the rules may well fail on it.
        with suppress(RuleError), supposed.state.trial():
            supposed.place(piece, hex)
            found |= (supposed.state.ask("score", scout.side) > before) << hex
    return found
