"""The bots that do not think."""

from melthoen.core.api import Action, State, next_random


class RandomBot:
    """Picks any legal action, each as likely as the next."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def choose(self, view: State) -> Action:
        actions = view.legal_actions()
        _, bits = next_random(self.seed + view.decisions * 0x2545F4914F6CDD1D)
        return actions[bits * len(actions) >> 64]


class IdleBot:
    """Does nothing that it is not forced to do. A good scenario makes it lose."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def choose(self, view: State) -> Action:
        actions = view.legal_actions()
        return actions.way_out or actions[0]
