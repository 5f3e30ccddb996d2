"""How one piece differs from the next, in the game of one seed.

An opening rolls no dice. Were all pieces alike, every game of a batch would begin with the same
moves, and a mod that tipped one close call in them would seem to change the balance of the game.
"""

from functools import lru_cache
from typing import NamedTuple

from melthoen.bots import weights
from melthoen.core.api import seed_of

_GRADES = 100


class Character(NamedTuple):
    caution: float = 1.0
    """The factor on what it fears."""
    steadiness: float = 1.0
    """And on having friends and cover near."""


@lru_cache(maxsize=4096)
def character_of(seed: int | None, piece: int) -> Character:
    if seed is None:
        return Character()
    grades = (seed_of(seed, piece, trait) % (_GRADES + 1) for trait in Character._fields)
    return Character(*(1 + weights.CHARACTER * (2 * grade / _GRADES - 1) for grade in grades))
