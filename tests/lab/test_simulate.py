import csv
import gc
import tracemalloc
from collections import Counter
from pathlib import Path

import pytest
from support import DUEL, command, game_of, rules, words_of

import melthoen
from melthoen.bots import play_out
from melthoen.lab.advice import advice
from melthoen.lab.batch import Lab
from melthoen.lab.matchup import Matchup
from melthoen.lab.plan import Plan, Setup
from melthoen.lab.pool import Pool
from melthoen.lab.progress import Progress

SOMETIMES_FAILS = rules("""
    rule unlucky:
        on end of turn when turn is 2:
            let share = 1 / (roll D3 - 1)
""")


def test_the_summary_adds_up_the_rows(lab, rows):
    result = lab("simulate", "--games", 60, "--seed", 11, "--out", "out", "--json")
    summary, games = result.json, rows("out")
    assert (result.status, result.err) == (0, "")
    assert [row["seed"] for row in games] == list(range(11, 71))
    winners = Counter(row["winner"] for row in games)
    assert summary["wins"] == {"red": winners["red"], "blue": winners["blue"]}
    assert (summary["games"], summary["draws"]) == (60, winners[None])
    assert min(winners.values()) > 0
    assert summary["win_rates"]["red"]["value"] == pytest.approx(winners["red"] / 60, abs=1e-6)
    assert summary["decisions"]["value"] == pytest.approx(sum(r["decisions"] for r in games) / 60)
    assert summary["actions"]["strike"]["times"] == sum(
        r["actions"].get("strike", 0) for r in games
    )
    with open("out/games.csv", newline="") as file:
        table = list(csv.DictReader(file))
    assert [(r["format"], r["hash"], r["winner"], r["score_red"]) for r in table] == [
        ("1", r["hash"], r["winner"] or "", str(r["scores"]["red"])) for r in games
    ]


@pytest.mark.slow
@pytest.mark.parametrize("bots", ["random", "greedy,random"])
def test_a_game_is_played_again_from_its_row(here, rows, bots):
    (here / "duel.yaml").write_text(DUEL)
    change = ["--set", "units.pikemen.strength=6"]
    batch = ["--games", 2, "--bots", bots, "--workers", 1, "--out", "out"]
    assert command("simulate", "duel.yaml", *change, *batch).status == 0
    for row in rows("out"):
        given = ["--seed", row["seed"], "--bots", ",".join(row["bots"])]
        again = command("run", "duel.yaml", *change, *given, "--json").json
        assert (again["hash"], again["decisions"]) == (row["hash"], row["decisions"])


def test_counting_changes_no_game_and_no_count_depends_on_earlier_games():
    game = melthoen.load("tithe", settings=["turns=3"])
    matchup = Matchup(game, ("random", "random"))
    first = matchup.play(1)
    for seed in (2, 3):
        state = game.start(seed)
        play_out(state, matchup.bots, seed)
        assert matchup.play(seed)["hash"] == state.hash
    assert matchup.play(1) == first


def test_what_never_fired(lab):
    summary = lab("simulate", "--games", 20, "--json").json
    assert summary["never_fired"] == {"actions": ["yield"], "rules": ["giants_hit_hard"]}
    assert summary["rules"]["once_a_turn"]["times"] > 0, "a rule that only forbids has fired"
    assert "bots_swagger" not in summary["rules"]
    text = lab("simulate", "--games", 20, "--rules").out
    assert "Never fired: giants_hit_hard" in text
    assert "once_a_turn" in text


def test_a_rule_counts_once_in_an_order(lab, mod):
    each = "on start of turn:\n        for unit in all units:\n            unit.side.hits += 1"
    drill = mod(rules(f"rule drill:\n    {each}\n    {each}"))
    summary = lab("simulate", "--mod", drill, "--games", 4, "--bots", "idle", "--json").json
    assert summary["rules"]["drill"] == {"times": 12, "games": 4}
    assert summary["rules"]["strength_scores"] == {"times": 4, "games": 4}
    assert summary["never_fired"]["actions"] == ["strike", "yield"]


def test_advice_is_what_only_bots_can_read(here):
    brawl = (here / "brawl.yaml").read_text()
    assert advice(game_of(brawl)) == {"bots_swagger", "bots_like_to_hit"}
    in_play = rules("rule swagger_hurts:\n    add swagger(unit.side) to blow")
    assert advice(game_of(brawl, in_play)) == {"bots_like_to_hit"}


def test_the_base_games_advice_is_its_judgement():
    game = game_of(DUEL)
    judging = {
        name
        for name, rule in game.rules["rule"].items()
        if rule.span.source.name.endswith("judgement.rules")
    }
    assert judging
    assert advice(game) == judging


def test_doing_nothing_loses(lab):
    summary = lab("simulate", "--games", 10, "--bots", "idle,greedy", "--json").json
    assert summary["wins"] == {"red": 0, "blue": 10}
    assert "The game favours" in lab("simulate", "--games", 10, "--bots", "idle,greedy").out


