"""Thinking in a game that hides something: on one guess at all that the side does not know.

The guess keeps its seed through a game, so it changes only where it is proved wrong. A bot that
closes with the enemies of its guess thereby scouts: first where it last saw them, and then where it
has not yet looked.
"""

from collections.abc import Callable
from contextlib import suppress

from melthoen.core.api import Action, MelthoenError, State, tr
from melthoen.core.api.seen import guess_for, is_legal, seen_by

Ask = Callable[[State], tuple[Action | str, str]]
"""Gives a bot's order in a view, and its reason."""

_GUESSES = 3
_REPEATS = 3
"""An order that has been given so often in a row is thought over on another guess."""


def on_a_guess(state: State, seed: int, ask: Ask) -> tuple[Action | str, str]:
    """An order may be legal as far as the side knows, and yet make a rule fail in a guess."""
    seen = seen_by(state, state.side)
    recent = seen.orders
    repeats = next(
        (at for at, order in enumerate(reversed(recent)) if order != recent[-1]), len(recent)
    )
    for attempt in range(_GUESSES):
        guess = guess_for(state, (seed, repeats // _REPEATS, attempt), (seed, seen.decisions))
        with suppress(MelthoenError):
            order, reason = ask(guess)
            if is_legal(state, order):
                return order, reason
    legal = seen.legal_actions()
    return legal.way_out or legal[0], tr("no guess at what is hidden could be thought through")
