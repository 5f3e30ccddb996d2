"""Telling a batch in which the sides never came to blows."""

from melthoen.core.api import UNIT, ActionType, Game
from melthoen.core.api.footprints import Footprints

_ENMITY = {"hostile", "enemy_sides", "enemy_units", "enemy_pieces", "enemy_hexes"}


def attacks_of(game: Game) -> list[str]:
    """The actions that are aimed at an enemy and can do harm, at once or in a later phase.

    If no action asks who is an enemy, they are those aimed at anything that can do harm at once.
    """
    footprints = Footprints(game)
    harm = {"unit.status", f"unit.{game.content.report.get('strength')}"}
    aimed = {
        one: footprints.of_action(one).writes for one in game.actions.values() if _is_aimed(one)
    }
    later = footprints.of_moments()
    levers = later.reads - {"unit.hex"} if later.writes & harm else set()
    hostile = [
        action.name
        for action, writes in aimed.items()
        if writes & {*harm, *levers} and footprints.of_conditions(action).calls & _ENMITY
    ]
    return hostile or [action.name for action, writes in aimed.items() if writes & harm]


def _is_aimed(action: ActionType) -> bool:
    targets = action.choices[1:] if action.starts_with_piece else action.choices
    return any(choice.type == UNIT or choice.type.name == "hex" for choice in targets)
