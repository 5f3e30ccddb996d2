"""What it takes for a rule to be counted."""

import pytest
from support import DUEL, game_of, rules

from melthoen.core.api import Game
from melthoen.core.packs.pack_reader import add_text, read_packs
from melthoen.core.runtime.step_costs import CostRuleCounter
from melthoen.lab.matchup import Matchup

LINES = {
    "add 1 to blow": True,
    "add 0 to blow": False,
    "subtract 0 from blow": False,
    "multiply blow by 2": True,
    "multiply blow by 1": False,
    "divide blow by 1": False,
    "keep blow at least 1": True,
    "keep blow at least 0": False,
    "keep blow at most -1": True,
    "keep blow at most 9": False,
    "set blow to 0": True,
    "after strike:\n        unit.side.hits += 1": True,
    "after strike:\n        unit.side.hits += 0": False,
    'after strike:\n        say "ouch"': True,
    "after strike:\n        let x = roll D3": True,
    "after strike:\n        if unit.strength > 100:\n            hurt(unit, 1)": False,
    "before hurt:\n        cancel": True,
    "before hurt:\n        points = points + 1": True,
    "before hurt:\n        points = min(points, 100)": False,
}


@pytest.mark.parametrize("line", LINES)
def test_a_line_that_could_change_nothing_is_not_counted(here, line):
    game = game_of((here / "brawl.yaml").read_text(), rules(f"rule r:\n    {line}"))
    row = Matchup(game, ("random", "random")).play(1)
    assert row["actions"]["strike"]
    assert ("r" in row["rules"]) == LINES[line]


@pytest.mark.slow
def test_rules_about_what_a_scenario_lacks_never_fire():
    row = Matchup(game_of(DUEL), ("greedy", "greedy")).play(1)
    assert {"steps_are_paid_for", "zones_halt", "terrain_costs"} <= row["rules"].keys()
    assert not {"barricades_halt", "lone_commanders_are_overrun"} & row["rules"].keys()


def test_a_rule_that_prices_steps_is_seen_wherever_a_piece_could_go():
    lane = """
        scenario: lane
        turns: 1
        map: {rows: [". . . w . . . . . . . . . . . . . . . h . . . . . . . . . . . . . . . . ."]}
        sides:
          red: {units: [{type: pikemen, at: A1-B1}]}
          blue: {units: [{type: rabble, at: A1-B37}]}
    """
    ground = rules("""
        rule thickets:
            set step_cost to never when hex is wood
        rule far_cliffs:
            set step_cost to never when hex is hill
        rule late_mud:
            add 1 to step_cost when turn > 9
    """)
    fired = Matchup(game_of(lane, ground), ("idle", "idle")).play(1)["rules"]
    assert fired.keys() & {"thickets", "far_cliffs", "late_mud"} == {"thickets"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "condition", ["hex.fire or origin.fire", "any(near.fire for near in neighbours(hex))"]
)
def test_kept_surveys_count_as_asking_afresh_does(monkeypatch, condition):
    def afresh(self, world, unit, origins):
        self._surveys.clear()
        count(self, world, unit, origins)

    def play():
        matchup = Matchup(Game(sources), ("random", "random"))
        return [matchup.play(seed) for seed in (1, 2)]

    smoke = rules(f"rule smoke:\n    add 1 to step_cost when {condition}")
    sources = add_text(read_packs("tithe", settings=["turns=3"]), smoke)
    kept, count = play(), CostRuleCounter.count
    assert any(0 < row["rules"].get("smoke", 0) < row["decisions"] for row in kept)
    monkeypatch.setattr(CostRuleCounter, "count", afresh)
    assert play() == kept
