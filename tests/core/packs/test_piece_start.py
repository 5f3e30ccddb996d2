"""A piece's `start` sets its variables, and leaves its type's figures alone."""

import pytest
from support import DUEL, game_of

from melthoen import PackError


def with_start(start):
    return game_of(
        DUEL, f"requires: [duel]\nsides: {{blue: {{units: {{b1: {{start: {start}}}}}}}}}"
    )


def test_a_piece_starts_wounded():
    state = with_start("{strength: 3}").start()
    assert state.evaluate("[b1.strength, b1.type.strength]") == [3, 9]


@pytest.mark.parametrize(
    ("start", "cause"),
    [("{strenght: 3}", '"strength"'), ("3", "must be a mapping"), ("{strength: lots}", "lots")],
)
def test_a_slip_in_it_is_named(start, cause):
    with pytest.raises(PackError, match=cause):
        with_start(start)
