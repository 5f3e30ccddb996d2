"""The bot that does not think."""

from melthoen.core.play.actions import Action
from melthoen.core.play.state import State
from melthoen.core.runtime.chance import next_random


class RandomBot:
    """Picks any legal action, each as likely as the next."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def choose(self, view: State) -> Action:
        actions = view.legal_actions()
        _, bits = next_random(self.seed + view.decisions * 0x2545F4914F6CDD1D)
        return actions[bits * len(actions) >> 64]
