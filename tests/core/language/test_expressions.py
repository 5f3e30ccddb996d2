import pytest
from support import DUEL, game_of

from melthoen import PackError, RuleError


@pytest.fixture(scope="module")
def state():
    return game_of(DUEL, "units: {halberdiers: {extends: pikemen}}").start()


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("1/3 + 1/3 + 1/3", 1),
        ("7 / 2", 3.5),
        ("round_down(-7 / 2) + round_up(7 / 2) + abs(-2) + remainder(7, 4)", 5),
        ("never - 5 > 1000000", True),
        ("never * 0", "never"),
        ("if turn is 1 then 2 else 3", 2),
        ("r2.strength + r2.endurance", 63),
        ("r1 is heavy_infantry and r1 is ordered and r1 is foot and r1 is red", True),
        ("r1 is engaged and r2 is not engaged", True),
        ("units.halberdiers is pikemen and units.pikemen is not halberdiers", True),
        ("r2.type is archers and r2.type in [units.archers]", True),
        ("r1.hex is road and r1.hex.terrain is open", True),
        ('r1.hex is "a2 - b2"', True),
        ("r1.hex.row * 10 + b1.hex.column", 23),
        ("terrain.wood.cost[mounted] + terrain.wood.cost.foot", 5),
        ("materials.wood.cover", 2),
        ("weather.next[9]", "windy"),
        ("melee_table[9, 3/2].defender", 3),
        ("column(melee_table, 1.49)", "1:1"),
        ("shooting_table[-4] + shooting_table[40]", 3),
        ("my units", ["r1", "r2"]),
        ("enemy units", ["b1"]),
        ("enemy sides", ["blue"]),
        ("units with weapon", ["r2"]),
        ("units.strength", [12, 3, 9]),
        ("units.weapon.range", [5]),
        ("sides.units", ["r1", "r2", "b1"]),
        ("units sorted by it.movement then highest it.strength", ["r1", "b1", "r2"]),
        ("sum(unit.strength for unit in units where unit.side is red)", 15),
        ("max(units.strength) otherwise 0", 12),
        ("first(units where it is mounted)", None),
        ("first(units, 2) + b1 - r1", ["r2", "b1"]),
        ("last(numbers(2, 4))", 4),
        ("[5, 6][3] otherwise [5, 6][2]", 6),
        ("occurrences([1, 2, 1], 1) + count(distinct([1, 2, 1]))", 4),
        ("any(units where it has weapon and it.weapon.range > 4)", True),
        ("all(unit.strength > 3 for unit in units)", False),
        ("hexes with building", ["A3-B5"]),
        ("hexes where it is wood or it is hill", ["A1-B3", "A3-B4"]),
        ("area(units) - r1", ["A1-B1", "A2-B3"]),
        ("overlap(ring(r1, 1), border_hexes(west))", ["A2-B1", "A3-B1"]),
        ("around(r2, 1) is within(r2, 1)", True),
        ("neighbours(r2)", ["A1-B2", "A2-B1"]),
        ("neighbour(r2, N)", None),
        ("distance(r2, b1) + distance(r2, hexes with building)", 6),
        ("distance(r2, [])", "never"),
        ("turned(direction(r1, b1), -2)", "NW"),
        ("angle(N, SW)", 2),
        ('hexside(b1, "A2-B4")', "bridge"),
        ('path_length(r2, "A1-B5", hexes where it is not wood)', 4),
        ('path_exists(r2, "A1-B5", hexes where it.column is not 3)', False),
        ("count(reachable(r2, hexes where it.column is not 3))", 6),
        ("player(2)", "blue"),
        ("defence(b1, Fight([r1], [b1], b1, charge: yes))", 28),
        ("count(all weather)", 5),
    ],
)
def test_a_formula_comes_to(state, formula, value):
    assert state.evaluate(formula) == value


def test_a_faulty_formula_is_located_and_spoils_no_later_one(state):
    with pytest.raises(PackError, match=r'(?s)formula:1:4: .*did you mean "strength"'):
        state.evaluate("r1.strenght")
    with pytest.raises(RuleError, match="divides by zero"):
        state.evaluate("1 / (turn - 1)")
    assert state.evaluate("turn") == 1


def test_a_side_is_itself_and_not_the_side_that_its_variable_holds():
    state = game_of(DUEL, "variables: {side: {rival: {type: side, default: blue}}}").start()
    asked = "[r1.side is red, r1.side is blue, r1.side.rival is blue]"
    assert state.evaluate(asked) == [True, False, True]
