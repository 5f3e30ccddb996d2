"""Games in which only some pieces get an order, and places and kills count towards one win."""

import pytest
from small_field import armies, flag, game

from melthoen.bots import decide, make_bot
from melthoen.bots.findings import findings
from melthoen.bots.greedy import GreedyBot

RULES = """
action order during command:
    require count(my units where it.ordered) < %d else "no order is left"
    choose unit from my units where not unit.ordered
    unit.ordered = yes
action hit during fight:
    choose unit from my units where unit.ordered and not unit.acted
    choose target from enemy units where distance(unit, target) is 1
    unit.acted = yes
    if roll D6 >= 2:
        target.life -= 3
value medals(side):
    let kills = %s
    return kills + count(side.units where it.hex in fords)
rule race:
    forbid go when not unit.ordered
    on end of fight:
        for unit in my units:
            unit.ordered = no
    set has_won to yes when medals(side) >= %d
    add medals(side) to score
"""
PHASES = """regions: {fords: ["0305"]}
phases:
  command_1: {tags: [command], player: 1, before: first}
  fight_1: {tags: [fight], player: 1, after: first}
  command_2: {tags: [command], player: 2, before: second}
  fight_2: {tags: [fight], player: 2, after: second}
"""


DEAD = "sum(count(other.eliminated) for other in enemy_sides(side))"


def race(red, blue, *, orders=2, medals=2, tallied=False):
    text = RULES % (orders, "side.coins" if tallied else DEAD, medals)
    if tallied:
        text = text.replace("target.life -= 3", "my side.coins += 1\n        eliminate(target)")
    return game(text, PHASES + flag("ordered") + armies(red, blue)).start(1)


def orders_until(phase, state, name):
    bot = make_bot(state.game, name, "red", 1)
    while state.phase != phase:
        state.apply(decide(bot, state, 1))
    return [order for order in state.orders if order != "end"]


@pytest.mark.parametrize("hasty", [False, True])
def test_any_piece_may_get_the_next_order_whoever_got_the_last(hasty):
    red = {"r": ("0101", 6), "s": ("0501", 6), "t": ("0901", 6)}
    blue = {"b": ("0102", 6), "c": ("0502", 6), "d": ("0902", 6)}
    state = race(red, blue, orders=3, medals=9)
    state.apply("order t")
    state.apply("order s")

    class Bot(GreedyBot):
        def mind(self, game):
            return super().mind(game)._replace(is_hasty=hasty)

    assert str(decide(Bot(1), state, 1)) == "order r"


def test_search_sees_that_a_place_and_a_kill_win_together_where_greedy_does_not():
    red = {"r": ("0303", 6), "s": ("0901", 6), "t": ("1101", 6)}
    blue = {"b": ("1001", 3), "c": ("0705", 6)}
    assert orders_until("fight_1", race(red, blue), "greedy") == ["order s", "order t"]
    assert {"go r 0305", "order s"} < {*orders_until("fight_1", race(red, blue), "search")}


@pytest.mark.parametrize("tallied", [False, True])
def test_a_race_is_known_whether_the_dead_are_counted_or_a_tally_is_kept(tallied):
    red = {"r": ("0303", 6), "s": ("0901", 6), "t": ("1101", 6)}
    state = race(red, {"b": ("1001", 3), "c": ("0705", 6)}, tallied=tallied)
    assert findings(state.game)["race"]
    assert {"go r 0305", "order s"} < {*orders_until("fight_1", state, "search")}
