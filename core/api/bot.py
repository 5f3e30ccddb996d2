"""What a bot is."""

from collections.abc import Callable
from typing import Protocol

from melthoen.core.api.game import State
from melthoen.core.play.actions import Action


class Bot(Protocol):
    def choose(self, view: State) -> Action | str:
        """One of `view.legal_actions()`, or any legal order.

        The view is the bot's own copy, whose dice follow another seed than the game's, so it may
        try orders on it. For a saved game to go on as an unbroken one would, the choice must
        depend only on the view and on the seed that the bot was made with.
        """


BotFactory = Callable[[int], Bot]
"""Makes a bot from a seed."""
