"""Taking off luck, and playing the last turns again: both narrow a figure, and neither moves it."""

from pathlib import Path
from statistics import fmean, variance

import pytest
from support import game_of, rules

from melthoen import bots
from melthoen.bots import play_out
from melthoen.lab.comparison import DRAWS, Pairs
from melthoen.lab.luck import Luck
from melthoen.lab.matchup import Matchup
from melthoen.lab.rows import is_row

GREEDY = ("greedy", "greedy")
WEAK = rules("rule weak:\n    subtract 1 from blow", "requires: [brawl]")
WAGER = """
scenario: wager
requires: []
turns: 4
variables:
  game: {pips: {type: number, default: 0}}
dice: {D4: {sides: 4}}
terrain: {floor: {symbol: "."}}
phases: {first: {player: 1}, second: {player: 2}}
units: {pawn: {}}
map: {rows: [". ."]}
sides:
  red: {units: [{id: r1, type: pawn, at: "0101"}]}
  blue: {units: [{id: b1, type: pawn, at: "0201"}]}
rules: |
  action wait during first, second:
      say "Nothing happens."
  rule throw:
      on end of phase when turn is last_turn and phase is first: pips += roll D4
      on end of game: pips -= 3
  rule pay:
      add pips to score when side is red and turn is last_turn and phase is not first
"""
"""Red wins a quarter of games, and a quarter are drawn. The bots think that it wins them all."""


def rows_of(*texts, games=20, names=GREEDY):
    return list(map(Matchup(game_of(*texts), names).play, range(games)))


def corrected(rows):
    luck, found = Luck(["red", "blue"]), []
    for row in rows:
        found.append(luck.wins(row)["red"])
        luck.learn(row)
    return found


@pytest.mark.slow
def test_luck_averages_nothing_and_explains_results():
    rows = rows_of(Path("brawl.yaml").read_text(), games=100)
    lucks = [row["luck"]["red"] for row in rows]
    assert abs(fmean(lucks)) < 3 * (variance(lucks) / 100) ** 0.5
    assert variance(corrected(rows)) < 0.8 * variance(row["winner"] == "red" for row in rows)


@pytest.mark.slow
def test_reruns_narrow_what_the_bots_misjudge_and_keep_its_mean():
    rows = rows_of(WAGER, games=400)
    assert all(len(row["reruns"]) == 3 for row in rows)
    results = corrected(rows)
    assert fmean(results) == pytest.approx(1 / 4, abs=0.03)
    assert variance(results) < 0.3 * (1 / 4 * 3 / 4)


@pytest.mark.slow
def test_a_comparison_finds_the_true_change_in_wins_and_draws():
    kinder = rules("rule r:\n    on end of game: pips += 2", "requires: [wager]")
    pairs = Pairs(["red", "blue"])
    for rows in zip(rows_of(WAGER, games=200), rows_of(WAGER, kinder, games=200), strict=True):
        pairs.add(*rows)
    changes = {name: change.mean for name, change in pairs.changes.items()}
    assert changes == pytest.approx({"red": 0.5, "blue": -0.5, DRAWS: 0}, abs=0.075)  # 3 sigma
    assert pairs.changes[DRAWS].squares / 200 < 0.2  # that of the plain difference is 0.5


def test_the_real_game_is_the_one_that_run_plays():
    game = game_of(Path("brawl.yaml").read_text().replace("turns: 3", "turns: 4"), WEAK)
    rows = list(map(Matchup(game, GREEDY).play, range(5)))
    assert any(row["reruns"] for row in rows)
    for row in rows:
        play_out(state := game.start(row["seed"]), GREEDY, row["seed"])
        assert (state.hash, state.decisions) == (row["hash"], row["decisions"])
        assert row["actions"]["strike"] == sum("strike" in order for order in state.orders)


def test_a_rerun_that_fails_is_left_out_as_a_game_is():
    faulty = rules("rule r:\n    on end of game: let x = 1 / (roll D4 - 1)", "requires: [wager]")
    finished = [row for row in rows_of(WAGER, faulty) if row["error"] is None]
    assert len(finished) == sum(
        row["error"] is None for row in rows_of(WAGER, faulty, names=("idle", "idle"))
    )
    assert {len(row["reruns"]) for row in finished} >= {2, 3}


@pytest.mark.parametrize(
    "change",
    ["turns: 3", rules("rule r:\n    add 1000 to score when side is red")],
    ids=["short", "decided"],
)
def test_no_turn_is_played_again_to_no_purpose(change):
    rows = rows_of(WAGER, f"requires: [wager]\n{change}", games=3)
    assert [row["reruns"] for row in rows] == [[]] * 3


def test_a_bot_that_may_remember_plays_only_the_real_game(monkeypatch):
    game = game_of(WAGER)
    monkeypatch.setattr(type(game.sources), "bots", lambda _: {"own": bots.IdleBot})
    row = Matchup(game, ("greedy", "own")).play(1)
    assert (row["reruns"], list(row["luck"])) == ([], ["red", "blue"])


def test_a_stored_row_with_faulty_reruns_is_no_row():
    (row,) = rows_of(WAGER, games=1)
    assert is_row(row)
    assert not is_row(row | {"reruns": ["red"]})
