from collections import Counter
from fractions import Fraction

import pytest

OPENING = "rule opening:\n    on start of game:\n        "


def piles(state):
    return [sorted(state.evaluate(name)) for name in ("deck", "red.hand", "discards")]


def test_a_list_is_written_with_counts_and_a_mod_changes_one(sortie):
    def deck(yaml):
        return Counter(sortie(yaml=yaml).start().evaluate("deck"))

    assert deck("") == {"probe": 3, "push": 2, "rush": 1}
    assert deck("variables: {game: {deck: {default: {probe: 0, rush: 4}}}}") == {
        "push": 2,
        "rush": 4,
    }
    assert deck("start: {deck: {add: {rush: 2}, remove: [push]}}") == {"probe": 3, "rush": 3}


def test_no_card_is_made_or_lost_however_long_the_game(sortie):
    game = sortie(
        """
        rule refill:
            on start of command:
                deal 2 - count(my side.hand) from deck to my side.hand reshuffling discards
    """,
        "turns: 12",
    )
    state, seen = game.start(seed=3), set()
    while not state.finished:
        hand = state.evaluate("my side.hand")
        assert len(hand) == 2
        seen.add(hand[0])
        for order in (f"play {hand[0]}", "end", "end"):
            state.apply(order)
        every = state.evaluate("deck + discards + red.hand + blue.hand")
        assert Counter(every) == {"probe": 3, "push": 2, "rush": 1}
    assert len(seen) == 3


def test_a_deal_reshuffles_only_once_the_deck_has_run_out(sortie):
    text = OPENING + "deal 2 from deck to red.hand\n            reshuffling discards"
    state = sortie(text, "start: {deck: [rush], discards: [push, push]}").start()
    assert piles(state) == [["push"], ["push", "rush"], []]


def test_a_deal_stops_at_an_empty_deck_and_leaves_given_dice_alone(sortie):
    state = sortie(OPENING + "deal 9 from deck to red.hand").start(dice=[1])
    assert [len(pile) for pile in piles(state)] == [0, 6, 0]
    assert state.course.forced_faces == (1,)


def test_only_what_a_hand_holds_is_discarded(sortie):
    lines = (
        "discard [push, push, rush] from red.hand to discards\n        discard probe from red.hand"
    )
    state = sortie(OPENING + lines, "sides: {red: {hand: [push, probe, probe]}}").start()
    assert piles(state)[1:] == [["probe"], ["push"]]


def test_the_odds_of_a_deal_are_exact(sortie):
    game = sortie("action take during command: deal 2 from deck to my side.hand")
    odds = game.start().odds("take")
    pairs = [o for o in odds.outcomes if o.changes["sides"]["red"]["hand"] == ["probe", "probe"]]
    assert odds.exact
    assert sum(outcome.probability for outcome in pairs) == Fraction(3, 6) * Fraction(2, 5)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("shuffle deck", "needs no shuffling"),
        ("deal 2 cards from deck to red.hand", 'like "deal 2 from deck'),
        ("draw 2 from deck", 'like "deal 2 from deck'),
        ("discard probe", 'like "discard card from'),
        ("deal 2 from deck to red", '"red.hand"'),
        ("deal 2 from deck to tally", "draw from deck"),
        ("deal 2 from deck to deck", "to itself"),
        ("deal 2 from deck to red.hand reshuffling red.hand", "same items again"),
        ("deal 2 from dek to red.hand", 'did you mean "deck"'),
        ("discard r1 from red.hand", "a card is needed"),
    ],
)
def test_a_slip_is_explained(error_in, line, words):
    found = error_in(OPENING + line)
    assert found.startswith(line)
    assert words in found


@pytest.mark.parametrize("count", ["-1", "two", "1.5", "5000"])
def test_a_count_must_be_a_whole_number(error_in, count):
    assert "a whole number from 0" in error_in(yaml=f"start: {{deck: {{probe: {count}}}}}")
