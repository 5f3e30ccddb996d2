"""What the table tells of an order before and after, in a game that has no looks."""

import pytest
from serving import table_of, write

from melthoen.table.drafts import Draft
from melthoen.table.odds import odds_summary

SKIRMISH = """
scenario: skirmish
requires: []
turns: 2
report: {strength: strength}
dice: {D6: {sides: 6}, D100: {sides: 100}}
phases: {fight_1: {tags: [fight], player: 1}, fight_2: {tags: [fight], player: 2}}
terrain: {plain: {symbol: "."}}
kinds: {units: {fields: {strength: {type: whole number}}}}
units: {foot: {strength: 4}}
variables:
  unit:
    strength: {type: whole number}
    spent: {type: flag, default: no}
    mark: {type: unit, optional: yes}
  game:
    tide: {type: whole number, default: 3}
    ledger: {type: whole number, default: 0, look: {show: nowhere}}
  side: {supply: {type: whole number, default: 2}}
tables:
  push: {columns: [1, 2], rows: {1-4: [0, 1], 5-6: [1, 1]}}
map:
  rows: [". . . . . .", ". . . . . .", ". . . . . .", ". . . . . ."]
sides:
  red:
    units:
      - {id: r1, type: foot, at: 0202}
      - {id: r2, type: foot, at: 0104}
      - {id: r3, type: foot, at: 0303, spent: yes}
  blue: {units: [{id: b1, type: foot, at: 0302}, {id: b2, type: foot, at: 0604}]}
rules: |
  value dusk:
      "The last turn is dark."
      return turn is 2
  action shove during fight:
      require not dusk else "it is too dark"
      choose target from enemy units
      choose unit from my units
      require distance(unit, target) is 1 else "{target} is too far from {unit}"
      require not unit.spent else "{unit} is spent"
      if push[roll D6, 1] > 0:
          offer giving_way(target) to target.side
  window giving_way(unit):
      "It is pushed."
  action retreat during giving_way:
      choose hex from neighbours(unit) where hex.units is empty
      place(unit, hex)
  action shell during fight:
      choose unit from my units where not unit.spent
      choose hex from within(unit, 3) else "{hex} is out of range"
      let die = roll D100
      if die <= 60:
          for victim in enemy units where victim.hex in within(hex, 1):
              victim.strength -= 1
      else if die is 100:
          unit.strength -= 3
  action watch during fight:
      choose unit from my units where not unit.spent
      choose target from enemy units where distance(unit, target) is 1
      unit.mark = target
  rule the_living_count:
      "Each unit is a point."
      add count(side.units) to score
  rule the_tide_helps_red:
      add tide to score when side is red
"""


@pytest.fixture
def table(tmp_path):
    return table_of(write(tmp_path, "skirmish.yaml", SKIRMISH))


def odds(table, order):
    return odds_summary(table.now.state, table.now.scenes.looks, order)


def test_odds_tell_the_windows_that_open(table):
    assert odds(table, "shove b1 r1")["main"]["effects"] == [("Blue must retreat: b1", 1 / 3)]
    pushed = table.now.state.odds("shove b1 r1").outcomes[1]
    window = {"window": "giving_way", "side": "blue", "pieces": ["b1"], "optional": False}
    assert (pushed.windows, pushed.waits_for) == ([window], "blue")


def test_rare_outcomes_are_apart_from_the_main_ones(table):
    found = odds(table, "shell r1 0402")
    assert found["main"]["losses"] == {"sides": [1], "rows": [([1], 0.6), ([0], 0.39)], "rest": 0}
    assert found["rare"]["losses"] == {"sides": [0], "rows": [([3], 0.01)], "rest": 0}


def test_the_area_is_the_shape_round_the_aim_and_not_the_range(table):
    grid = table.now.state.game.content.map.grid
    aim = grid.find("0402")
    assert set(odds(table, "shell r1 0402")["area"]) == {aim, *grid.neighbours[aim]}
    assert odds(table, "shove b1 r1")["area"] == []


