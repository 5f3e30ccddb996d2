"""In random games that hide things, nothing shown to a side depends on what it may not know."""

from collections import Counter

import pytest
from generated.twins import examine_secrets

pytestmark = pytest.mark.slow

SAMPLE = range(12)
ORDERS = 4


def test_positions_that_differ_only_in_secrets_look_the_same():
    tally = Counter()
    for seed in SAMPLE:
        print(f"seed {seed}")
        examine_secrets(seed, tally, ORDERS, ["random", *["greedy"] * (seed < 2)])
    assert tally["games"] >= 0.7 * len(SAMPLE)
    assert tally["pairs that are shown in full"] >= 1.5 * len(SAMPLE)
    assert tally["pairs with other pieces"] >= len(SAMPLE)
