"""What every later release must keep. If one of these fails, mend the engine, not the fixture."""

import hashlib
import json

import pytest
from fixtures import public
from fixtures.ferry import FERRY, STORED, SURE_BLOWS
from support import command

import melthoen
from melthoen.saves import FORMAT, Match

SAVE = STORED / "ferry.save.json"
RECORD = json.loads(public.RECORD.read_text())


@pytest.mark.parametrize("surface", public.SURFACES)
def test_nothing_public_has_gone(surface):
    now = public.SURFACES[surface]()
    gone = {
        name: [part for part in parts if part not in now[name]] if name in now else "all of it"
        for name, parts in RECORD[surface].items()
    }
    assert {name: parts for name, parts in gone.items() if parts} == {}


def test_nothing_becomes_public_by_accident():
    """To make it public for good, run: python tests/fixtures/public.py"""
    from melthoen.cli import COMMANDS

    assert set(melthoen.__all__) == {name for name in RECORD["python"] if "." not in name}
    assert set(COMMANDS) == set(RECORD["commands"])
    flags = public.commands()
    assert [f for name in flags for f in flags[name] if f not in RECORD["commands"][name]] == []
    assert [name for name in flags if "--json" in flags[name] and name not in RECORD["json"]] == []


def test_every_save_format_has_a_stored_save():
    for version in range(1, FORMAT + 1):
        saves = STORED.with_name(f"format{version}").glob("*.save.json")
        assert {json.loads(path.read_text())["melthoen_save"] for path in saves} == {version}


def test_the_stored_save_has_not_been_made_again():
    assert hashlib.sha256(SAVE.read_text().encode()).hexdigest()[:16] == "5d73f7a91062238e"


def test_the_stored_save_opens_with_all_that_it_holds():
    state = Match.open(SAVE).state
    assert (state.turn, state.phase, state.window, state.side) == (3, "first", "recoil", "east")
    assert (state.decisions, state.scores) == (9, {"west": 1, "east": 0})
    facts = {
        "3 * tide": 10,
        "omens": [3, 4, 5],
        "w1.foe": "e1",
        "e1.strength": 4,
        "e1.mood": "shaken",
        "levy_1.hex": "0201",
        "hexes with smoke": ["0402"],
        "hexes where it is mud": ["0202", "0402"],
        'hexside("0302", "0402")': "ditch",
    }
    assert {formula: state.evaluate(formula) for formula in facts} == facts


def test_the_stored_save_plays_on_as_it_did():
    match = Match.open(SAVE)
    for order in ("flee 0303", "end", "strike e1 w1", "end", "strike w1 e1", "end", "end"):
        match.apply(order)
    state = match.state
    assert (state.finished, state.scores) == (True, {"west": 2, "east": 1})
    assert (state.evaluate("omens"), state.evaluate("hexes with smoke")) == ([4], [])


def test_the_stored_save_is_resumed_and_replayed_by_the_commands():
    assert command("resume", SAVE, "--json").json["finished"]
    assert command("replay", SAVE).status == 0


def test_the_stored_mods_load_and_do_what_they_say():
    start = melthoen.load(FERRY, [SURE_BLOWS]).start()
    assert start.evaluate("[w1.strength, blow(w1), units.veteran.strength]") == [8, 5, 8]
    game = melthoen.load(STORED / "duel.yaml", [STORED / "veteran_pikes.yaml"])
    assert game.start().evaluate("defence(b1, Fight([r1], [b1], b1.hex, yes))") == 13
    assert command("test", STORED / "veteran_pikes.yaml", "--json").json["passed"] == 1
