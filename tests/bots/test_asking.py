"""`melthoen.bot`, a bot's reasons, and `show bots`."""

import json
import re

import pytest
import small_field
from support import DUEL, command, game_of

import melthoen
from melthoen.bots import decide, decide_and_explain, make_bot
from melthoen.bots.findings import findings, lines_of
from melthoen.bots.greedy import mind_of
from melthoen.bots.study import Study, notes
from melthoen.core.api import Watch
from melthoen.core.api.lookahead import Lookahead


@pytest.mark.parametrize("name", ["idle", "random", "greedy"])
def test_one_player_serves_every_side_and_plays_the_game_of_its_seed(name):
    game, player = game_of(DUEL), melthoen.bot(name, seed=7)
    by_hand, whole = game.start(7), game.start(7)
    while not by_hand.finished:
        by_hand.apply(player(by_hand))
    melthoen.play(whole, [name], 7)
    assert by_hand.orders == whole.orders
    with pytest.raises(melthoen.MelthoenError, match="the game is over"):
        player(by_hand)


def test_a_misspelt_bot_is_named():
    with pytest.raises(melthoen.MelthoenError, match='did you mean "greedy"'):
        melthoen.bot("gready")(game_of(DUEL).start())


@pytest.mark.slow
def test_explaining_changes_no_order_and_tells_gains_in_the_games_words():
    state, reasons = melthoen.load("tithe").start(2), []
    while state.turn < 4:
        bot = make_bot(state.game, "greedy", state.side, 2)
        order, reason = decide_and_explain(bot, state, 2)
        assert order == decide(bot, state, 2)
        reasons.append(f"{order.name} {reason}")
        state.apply(order)
    told = "\n".join(reasons)
    assert re.search(r"\nattack expects \+.*strength of \w+ \w+.* -\d.*; next best", told)
    assert re.search(r"\nmove expects \+.* for being nearer to A\d+-B\d+.*; next best: move", told)


@pytest.mark.parametrize("watch", [Watch.WORKINGS, Watch.RULES])
def test_a_bot_reads_the_orders_so_far_alike_however_the_game_is_watched(watch):
    game = small_field.game(small_field.HIT, small_field.NEAR)
    read = []
    for state in (game.start(1), game.start_watched(watch, 1)):
        state.apply("hit r b")
        state.apply(state.legal_actions()[0])
        read.append(list(Lookahead(state.view()).orders_this_phase()))
    assert len(read[0]) == 2
    assert read[0] == read[1]


@pytest.mark.slow
def test_the_findings_name_the_aims_the_exit_and_the_attacks():
    game = melthoen.load("fire_and_sword")
    found = json.loads(json.dumps(findings(game)))
    assert {attack["action"] for attack in found["attacks"]} == {"attack", "charge", "shoot"}
    assert sum(goal["gain"] > 0 for goal in found["sides"]["raiders"]["goals"]) == 14
    (exit,) = (goal for goal in found["sides"]["villagers"]["goals"] if goal["gain"])
    assert (exit["leaves"], exit["gain"], exit["pieces"]) == (True, 5, ["b11", "b12", "b13", "b14"])
    assert "  crossbowmen" in "\n".join(lines_of(game, found))


@pytest.mark.slow
def test_the_tables_are_the_same_in_whatever_order_they_are_filled(monkeypatch):
    monkeypatch.setattr(notes, "_file_for", lambda *_: None)
    eager, game = Study(melthoen.load("crossroads")), melthoen.load("crossroads")
    list(eager.fill_tables(thoroughly=True))
    melthoen.play(game.start(1), ["greedy"], 1)
    lazy = game.study(Study).notes.known
    shared = lazy.keys() & eager.notes.known.keys()
    assert len(shared) > 100
    assert all(lazy[key] == eager.notes.known[key] for key in shared)


@pytest.mark.parametrize("damage", [False, True])
def test_kept_notes_and_damaged_ones_give_the_same_game(monkeypatch, tmp_path, damage):
    file, games = tmp_path / "notes.json", []
    monkeypatch.setattr(notes, "_file_for", lambda *_: file)
    for _ in range(2):
        notes._kept.cache_clear()
        state = melthoen.Game(game_of(DUEL).sources).start(3)
        melthoen.play(state, ["greedy"], 3)
        state.game.study(Study).notes.save()
        games.append(state.orders)
        file.write_bytes(file.read_bytes()[: 99 if damage else None])
    assert games[0] == games[1]


def test_a_mod_may_still_use_the_name_of_a_retired_hint(tmp_path):
    (mod := tmp_path / "old.yaml").write_text(
        "rules: |\n  remove rule hexes_are_weighed\n"
        "  rule guarded:\n      add commander_worth to worth when unit is bot_leaving\n"
    )
    (plain := tmp_path / "plain.yaml").write_text(
        "rules: |\n  rule far:\n      on start of game:\n          let gap = 1\n"
    )
    assert mind_of(melthoen.load("stream", mods=[mod])).hints.given == {"prospects"}
    game = melthoen.load("stream", mods=[plain])
    assert "gap" not in game.rules["value"]
    assert not mind_of(game).hints.given


@pytest.mark.parametrize("example", ["flanks", "supply"])
def test_a_mod_may_still_remove_the_retired_hint_of_an_example(example, tmp_path):
    hint = f"bots_mind_their_{example}"
    (mod := tmp_path / "old.yaml").write_text(f"requires: [{example}]\nrules: remove rule {hint}\n")
    for mods in ([example], [mod]):
        assert not mind_of(melthoen.load("tithe", mods=mods)).hints.given


def test_showing_bots_needs_a_scenario():
    assert "melthoen show bots tithe" in command("show", "bots").err


def test_an_end_that_passes_up_a_good_order_says_so():
    state, missed = melthoen.load("tithe").start(1), 0
    while not state.finished:
        order, why = decide_and_explain(make_bot(state.game, "greedy", state.side, 1), state, 1)
        if str(order) == "end" and (gain := re.search(r"\(([+-][\d.]+)\)$", why)):
            missed += "a second look finds" in why
            assert float(gain[1]) >= 0 if "a second look finds" in why else float(gain[1]) <= 0
        state.apply(order)
    assert missed


def test_the_findings_say_what_a_place_pays_each_turn():
    game = melthoen.load("crossroads")
    assert "0707 (Toll House): gains 9 (3 a turn)" in "\n".join(lines_of(game, findings(game)))
