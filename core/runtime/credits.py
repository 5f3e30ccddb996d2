"""Noting which pieces a rule says have dealt the losses of others. It is no part of a position."""

from collections.abc import Sequence

from melthoen.core.runtime.slots import CREDIT, JOURNAL, World


def credit(world: World, losers: Sequence[int], dealers: Sequence[int]) -> None:
    """Only a journal that records changes is told, so play that nobody watches pays nothing."""
    if not isinstance(journal := world[JOURNAL], list):
        journal.append((CREDIT, None, (tuple(losers), tuple(dealers))))
