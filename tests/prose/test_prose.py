"""Rules as sentences."""

import os
import random
import re

import pytest
from generated.packs import packs_from
from support import DUEL, game_of, rules

from melthoen import MelthoenError, load
from melthoen.core.api.reading import Reading
from melthoen.core.language.built_ins import FUNCTIONS
from melthoen.modding.briefing import briefing
from melthoen.prose import built_ins
from melthoen.prose.marks import plain
from melthoen.prose.steps import Steps, in_one
from melthoen.prose.winning import special_rules, ways_to_win
from melthoen.rulebook.chapters import book_of
from melthoen.rulebook.markdown import markdown_of
from melthoen.rulebook.page import page_of

CONDITIONS = {
    "not unit.has_shot": "the unit has not shot",
    "not (unit.strength > 3 and unit is engaged)": (
        "the unit's strength is at most 3, or the unit is not engaged"
    ),
    "turn > 1 and (unit is foot or unit has weapon)": (
        "the turn's number is more than 1, and (the unit is foot, or the unit has a weapon)"
    ),
    "not any(other.strength < 2 for other in my units)": (
        "for every other among your units, the other's strength is at least 2"
    ),
    "not all(other.fights for other in my pieces)": (
        "for some other among your pieces, the other does not fight"
    ),
    "unit.hex.units is not empty": "there are any units in the unit's hex",
    "(unit.strength + 1) * 2 - (turn - 1) >= front_rank": (
        "(the unit's strength + 1) × 2 − (the turn's number − 1) is at least 2 (front rank)"
    ),
    "not sees(unit, b1)": "the unit does not see b1",
}
DRILL = """
action drill during melee:
    choose unit from my units
    let before = unit.strength
    if roll K10 >= 9:
        unit.strength += 1 for 2 turns
    else:
        say "{unit} is still at {before}"
rule tired:
    forbid drill when unit.endurance < 50
    after drill:
        unit.moves_left -= 5
rule keen:
    allow drill despite tired when turn is 1
value pluck(unit) rounded up = unit.strength
rule added:
    add 1 to pluck
rule strong priority 5:
    set pluck to 9 when turn is 2
rule others:
    divide pluck by 2
    set pluck to 3
"""


@pytest.fixture(scope="module")
def reading():
    lines = "".join(f"    require {condition}\n" for condition in CONDITIONS)
    head = "action probe during melee:\n    choose unit from my units\n"
    return Reading(game_of(DUEL, rules(head + lines + DRILL)))


def texts(steps):
    return [plain(text) for step in steps for text in step.sentences()]


def test_conditions_keep_their_logic(reading):
    told = texts(Steps(reading).action(reading.rules["action"]["probe"]))
    assert told[1:] == [f"Check that {clause}." for clause in CONDITIONS.values()]


def test_an_action_has_other_rules_lines_in_their_places(reading):
    assert texts(Steps(reading).action(reading.rules["action"]["drill"])) == [
        "Choose the unit from your units.",
        "It is not allowed if the unit's endurance is less than 50.",
        "It is allowed all the same if the turn's number is 1.",
        "If a roll of K10 is at least 9: add 1 to the unit's strength for 2 turns.",
        "Afterwards: take 5 from the unit's moves left.",
    ]


def test_modifiers_come_as_they_apply(reading):
    assert in_one(Steps(reading).value(reading.rules["value"]["pluck"])) == (
        "Start with the unit's strength. Make it 3. Make it 9 if the turn's number is 2. "
        "Divide by 2. Add 1. Round up."
    )


def test_every_function_of_the_language_has_words():
    tables = (built_ins.FUNCTIONS, built_ins.HEXES, built_ins.TESTS)
    worded = {name for table in tables for name, _ in table} | built_ins.ENGINE_PROCEDURES.keys()
    assert {name for name in FUNCTIONS if name[0] != "_"} - worded == {"count", "any", "all"}


CODE = re.compile(r"\w_\w|\w\.[a-z]|\w\(|[\[\]{}<>=]|\bit\.")


@pytest.mark.parametrize("packs", [["melthoen", "fantasy"], ["crossroads"], ["dispatches"]])
def test_no_shipped_rule_is_told_as_code(packs):
    reading = Reading(load(packs[0], packs[1:]))
    for found in reading.rules:
        if found.pack.id != "engine" and found.kind not in ("law", "type"):
            for text in texts(Steps(reading).declaration(found)):
                assert not CODE.search(text.removesuffix("it.")), found.name


def test_only_the_ways_to_win_that_apply_are_told():
    bare = " ".join(ways_to_win(game_of(DUEL)))
    assert "ends after turn 6" in bare and "With no aims" in bare
    assert "its aims" not in bare
    aims = """
    victory:
      woods: {side: red, points: 2, count: count(side.units where it.hex is wood)}
      rout: {win_when: side.strength_lost >= 20}
    """
    told = ways_to_win(game_of(DUEL, aims))
    assert told[1:3] == [
        "Woods. 2 points each, for red. Counts the number of units that the side has on the map "
        "where that unit's hex is Wood.",
        "Rout. Victory at once for any side if the side's strength lost is at least 20.",
    ]
    assert not any("With no aims" in text or "held" in text for text in told)


def test_a_rule_with_no_description_is_told_with_its_figures():
    own = rules(
        """
        rule early_end:
            set has_won to yes when score(side) >= 30
        replace value score(side) = count(side.units) * 3
        rule dusk:
            add 1 to defence when turn > 4
        """
    )
    game = game_of(DUEL + own)
    told = " ".join(ways_to_win(game))
    assert "A side wins at once if the score of the side is at least 30." in told
    assert "the number of units that the side has on the map × 3" in told
    assert special_rules(game) == ["Defence: add 1 if the turn's number is more than 4."]


def test_the_rules_that_keep_the_tally_are_told():
    assert any("a landmark pays its worth" in text for text in ways_to_win(load("crossroads")))


@pytest.mark.slow
def test_any_pack_that_loads_has_a_rulebook_with_no_code_in_its_steps():
    books = 0
    for seed in range(int(os.environ.get("MELTHOEN_FUZZ", 8))):
        try:
            game = game_of(*packs_from(random.Random(seed)))
            game.start()
        except MelthoenError:
            continue
        book, books = book_of(game), books + 1
        for block in (block for chapter in book.chapters for block in chapter.blocks):
            for text in texts(getattr(block, "steps", ())):
                assert not re.search(r"\w\.[a-z]|\w\(|[\[\]<>=]", re.sub("“.*?”", "", text)), seed
        assert "\x02" not in page_of(book) + markdown_of(book) + briefing(game)
    assert books > 4
