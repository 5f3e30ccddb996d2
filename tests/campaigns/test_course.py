"""Which battle follows which, and what is carried into it."""

from pathlib import Path

import pytest
from support import DUEL, command

from melthoen.core.api.campaigns import Campaign, campaign_texts, read_campaign

HIT, MISS = 6, 1


def load(*mods, settings=()):
    return Campaign(read_campaign("raids", mods, settings))


def fight(campaign, stage, *strikes):
    """Each strike hits, and is given when its piece can next give it."""
    state, left = campaign.start(stage, 1), list(strikes)
    state.force_dice([HIT] * len(left))
    while not state.finished:
        legal = set(map(str, state.legal_actions()))
        state.apply(f"strike {left.pop(0)}" if left and f"strike {left[0]}" in legal else "end")
    assert not left
    return campaign.sequel(stage, state)


def start_of(campaign, sequel):
    return campaign.start(sequel.stage, 1).position()


RAID = ("r1 w3", "r2 w3", "r3 w3", "w1 r2")
"""The north wins: r3 kills the riders of the watch, and its own riders are wounded."""


def test_survivors_and_variables_come_into_a_battle_whose_sides_have_other_names(raids):
    campaign = load()
    sequel = fight(campaign, campaign.opening(), *RAID)
    assert (sequel.stage.battle, sequel.story.text) == ("inland", "The beach is taken.")
    position = start_of(campaign, sequel)
    units = position["units"]
    joined = {id: (u["side"], u["strength"], u["variables"]["kills"]) for id, u in units.items()}
    assert joined["r1"] == ("host", 2, 0)  # the scenario's own
    assert (joined["r1_2"], joined["r2"], joined["r3"]) == (
        ("host", 2, 0),
        ("host", 2, 0),
        ("host", 2, 1),
    )
    assert {units[id]["at"] for id in ("r1_2", "r2", "r3")} == {"0401", "0302", "0402"}  # no sea
    assert (units["f2"]["status"], units["f1"]["status"]) == ("left", "present")
    assert position["sides"] == {
        "farmers": {"gold": 1, "relics": 0},
        "host": {"gold": 13, "relics": 0},
    }
    assert position["variables"] == {"year": 2}


def test_a_survivor_takes_the_place_of_its_like_and_a_name_keeps_its_own(raids, edit):
    edit("north: {to: inland,", "north: {to: homeward,")
    edit("{id: r1, type: spears", "{id: r0, type: spears", "scenarios/landing.yaml")
    campaign = load()
    sequel = fight(campaign, campaign.opening(), "r0 w3", *RAID[1:])
    assert {id: one.id for id, one in sequel.stage.baggage.fielded.items()} == {
        id: id for id in ("r0", "r2", "r3", "w1", "w2")
    }
    units = start_of(campaign, sequel)["units"]
    assert (units["r3"]["variables"]["kills"], units["r0"]["variables"]["kills"]) == (1, 0)
    assert (units["r2"]["strength"], units["w3"]["strength"]) == (2, 3)


def test_those_with_no_place_wait_and_a_variable_outlasts_a_battle_that_lacks_it(raids, edit):
    edit("next: {north: conquest}", "next: homeward")
    edit("homeward: {", "homeward: {next: {again: {when: attempts < 2, to: inland}}, ")
    edit("        deploy: {north: camp}\n", "")
    campaign = load()
    inland = fight(campaign, campaign.opening(), *RAID).stage
    assert {one.id for one in inland.baggage.reserve} == {"r2", "r3", "w2"}
    homeward = fight(campaign, inland, "r1 f3", "r1 f3")
    assert start_of(campaign, homeward)["units"]["r3"]["variables"]["kills"] == 1
    assert start_of(campaign, fight(campaign, homeward.stage))["sides"]["host"]["relics"] == 2


def test_a_loop_is_counted_and_then_left(raids):
    campaign = load()
    stage, fought = campaign.opening(), []
    while stage:
        fought.append(stage.battle)
        stage = (sequel := fight(campaign, stage)).stage
    assert fought == ["landing"] * 3
    assert (sequel.outcome.kind, sequel.outcome.winners) == ("repulsed", ("south",))


