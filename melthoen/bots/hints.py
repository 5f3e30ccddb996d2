"""What a game's packs tell a bot beyond the rules. All of it is optional."""

from collections.abc import Callable
from typing import Any

from melthoen.core.api import Action, ActionType, Game, Number, Problem, RuleError, State
from melthoen.core.api.analysis import Analysis
from melthoen.core.api.catalogue import Catalogue, Declaration
from melthoen.core.api.footprints import Footprints

PROMISE = "promise_"
_VALUES = ("prospects", "strength_worth", "goals", "urgency", "standing", "posts")
_HUGE = 10**15

Promise = Callable[[State, Action], Number]


def points(hundredths: Number) -> float:
    return float(max(-_HUGE, min(_HUGE, hundredths))) / 100


def _is_stock(found: Declaration) -> bool:
    """Whether it is in a shipped game's own judgement, which by itself says nothing.

    In the packs that a save of 1.0 carries it says what the bots now see for themselves, and
    counting that twice would weaken them.
    """
    pack = found.pack
    return pack.shipped and (pack.is_scenario or found.span.source.name.endswith("judgement.rules"))


class Hints:
    """The hints of one game. Nothing in it depends on what has been played."""

    def __init__(self, game: Game, *, heeded: bool = True) -> None:
        self.game = game
        self.promises = {a: self._promise(a) if heeded else None for a in game.actions.values()}
        self.given = frozenset(filter(self._is_given, _VALUES) if heeded else ())
        """The values that some pack has a say in."""
        is_heard = "prospects" in self.given
        self.reads = Footprints(game).of_values(*["prospects"] * is_heard).reads
        """The variables that `prospects` rests on."""

    @classmethod
    def ignored(cls, game: Game) -> "Hints":
        return cls(game, heeded=False)

    def _is_given(self, name: str) -> bool:
        """Whether a pack changes a hint, or a value such as `worth` that feeds it."""
        analysis, values = Analysis(Catalogue(self.game)), self.game.rules["value"]
        feeding = (values[value] for value in analysis.values_behind([name]))
        return any(
            value.replaced or not all(_is_stock(line.rule) for line in analysis.touching(value))
            for value in feeding
            if value.name == name or _is_stock(value.original)
        )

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
