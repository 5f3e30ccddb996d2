"""Playing, saving and measuring a campaign."""

import io
import json
from pathlib import Path

import pytest
from support import command

import melthoen
from melthoen.core.api.campaigns import Campaign, read_campaign
from melthoen.saves import document
from melthoen.saves.campaign import CampaignMatch

PLAY = ("campaign", "raids", "--bots", "random", "--seed", 4)


def played(campaign, seed):
    war = CampaignMatch.begin(campaign, seed)
    war.seat(["random"])
    war.play_out()
    return war


@pytest.mark.parametrize("seed", range(4))
def test_saving_and_opening_at_every_step_changes_nothing(raids, seed):
    campaign = Campaign(read_campaign("raids"))
    war = CampaignMatch.begin(campaign, seed)
    war.seat(["random"])
    while not war.outcome:
        war.advance() if war.match.state.finished else war.match.apply(war.match.choose())
        war = CampaignMatch.from_json(json.loads(war.dumps()))
    assert war.dumps() == played(campaign, seed).dumps()


@pytest.mark.parametrize(
    ("stop", "battles", "following"),
    [
        (("--until-battle", 1), 1, False),
        (("--until-turn", 2), 1, False),
        (("--until-battle", 2), 1, True),
        (("--until-battle", 2, "--until-turn", 2), 2, False),
    ],
)
def test_a_stopped_campaign_goes_on_without_its_files(raids, stop, battles, following):
    whole = command(*PLAY, "--json").json
    part = command(*PLAY, *stop, "--save", "war.json", "--json").json
    assert (part["finished"], len(part["battles"]), bool(part["next"])) == (
        False,
        battles,
        following,
    )
    assert part["battles"][-1]["finished"] == following
    assert melthoen.open_save("war.json").hash == part["battles"][-1]["hash"]
    raids.rename("gone")
    assert command("resume", "war.json", "--save", "war.json", "--json").json == whole
    assert command("replay", "war.json", "--json").json == whole


def test_questions_about_a_campaigns_save_are_about_its_latest_battle(raids):
    command(*PLAY, "--until-battle", 2, "--until-turn", 2, "--save", "war.json")
    battle = CampaignMatch.from_json(json.loads(Path("war.json").read_text("utf-8"))).match
    Path("battle.json").write_text(battle.dumps(), "utf-8")
    assert command("eval", "war.json", "turn").out.split() == ["2"]
    for question in (["show"], ["show", "bots"]):
        assert command(*question, "war.json").out == command(*question, "battle.json").out != ""


def test_a_question_about_a_campaigns_save_takes_a_mod_of_the_whole_campaign(raids, mod):
    command(*PLAY, "--until-turn", 2, "--save", "war.json")
    both = mod("constants: {luck: 7}", requires="village")
    assert command("resume", "war.json", "--mod", both).status == 0
    mod("constants: {tide: 5}", "wide.yaml")
    assert command("eval", "war.json", "tide", "--mod", both, "--mod", "wide.yaml").out == "5\n"


def test_a_file_of_orders_runs_on_through_the_battles(raids):
    whole = command(*PLAY, "--save", "war.json", "--json").json
    battles = json.loads(Path("war.json").read_text("utf-8"))["battles"]
    orders = [order for battle in battles for order in battle["match"]["orders"]]
    Path("orders.txt").write_text("\n".join(orders), "utf-8")
    assert len(battles) > 1
    assert command("campaign", raids, "--seed", 4, "--orders", "orders.txt", "--json").json == whole


def test_a_person_keeps_their_side_from_battle_to_battle(raids, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("strike r1 w3\nend\nend\nquit\n"))
    out = command("campaign", raids, "--bots", "human,idle", "--dice", 6).out
    told = ["Sails are seen.", "raiders> end", "The beach is taken.", "Battle 2", "host> quit"]
    assert sorted(told, key=out.index) == told
    assert "To go on: melthoen resume coast.save.json" in out
    monkeypatch.setattr("sys.stdin", io.StringIO("end\nend\n"))
    out = command("resume", "coast.save.json").out
    assert "The coast has a new lord." in out
    assert "Victory for The north: conquest." in out


