"""The table of a site, run here as the worker runs it."""

import json
from pathlib import Path

import pytest
from serving import FIELD
from support import DUEL, game_of, rules

from melthoen.bots.study import notes
from melthoen.publishing.in_worker import open_table
from melthoen.publishing.studies import study_of
from melthoen.saves import Match


def published(*texts, players=("human",), study=None):
    sources = game_of(*texts).sources.to_json()
    return json.dumps(
        {
            "sources": sources,
            "players": players,
            "studies": [study or {}],
            "rulebooks": ["rulebook.html"],
            "translations": {},
            "language": "en",
            "seed": 1,
        }
    )


class Visit:
    def __init__(self, site, kept=""):
        self.stages, self.view, self.kept = [], {}, kept
        self.worker = open_table(site, kept, lambda stage, share: self.stages.append(stage))
        self.ask("look")

    def ask(self, command, **details):
        request = json.dumps(details | {"version": self.view.get("version")})
        answer = json.loads(self.worker.answer(command, request))
        assert "error" not in answer
        self.view, self.kept = answer.get("view", self.view), self.worker.to_keep() or self.kept
        return answer


def test_a_second_visit_goes_on_with_the_same_game_and_players():
    site = published(FIELD)
    first = Visit(site)
    assert not first.kept
    first.ask("order", order="cast rm stone_skin r1")
    first.ask("seat", players=["random", "idle"])
    second = Visit(site, first.kept)
    assert first.ask("unsaved") == second.ask("unsaved") == {"unsaved": ["game"]}
    assert second.ask("save")["text"] == first.ask("save")["text"]
    assert (second.view["players"], second.view["news"]) == (["random", "idle"], "")


def test_a_reload_does_not_pass_the_screen_to_the_next_player():
    site = published(FIELD, rules("rule blind:\n    set spots to no"))
    first = Visit(site)
    while first.view["pass_to"] is None:
        first.ask("order", order="end")
    second = Visit(site, first.kept)
    assert (second.view["pass_to"], second.view["scene"]) == (1, first.view["scene"])
    second.ask("pass_screen")
    assert Visit(site, second.kept).view["scene"] == second.view["scene"] != first.view["scene"]


def test_a_game_outlives_a_new_edition_whose_rules_a_new_game_takes_up():
    first = Visit(published(FIELD))
    first.ask("order", order="end")
    second = Visit(published(FIELD.replace("turns: 3", "turns: 4")), first.kept)
    assert second.view["orders"] == 1
    assert "other rules" in second.view["news"]
    second.ask("restart")
    assert Match.loads(second.ask("save")["text"]).game.content.turns == 4


def test_a_new_game_leads_back_from_a_save_of_another_scenario():
    visit = Visit(published(FIELD))
    visit.ask("load", name="duel.json", text=Match(game_of(DUEL)).dumps())
    assert visit.ask("save")["name"].startswith("duel")
    visit.ask("restart")
    assert Visit(published(FIELD), visit.kept).ask("save")["name"].startswith("field")


def test_a_campaign_is_kept_between_battles_and_each_has_its_rulebook(publish, no_study):
    onwards = ("--seed", 1, "--set", "campaigns.coast.battles.landing.next.again.to=inland")
    folder = publish(Path(__file__).parents[1] / "campaigns/raids", "--bots", "idle", *onwards)
    site = next(folder.glob("parts/game-*")).read_text("utf-8")
    first = Visit(site)
    while first.view["bot_to_move"]:
        assert first.ask("bot")["rulebook"] == "rulebook.html"
    second = Visit(site, first.kept)
    assert second.view["campaign"] == first.view["campaign"]
    rulebook = folder / second.ask("next_battle")["rulebook"]
    assert f"<title>{second.view['setting']['title']}" in rulebook.read_text("utf-8")
    assert rulebook.name != "rulebook.html"
    first.ask("next_battle")
    assert Visit(site, second.kept).ask("save")["text"] == first.ask("save")["text"]


def test_a_kept_game_that_is_damaged_is_explained():
    kept = json.dumps({"save": Match(game_of(DUEL)).dumps()[:500]})
    assert "the kept game" in open_table(published(FIELD), kept, lambda *_: None)


@pytest.mark.slow
def test_the_bots_need_not_measure_again_what_was_published(tmp_path, monkeypatch):
    site = published(DUEL, players=["greedy"], study=study_of(game_of(DUEL)))
    monkeypatch.setattr(notes, "_file_for", lambda game, variant: tmp_path / f"{variant}.json")
    monkeypatch.setattr("melthoen.core.api.Game.study", lambda game, make: make(game))
    measured, get = [], notes.Notes.get

    def watched(self, key, measure):
        measured.append(key not in self.known)
        return get(self, key, measure)

    monkeypatch.setattr(notes.Notes, "get", watched)
    Visit(site).worker._study()
    assert measured
    assert not any(measured)
