import pytest
from serving import FIELD
from support import game_of, rules

from melthoen.pages.steps import step_of
from melthoen.saves import Match

TRICKS = rules("""
    action wander during movement:
        choose unit from my units
        place(unit, "A2-B2")
        place(unit, "A3-B2")
        place(unit, "A2-B1")
        unit.strength -= 3
        unit.strength += 1
    action pace during movement:
        choose unit from my units
        place(unit, "A2-B2")
        place(unit, "A3-B2")
    action perish during movement:
        choose unit from my units
        place(unit, "A2-B2")
        eliminate(unit)
    action muster during movement:
        choose unit from my units
        create(rabble, my side, "A5-B1")
        unit.hex.terrain = wood
""")
NO_MARKS = {"trails": [], "strikes": [], "losses": [], "changed": []}


@pytest.fixture(scope="module")
def game():
    return game_of(FIELD, TRICKS)


def marks(game, order):
    match = Match(game, 1)
    match.apply("end")
    match.apply(order)
    step = step_of(match.state)
    return {key: step[key] for key in NO_MARKS}


def hexes(game, labels):
    return [game.content.map.grid.find(label) for label in labels.split()]


def test_a_trail_starts_when_the_piece_last_left_its_hex_and_a_loss_is_net(game):
    start, end = hexes(game, "A3-B2 A2-B1")
    trail = {"piece": "r1", "side": 0, "way": [start, end]}
    assert marks(game, "wander r1") == NO_MARKS | {"trails": [trail], "losses": [[end, 2]]}


def test_a_piece_that_comes_back_leaves_no_mark(game):
    assert marks(game, "pace r1") == NO_MARKS


def test_the_loss_of_a_piece_that_is_gone_shows_where_it_started(game):
    start, end = hexes(game, "A3-B2 A2-B2")
    trail = {"piece": "r1", "side": 0, "way": [start, end]}
    assert marks(game, "perish r1") == NO_MARKS | {"trails": [trail], "losses": [[start, 12]]}


def test_new_pieces_and_new_terrain_mark_their_hexes(game):
    assert marks(game, "muster r1") == NO_MARKS | {"changed": sorted(hexes(game, "A5-B1 A3-B2"))}
