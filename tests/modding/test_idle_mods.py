"""A mod that nothing in the scenario can use gets a note, and no other mod does."""

import pytest
from support import DUEL, command, rules, sources_of

from melthoen.core.api.packs import Checked
from melthoen.modding.idle_mods import idle_mods

pytestmark = pytest.mark.slow

OGRE = "units: {ogre: {extends: pikemen, strength: 20}}"
BOG = "terrain: {bog: {extends: clear, symbol: '%'}}"


def rule(line, yaml=""):
    return rules(f"rule mine:\n    {line}", yaml)


def notes(*mods):
    checked = Checked(sources_of(DUEL, *mods))
    assert not checked.errors
    return idle_mods(checked)


@pytest.mark.parametrize(
    ("mod", "lacking", "fix"),
    [
        (OGRE, "ogre", "type: ogre"),
        (rule("add 2 to attack when unit is ogre", OGRE), "ogre", "type: ogre"),
        ("units: {slingers: {strength: 2}}", "slingers", "type: slingers"),
        (rule("add 1 to range when unit is slingers"), "slingers", "type: slingers"),
        ("remove: [units.slingers.weapon]", "slingers", "type: slingers"),
        (BOG, "bog", "terrain: {A1-B1: bog}"),
        (rule("add 1 to defence when unit.hex is bog", BOG), "bog", "terrain: {A1-B1: bog}"),
        ("buildings: {inn: {capacity: 1}}", "inn", "buildings: {A1-B1: inn}"),
        ("requires: [magic]\nspells: {fireball: {cost: 1}}", "mage", "add --mod court_mage, or"),
    ],
)
def test_the_note_says_what_is_lacking_and_how_to_bring_it(mod, lacking, fix):
    [note] = notes(mod)
    assert note.message.endswith(f'the mod "mod1": it has no {lacking}') and fix in note.hint


@pytest.mark.parametrize(
    "mod",
    [
        OGRE + "\nsides: {red: {units: [{type: ogre, at: A1-B2, arrives: 3}]}}",
        OGRE + "\nconstants: {stacking_limit: 3}",
        OGRE + "\nturns: 2",
        BOG + "\nmap: {terrain: {A1-B2: bog}}",
        "units: {slingers: {strength: 2}, pikemen: {strength: 2}}",
        rule("add 2 to attack when unit is not ogre", OGRE),
        rule("add 2 to attack when unit is ogre or turn > 2", OGRE),
        rule("add 2 to attack when count(units where it is ogre) is 0", OGRE),
        rule('on start of turn:\n        create(ogre, red, "A1-B2")', OGRE),
        rule("on start of turn:\n        for u in units:\n            u.type = ogre", OGRE),
        rule("on start of turn:\n        for u in units:\n            u.hex.terrain = bog", BOG),
        rule('on change of unit.strength:\n        say "Ow"', OGRE),
        rule("for shoot choose whether loudly", OGRE),
        rule("before eliminate:\n        cancel", OGRE),
        rules("remove rule stacking", OGRE),
    ],
)
def test_a_mod_that_can_act_gets_none(mod):
    assert notes(mod) == []


def test_keeping_count_matters_once_another_mod_reads_it():
    variable = "variables: {game: {fallen: {type: whole number, default: 0}}}"
    counting = rule("before eliminate:\n        fallen += 1", f"{OGRE}\n{variable}")
    assert len(notes(counting)) == 1
    assert notes(counting, rules("rule grief:\n    subtract fallen from nerve")) == []


def test_commands_show_the_note_and_it_fails_none(write):
    played = command("run", "duel.yaml", "--mod", "magic", "--until-turn", 1)
    checked = command("check", "duel.yaml", "--mod", "magic", "--strict", "--json")
    for result in (played, checked):
        assert result.status == 0 and result.err.count(": note: ") == 1
        assert 'can use the mod "magic": it has no mage' in result.err
    assert checked.json["problems"] == [] and checked.json["notes"][0]["severity"] == "note"
    assert command("check", "duel.yaml", "magic", "court_mage").err == ""