def test_a_failing_game_is_reported_and_the_batch_goes_on(lab, mod, rows):
    result = lab("simulate", "--mod", mod(SOMETIMES_FAILS), "--games", 30, "--out", "o", "--json")
    summary, failed = result.json, [row["seed"] for row in rows("o") if row["error"]]
    assert result.status == 1
    assert 0 < summary["failed"] == len(failed) < 30
    assert sum(summary["wins"].values()) + summary["draws"] + summary["failed"] == 30
    assert [failure["seed"] for failure in summary["failures"]] == failed
    assert f"seeds {failed[0]}, {failed[1]}" in result.err
    assert result.err.count("mod.yaml:7:") == 1
    again = command(*words_of(summary["failures"][0]["command"])[1:])
    assert again.status == 1
    assert "mod.yaml:7:" in again.err


def test_every_game_may_fail(lab, mod):
    broken = mod(rules("rule broken:\n    on start of game:\n        let x = 1 / (turn - turn)"))
    for more in ([], ["--html", "page.html"], ["--json"]):
        result = lab("simulate", "--mod", broken, "--games", 3, *more)
        assert result.status == 1
        assert "3 of 3 games failed" in result.err
    assert result.json["never_fired"] == {"actions": [], "rules": []}


def test_one_game_is_a_batch(lab):
    assert "1 game, seed 1, random against random" in lab("simulate", "--games", 1).out


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--games", 0], 2, "--games"),
        (["--games", "1,5"], 2, "not a whole number"),
        (["--workers", 0], 2, "--workers"),
        (["--workers", 2, "--scheduler", "tcp://127.0.0.1:1"], 2, "for this machine"),
        (["--bots", "gredy"], 1, 'did you mean "greedy"?'),
        (["--bots", "random,random,random"], 1, "the sides are red, blue"),
        (["--out", "brawl.yaml"], 1, "is a file"),
        (["--out", "brawl.yaml/below"], 1, "brawl.yaml is a file"),
        (["--html", "."], 1, "it is a folder"),
    ],
)
def test_bad_options(lab, arguments, status, message):
    result = lab("simulate", *arguments)
    assert (result.status, result.out) == (status, "")
    assert message in result.err


def test_a_pack_is_no_scenario():
    assert "no scenario" in command("simulate", "melthoen").err


def test_a_name_cannot_steer_the_terminal(lab):
    result = lab("simulate", "--games", 2, "--set", r'sides.red.name="\e[2J[bold]x"')
    assert r"\x1b[2J[bold]x" in result.out
    assert "\x1b" not in result.out


@pytest.mark.slow
def test_no_row_is_kept_in_memory(here):
    held, rows = [], []

    class Gauge(Progress):
        def show(self):
            if self.new in (50, 250):
                gc.collect()
                held.append(tracemalloc.get_traced_memory()[0])
                rows.append(sum(type(one) is dict and "winners" in one for one in gc.get_objects()))

    setup = Setup("brawl.yaml")
    plan = Plan(setup, Matchup(setup.load(), ("random", "random")), range(250))
    for seed in plan.seeds:  # fills the caches, and compiles again the rules that are much used
        plan.matchup.play(seed)
    tracemalloc.start()
    try:
        Lab(Pool(1), Gauge()).play([plan], [here / "out"])
    finally:
        tracemalloc.stop()
    assert rows[1] <= rows[0]
    # A row takes some 2,000 bytes. Python's own tables grow by up to 100 a game, as they please.
    assert held[1] - held[0] < 200 * 400


def test_a_mod_in_the_wrong_form_gets_a_hint(lab, mod):
    mod("turns: 2", "mud.yaml")
    assert 'did you mean "mud.yaml"?' in lab("simulate", "--mod", "mud").err
    Path("pikes.yaml").write_text("units: {pikemen: {strength: 10}}")
    assert "give a mod with --mod" in command("simulate", "pikes.yaml").err


def test_endings_and_a_typical_game(lab, mod, rows):
    rout = (
        'rule rout:\n    set has_won to yes when side.hits > 3 because "it hit {side.hits} times"'
    )
    summary = lab("simulate", "--mod", mod(rules(rout)), "--games", 40, "--out", "o", "--json").json
    kinds = Counter()
    for ending in summary["endings"]:
        kinds[ending["kind"]] += ending["games"]
    assert kinds == Counter(row["ending"]["kind"] for row in rows("o"))
    assert "Victory for red at once: it hit 4 times." in [e["text"] for e in summary["endings"]]
    again = command(*words_of(summary["typical"]["command"])[1:], "--json").json
    assert again["winner"] == max(summary["wins"], key=summary["wins"].get)


@pytest.mark.parametrize("text", ["1,000", "1 000", "1_000", "1000"])
def test_thousands_may_be_set_apart(lab, monkeypatch, text):
    monkeypatch.setattr(Matchup, "play", lambda self, seed: self.failed(seed, "not played"))
    assert lab("simulate", "--games", text, "--json").json["games"] == 1000


def test_what_one_side_never_does_is_not_hidden_by_the_other(lab, here):
    arguments = ("simulate", "--bots", "idle,random", "--games", 4)
    summary = lab(*arguments, "--json", "--html", "page.html").json
    assert summary["left_to_others"] == {"red": ["strike"], "blue": []}
    line = "Legal for red (idle), but taken only by others: strike"
    assert line in lab(*arguments).out
    assert line in (here / "page.html").read_text(encoding="utf-8")