def test_a_loop_that_is_never_left_ends_at_the_limit(raids, edit):
    edit("attempts < 3", "attempts > 0")
    result = command("campaign", raids, "--bots", "idle", "--json").json
    assert (len(result["battles"]), result["ending"]["kind"]) == (200, "battle_limit")


def test_a_change_that_was_to_last_a_while_is_not_carried(raids, mod):
    rule = (
        "rules: |\n  rule luck:\n      on start of game when year is 1: r1.kills += 5 for 9 turns"
    )
    campaign = load(mod(rule, requires="landing"))
    assert campaign.start(campaign.opening(), 1).evaluate("r1.kills") == 5
    assert start_of(campaign, fight(campaign, campaign.opening()))["units"]["r1"]["variables"] == {
        "health": 2,
        "kills": 0,
        "tired": False,
    }


def test_a_mod_changes_a_campaign_and_its_conditions_are_tried_first(raids, mod):
    text = """
remove: [campaigns.coast.carry.side]
campaigns:
  coast:
    carry: {survivors: unit.kills > 0}
    battles:
      landing: {next: {rout: {when: count(south.eliminated) > 0 and north_wins is 1, to: feast}}}
      feast: {scenario: landing, sides: {north: watch}}
"""
    campaign = load(mod(text))
    sequel = fight(campaign, campaign.opening(), *RAID)
    assert sequel.stage.battle == "feast"
    assert [one.id for one in sequel.stage.baggage.reserve] == ["r3"]
    assert start_of(campaign, sequel)["sides"]["watch"] == {"gold": 0}


def test_a_mod_or_a_setting_goes_to_the_battles_that_it_fits(raids, mod):
    campaign = load(mod("turns: 5", requires="village"), settings=["sides.watch.gold=7"])
    assert [game.content.turns for game in campaign.games.values()] == [2, 5, 2]
    assert campaign.start(campaign.opening(), 1).evaluate("watch.gold") == 7
    assert campaign.games["inland"].sides == ("farmers", "host")
    result = command("campaign", raids, "--set", "sides.wotch.gold=7")
    assert result.status == 1
    assert 'side "wotch"' in result.err
    result = command("campaign", raids, "--mod", "winter")
    assert 'the mod "winter" goes with no battle' in result.err


def test_a_bare_list_of_files_is_a_campaign(raids):
    Path("duel.yaml").write_text(DUEL, "utf-8")
    Path("again.yaml").write_text("scenario: again\nrequires: [duel]\nturns: 1\n", "utf-8")
    Path("war.yaml").write_text("campaigns:\n  two: {battles: [duel.yaml, again.yaml]}\n", "utf-8")
    result = command("campaign", "war.yaml", "--bots", "idle", "--json").json
    assert [(one["battle"], one["turn"]) for one in result["battles"]] == [
        ("duel", 6),
        ("again", 1),
    ]
    assert (result["finished"], result["wins"]) == (True, {"red": 0, "blue": 0})
    assert "cannot take this file with it" in command("pack", "war.yaml").err


def test_texts_keep_their_places(raids):
    texts = campaign_texts(load().games["landing"].content)
    assert all(one.text in one.span.line_text for one in texts)
    assert {"The Coast", "The north", "The beach is taken.", "Thrown back"} < {
        t.text for t in texts
    }


OWN_KIND = """
kinds: {campaigns: {singular: campaign, fields: {battles: list of text}}}
campaigns:
  spring: {battles: [one, two]}
rules: |
  rule seasons:
      add count(spring.battles) to score
"""


def test_a_pack_with_a_kind_of_that_name_is_as_it_was(raids, monkeypatch):
    Path("mods").mkdir()
    Path("mods/own.yaml").write_text(DUEL + OWN_KIND, "utf-8")
    Path("mods/more.yaml").write_text(
        "requires: [duel]\ncampaigns: {spring: {battles: {add: [three]}}}\n", "utf-8"
    )
    monkeypatch.setenv("MELTHOEN_PATH", "mods")
    assert command("check", "mods/own.yaml", "mods/more.yaml", "--strict").status == 0
    assert command("eval", "duel", "score(red)", "--mod", "more").out == "3\n"
    assert command("list", "--json").json["campaigns"] == ["crown_and_valley"]
    assert "is a kind of this game's own" in command("campaign", "more").err