def test_a_plugins_shape_is_an_area_too(tmp_path, field):
    beam = """
    rules: |
      action pierce during magic:
          choose unit from my units
          choose target from enemy units
          for victim in units where victim.hex in beam(unit, target):
              wound(victim, 1)
    requires: [magic]
    """
    table = table_of(field, write(tmp_path, "beam.yaml", beam))
    label = table.now.state.game.content.map.grid.label
    assert {"A3-B3", "A3-B4"} <= set(map(label, odds(table, "pierce r1 b1")["area"]))


@pytest.mark.parametrize(
    ("piece", "reason"), [("r2", "b1 foot is too far from r2 foot"), ("r3", "r3 foot is spent")]
)
def test_a_refused_action_gives_the_requirement_that_the_piece_fails(table, piece, reason):
    actions = table.now.drafter.answer(Draft(piece))["actions"]
    assert next(a["refusal"] for a in actions if a["name"] == "shove").startswith(reason)


@pytest.mark.parametrize(
    ("action", "label", "target", "reasons"),
    [
        ("shove", "0604", "b2", ["b2 foot is too far from r1 foot"]),
        ("shell", "0604", "b2", ["0604 is out of range"]),
        ("shell", "0601", None, ["0601 is out of range"]),
        ("shove", "0601", None, []),
    ],
)
def test_a_refused_click_gives_the_requirement_that_it_fails(table, action, label, target, reasons):
    hex = table.now.state.game.content.map.grid.find(label)
    found = table.now.drafter.refusals_at(Draft("r1", action), hex, target)
    assert [reason.partition(" (")[0] for _, reason in found] == reasons


def test_a_roll_comes_with_its_cell_and_an_order_with_its_names(table):
    table.order("shove b1 r1")
    step = table.now.steps[-1]
    roll, cell = step["lines"][:2]
    assert cell["rows"] == [["1-4", "0", "1"], ["5-6", "1", "1"]]
    assert cell["at"] == [int(roll["result"] > 4), 0]
    assert step["caption"] == "Shove b1 foot · r1 foot"


def test_variables_and_conditions_show_with_no_look(table):
    def shown(gauges):
        return [(gauge["label"], gauge["words"]) for gauge in gauges]

    assert shown(table.now.scene["game"]["gauges"]) == [("Tide", "3")]
    assert shown(table.now.scene["sides"][0]["gauges"]) == [("Supply", "2")]
    for order in ("watch r1 b1", "end", "end"):
        table.order(order)
    assert shown(table.now.scene["game"]["gauges"]) == [("", "Dusk"), ("Tide", "3")]
    assert list(table.now.scene["ties"].values()) == [
        [table.now.state.piece(id).hex for id in ("r1", "b1")]
    ]


def test_the_end_gives_each_part_of_the_score(table):
    while not table.now.state.finished:
        table.order("end")
    lines = [[(a["name"], a["points"]) for a in side] for side in table.now.scene["game"]["result"]]
    assert lines == [
        [("The living count", "3"), ("The tide helps red", "3")],
        [("The living count", "2")],
    ]


def test_a_viewer_is_shown_no_cell_and_no_working_of_the_score(tmp_path):
    secret = SKIRMISH.replace("default: 2}}", "default: 2, secret: yes}}")
    table = table_of(write(tmp_path, "s.yaml", secret), players=["human", "idle"])
    table.order("shove b1 r1")
    assert [line["kind"] for line in table.view()["steps"][-1]["lines"]] == ["roll"]
    while not table.now.state.finished:
        table.let_bot_move() if table.now.bot_to_move else table.order("end")
    assert table.now.scene["game"]["result"] == [[], []]


def test_a_terrain_with_a_familiar_name_is_drawn_so_but_no_two_alike(tmp_path):
    more = '"."}, dark_woods: {symbol: w}, forest: {symbol: f}, lava: {symbol: l}}'
    table = table_of(write(tmp_path, "s.yaml", SKIRMISH.replace('"."}}', more)))
    terrain = table.now.state.game.content.records["terrain"].values()
    assert [table.now.scenes.looks.land(one).pattern for one in terrain] == [
        *("grass", "trees", "", "")
    ]