def test_by_mail_the_save_changes_hands_across_battles(raids, monkeypatch):
    start = ("campaign", raids, "--mail", "--save", "war.json")
    for turn in range(5):
        monkeypatch.setattr("sys.stdin", io.StringIO("end\nend\n"))
        out = command(*(("resume", "war.json") if turn else start)).out
        assert out.count("> end") == 1
        assert f"whoever plays {('watch', 'raiders')[turn % 2]}" in out
    assert "Battle 2" in out


def test_rules_can_change_between_battles_and_it_still_replays(raids, mod):
    command(*PLAY, "--until-battle", 2, "--save", "war.json")
    text = "campaigns: {coast: {battles: {landing: {next: {peace: {when: yes, to: conquest}}}}}}"
    result = command("resume", "war.json", "--mod", mod(text), "--save", "new.json")
    assert "~ campaigns.coast.battles.landing.next.peace" in result.out
    assert command("replay", "new.json", "--json").json["ending"]["kind"] == "conquest"
    result = command("replay", "war.json", "--mod", "mod.yaml")
    assert result.status == 1
    assert "the changed rules lead elsewhere" in result.err


def test_a_saved_mod_can_be_dropped_or_renamed_but_no_part_of_the_campaign(raids, mod):
    early = mod("campaigns: {coast: {battles: {landing: {next: {soon: {when: yes, to: end}}}}}}")
    command(*PLAY, "--mod", early, "--until-turn", 2, "--save", "war.json")
    whole = command(*PLAY, "--json").json
    assert (
        command("resume", "war.json", "--drop", "mod", "--json").json["battles"] == whole["battles"]
    )
    assert len(command("resume", "war.json", "--rename", "mod=new", "--json").json["battles"]) == 1
    assert "part of the campaign" in command("resume", "war.json", "--drop", "village").err


def test_a_replay_finds_that_something_else_was_carried(raids):
    command(*PLAY, "--save", "war.json")
    result = command("replay", "war.json", "--set", "campaigns.coast.carry.game.year=9", "--json")
    assert (result.status, result.json["battle"]) == (1, 2)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data.update(battles=[]),
        lambda data: data.update(packs=data["packs"][1:]),
        lambda data: data["battles"].reverse(),
        lambda data: data["battles"][1].update(battle="nowhere"),
        lambda data: data["battles"][0].update(rules="x"),
        lambda data: data["battles"][1]["match"].update(carried={"new": [1]}),
        lambda data: data["packs"][data["rules"][0]["packs"][0]]["files"][0].update(text="[]"),
    ],
)
def test_a_damaged_save_is_refused(raids, spoil):
    data = played(Campaign(read_campaign("raids")), 4).to_json()
    spoil(data)
    del data["checksums"]
    Path("war.json").write_text(json.dumps(document.sealed(data)), "utf-8")
    result = command("replay", "war.json")
    assert result.status == 1
    assert "error" in result.err


def test_a_side_is_told_only_what_it_may_know(raids, mod):
    secret = mod("variables: {side: {gold: {secret: yes}}}")
    result = command(*PLAY, "--mod", secret, "--as", "north", "--json").json
    for battle in result["battles"]:
        golds = {battle["played_by"][id]: own["gold"] for id, own in battle["sides"].items()}
        assert (golds["south"], golds["north"] is None) == (None, False)
    assert "seed" not in command(*PLAY, "--mod", secret, "--as", "north").out


def test_each_battle_gets_a_page(raids):
    count = len(command(*PLAY, "--html", "war.html", "--json").json["battles"])
    assert sorted(map(str, Path().glob("*.html"))) == [f"war-{n + 1}.html" for n in range(count)]


def test_an_installed_campaign_is_known_by_its_id(raids):
    whole = command(*PLAY, "--json").json
    assert "To play: melthoen campaign raids" in command("install", raids).out
    raids.rename("gone")
    assert "coast" in command("list", "--json").json["campaigns"]
    assert command("campaign", "coast", *PLAY[2:], "--json").json == whole
    assert "as a campaign: melthoen campaign coast" in command("run", "coast").err


