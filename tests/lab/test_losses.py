import pytest
from support import DUEL, game_of, rules

from melthoen.core.api import Watch
from melthoen.lab.losses import Losses


def follow(game, *orders, dice=()):
    state = game.start_watched(Watch.CHANGES, dice=dice)
    losses = Losses(state)
    for order in orders:
        state.apply(order)
        losses.after(state.last_action)
    figures = {type: own for types in losses.by_type.values() for type, own in types.items()}
    return figures, losses.fallen, state


@pytest.fixture
def brawl(here):
    return lambda *mods: game_of((here / "brawl.yaml").read_text(), *mods)


def test_a_blow_is_credited_to_the_piece_that_the_order_names(brawl):
    units, fallen, _ = follow(brawl(), "strike r1 b2", "strike r2 b2", dice=[3, 3])
    assert units["reds"] == {"pieces": 2, "dealt": 4, "taken": 0, "eliminated": 0}
    assert units["blues"] == {"pieces": 2, "dealt": 0, "taken": 4, "eliminated": 1}
    assert fallen == {"0202": 1}


def test_the_strikers_own_loss_is_credited_to_its_target(brawl):
    units, _, _ = follow(brawl("constants: {recoil: 1}"), "strike r1 b2", dice=[2])
    assert (units["reds"]["dealt"], units["reds"]["taken"]) == (2, 1)
    assert (units["blues"]["dealt"], units["blues"]["taken"]) == (1, 2)


def test_a_loss_that_no_piece_brings_about_is_dealt_by_nobody(brawl):
    plague = rules("""
        rule plague:
            on end of turn:
                for unit in all units:
                    hurt(unit, 1)
    """)
    units, _, _ = follow(brawl(plague), "end", "end")
    assert [(own["dealt"], own["taken"]) for own in units.values()] == [(0, 2), (0, 2)]


def test_healing_hides_no_loss_and_new_pieces_count(brawl):
    more = rules("""
        action heal during fight:
            choose unit from my units
            unit.strength = 4
        action call during fight:
            choose unit from my units
            create(reds, my side, unit.hex)
    """)
    orders = ("strike r1 b1", "end", "heal b1", "end", "call r1", "strike reds_3 b1")
    units, _, _ = follow(brawl(more), *orders, dice=[3, 2])
    assert units["blues"]["taken"] == 5
    assert (units["reds"]["pieces"], units["reds"]["dealt"]) == (3, 5)


def test_without_a_reported_strength_a_piece_is_one_point(here):
    text = (here / "brawl.yaml").read_text().replace("report: {strength: strength}", "")
    units, _, _ = follow(game_of(text), "strike r1 b2", "strike r2 b2", dice=[3, 3])
    assert (units["blues"]["taken"], units["reds"]["dealt"]) == (1, 1)


def test_a_group_shares_the_credit_and_the_hex_names_the_defender():
    game = game_of(DUEL.replace("at: A1-B1", "at: A1-B3"))
    for face in range(1, 11):
        units, _, state = follow(game, "attack A2-B3 with r1 r2", dice=[face])
        before, after = game.start().position()["units"], state.position()["units"]
        lost = {id: before[id]["strength"] - after[id]["strength"] for id in before}
        assert units["archers"]["dealt"] == units["heavy_infantry"]["dealt"] == lost["b1"] / 2
        assert units["pikemen"]["dealt"] == lost["r1"] + lost["r2"]
        assert sum(lost.values()) > 0