@pytest.mark.parametrize(
    ("old", "new", "message", "hint"),
    [
        ("to: inland", "to: inlnd", 'no battle or ending "inlnd"', '"inland"'),
        ("scenario: village", "scenario: vilage", 'no scenario "vilage"', '"village"'),
        ("scenario: village", "scenario: ../x.yaml", "outside", ""),
        ("mods/relics.yaml", "village.yaml", "is not a pack", ""),
        ("{north: raiders}", "{north: raider}", 'has no side "raider"', '"raiders"'),
        ("{north: raiders}", "{nort: raiders}", 'campaign has no side "nort"', '"north"'),
        ("south: farmers", "south: host", "played by two sides", ""),
        ("{scenario: landing, sides: {north: raiders}}", "landing", "who plays", "north: raiders"),
        ("[kills, health]", "[kils, health]", 'unit variable "kils"', '"kills"'),
        ("[kills, health]", "[gold]", 'unit variable "gold"', 'under "side"'),
        ("year + 1", "yaer + 1", "yaer", '"year"'),
        ("attempts < 3", "attempts", "is needed here", "compare it"),
        ("{north: conquest}", "{nord: conquest}", "not a way in which", "south, draw"),
        ("{north: conquest}", "[conquest, repulsed]", "must be a mapping", ""),
        ("north: camp", "north: kamp", 'region "kamp"', '"camp"'),
        ("[f2]", "[f9]", "such a piece", ""),
        ("winner: south", "winner: suoth", 'no side "suoth"', '"south"'),
        ("story: Sails", "storey: Sails", 'no key "storey"', '"story"'),
        ("name: The Coast", "title: The Coast", 'no key "title"', '"name"'),
        ("scenario: village", "scenario: village.yaml", "no file", '"scenarios/village.yaml"'),
        ("survivors: yes", "survivors: all", "not a condition", "survivors: yes"),
        ("survivors: yes", "survivors: [r1]", "a formula is expected", ""),
        ("      homeward:", "      end:", "has a meaning already", ""),
        ("{scenario: landing, ", "{next: homeward, scenario: landing, ", "can never end", '"end"'),
    ],
)
def test_a_fault_is_reported_once_at_its_line(raids, edit, old, new, message, hint):
    edit(old, new)
    (problem,) = command("check", raids, "--json").json["problems"]
    assert message in problem["message"]
    assert hint in problem["hint"]
    assert new in Path(problem["file"]).read_text("utf-8").split("\n")[problem["line"] - 1]
    assert command("campaign", raids, "--json").json["problems"] == [problem]


def test_what_can_never_be_reached_is_a_warning(raids, edit):
    edit("{north: conquest}", "{north: end, south: end, draw: end, late: {when: yes}}")
    result = command("check", raids, "--json")
    assert result.status == 0
    assert [problem["message"] for problem in result.json["problems"]] == [
        'the branch "late" is never tried: those above it take every result',
        'nothing leads to the battle "homeward"',
        'nothing leads to the ending "conquest"',
    ]


def test_a_campaign_that_forgets_its_game_is_told_so(raids):
    Path("war.yaml").write_text("campaigns:\n  two: {battles: [crossroads]}\n", "utf-8")
    assert '"crossroads.scenario" is not a scenario of melthoen' in command("check", "war.yaml").err


def test_playing_finds_a_formula_that_fails(raids, edit):
    edit("year + 1", "year / (year - 1)")
    assert command("check", raids).status == 0
    (problem,) = command("check", raids, "--play", "--json").json["problems"]
    assert "zero" in problem["message"]
    again = problem["hint"].split("to see it again: melthoen ")[1].split()
    assert command(*again, "--json").json["problems"][0]["line"] == problem["line"]