@pytest.mark.parametrize("pack", ["raids", "forays"])
def test_the_author_s_copy_is_checked_and_played_and_not_the_installed_one(raids, edit, pack):
    assert command("install", raids).status == 0
    for file in raids.rglob("*.yaml"):
        file.write_text(file.read_text("utf-8").replace("raids", pack), "utf-8")
    edit("Sails are seen", "Oars are heard")
    assert command("check", raids, "--json").json["problems"] == []
    assert "Oars" in command("campaign", "coast", "--mod", raids, "--bots", "idle").out
    assert "Sails" in command("campaign", "coast", "--bots", "idle").out
    edit("to: landing", "to: landng")
    assert "landng" in command("check", raids).err


def test_a_mod_with_a_campaign_is_upgraded(raids, mod):
    assert command("install", raids).status == 0
    for story in ("Once.", "Twice."):
        mod(f"campaigns: {{feud: {{story: {story}, battles: [landing]}}}}", "sequel.yaml")
        assert command("install", "sequel.yaml").status == 0
        assert story in command("campaign", "feud", "--bots", "idle").out


def test_a_campaign_s_id_given_for_a_scenario_is_told_apart(raids):
    Path("coast.json").write_text("{}")
    told = command("run", "coast", "--mod", raids).err
    assert told.endswith("\n  to play it as a campaign: melthoen campaign coast --mod raids\n")
    assert "that is a campaign" in command("docs", "coast", "--mod", raids).err


def test_campaigns_may_have_a_file_of_their_own(raids):
    (raids / "war.yaml").write_text("campaigns: {feud: {battles: [landing]}}")
    assert command("check", raids, "--json").json["problems"] == []
    assert command("campaign", "feud", "--mod", raids, "--bots", "idle").status == 0
    (raids / "war.yaml").write_text("campaign: {feud: {battles: [landing]}}")
    (problem,) = command("check", raids, "--json").json["problems"]
    assert (problem["severity"], problem["hint"]) == ("error", 'did you mean "campaigns"?')


BATCH = ("--bots", "random", "--games", 12, "--workers", 1)


def test_a_batch_plays_what_the_command_does_and_opens_again(raids):
    summary = command(
        "simulate", raids, *BATCH, "--out", "batch", "--html", "r.html", "--json"
    ).json
    campaign = Campaign(read_campaign("raids"))
    wars = [played(campaign, seed) for seed in range(1, 13)]
    assert summary["wins"] == {
        side: sum(side in war.outcome.winners for war in wars) for side in ("north", "south")
    }
    assert summary["battles"]["landing"]["times"] == sum(
        chapter.stage.battle == "landing" for war in wars for chapter in war.chapters
    )
    assert summary["command"] == "melthoen campaign raids --bots random,random --seed 1"
    assert "The battles" in Path("r.html").read_text("utf-8")
    raids.rename("gone")
    assert command("simulate", "batch", "--json").json == summary


def test_a_comparison_sees_a_change_to_the_campaign_and_one_that_is_never_met(raids):
    change = "campaigns.coast.battles.landing.next.north=repulsed"
    summary = command("compare", raids, *BATCH, "--set", change, "--json").json
    assert summary["mod"]["wins"]["north"] == 0 < summary["base"]["wins"]["north"]
    unmet = "campaigns.coast.battles.inland.next.north=end"
    summary = command("compare", raids, *BATCH, "--base-set", change, "--set", unmet, "--json").json
    assert (summary["verdict"], summary["unused"]) == ("untested", [unmet.replace("=end", ".to")])


def test_a_sweep_takes_a_campaign(raids):
    summary = command("sweep", raids, *BATCH, "--set", "units.riders.health=1,3", "--json").json
    assert [point["batch"]["failed"] for point in summary["points"]] == [0, 0]


@pytest.mark.slow
def test_the_shipped_campaign_goes_through_all_five_scenarios_with_veterans(sharing):
    assert command("check", "crown_and_valley", "--strict").status == 0
    result = command("campaign", "crown_and_valley", "--bots", "idle", "--json").json
    scenarios = ["tithe", "uprising", "fire_and_sword", "stream", "monastery"]
    assert (result["finished"], [one["scenario"] for one in result["battles"]]) == (True, scenarios)
    last = result["battles"][-1]["units"].values()
    assert {unit["variables"]["experience"] for unit in last} == {0, 1, 2, 3}
