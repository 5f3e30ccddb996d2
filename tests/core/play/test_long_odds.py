"""Long fights, written in many ways, against a dynamic programme that shares no code with them."""

from collections import Counter
from fractions import Fraction
from math import comb
from textwrap import dedent, indent

import pytest
from support import command, game_of, rules

from melthoen import RuleError
from melthoen.core.play import odds as odds_module
from melthoen.core.runtime import merged_ways

ARENA = """
scenario: arena
requires: []
turns: 2
kinds:
  symbols: {singular: symbol}
  units:
    fields:
      hp: whole number
      skill: whole number
      damage: whole number
      guard: {type: number, per: terrain, default: 0}
      blow: {type: code, takes: "(unit, target: Unit)"}
variables:
  unit:
    hp: {type: whole number, minimum: 0}
    blows: {type: whole number, default: 0}
  game: {marks: {type: list of whole number, default: []}}
report: {strength: hp}
symbols: [sword, blank]
dice: {D100: {sides: 100}, D6: {sides: 6}, battle_die: {faces: [blank, sword, blank]}}
terrain: {plain: {}}
units:
  wolf: {hp: 9, skill: 30, damage: 2, blow: "strike(unit, target)"}
  bear: {hp: 11, skill: 20, damage: 1, blow: "strike(unit, target)"}
phases: {battle: {player: 1}}
map: {rows: [plain plain plain]}
sides:
  red: {units: [{id: a, type: wolf, at: "0101"}]}
  blue: {units: [{id: b, type: bear, at: "0201"}]}
"""
STRIKE = """
    procedure strike(unit, target: Unit):
        if unit.hp > 0 and target.hp > 0:
            let die = roll D100
            say "{unit} rolls {die}"
            if die <= unit.skill:
                target.hp -= unit.damage
"""
FALLING = """
    rule the_slain_fall:
        on change of unit.hp when new is 0:
            eliminate(unit)
"""
FIGHTS = {
    "a loop that calls a procedure": """
        action fight during battle:
            for n in numbers(1, 30):
                say "round {n}"
                strike(a, b)
                strike(b, a)
    """,
    "all in the action, with a way out": """
        action fight during battle:
            for n in numbers(1, 30):
                if roll D100 <= a.skill:
                    b.hp -= a.damage
                    if b.hp is 0:
                        eliminate(b)
                        stop
                if roll D100 > 100 - b.skill:
                    a.hp -= b.damage
                    if a.hp is 0:
                        eliminate(a)
                        stop
    """,
    "names that are written back at the end": """
        action fight during battle:
            let mine = a.hp
            let theirs = b.hp
            let rounds = 0
            for n in numbers(1, 30):
                let first_roll = roll D100
                let second_roll = roll D100 + 10
                if mine > 0 and theirs > 0:
                    rounds += 1
                    if first_roll <= a.skill:
                        theirs = max(0, theirs - a.damage)
                    if theirs > 0 and second_roll - 10 <= b.skill:
                        mine -= b.damage
            say "it took {rounds} rounds"
            a.hp = mine
            b.hp = theirs
    """,
    "a procedure that calls itself": """
        procedure exchange(rounds: Number):
            strike(a, b)
            if roll D100 <= b.skill and b.hp > 0:
                a.hp -= b.damage
            if rounds > 1 and a.hp > 0 and b.hp > 0:
                exchange(rounds - 1)
        action fight during battle:
            exchange(1)
            exchange(29)
    """,
    "sixty lines": "action fight during battle:\n" + "  strike(a, b)\n  strike(b, a)\n" * 30,
    "sides that swap, and a roll from a procedure": """
        procedure percent() gives Number:
            return roll D100
        procedure hits(unit) gives Flag:
            return percent() <= unit.skill
        action fight during battle:
            let striker = a
            let struck = b
            for n in numbers(1, 60):
                if striker.hp > 0 and struck.hp > 0 and hits(striker):
                    struck.hp -= striker.damage
                let other = striker
                striker = struck
                struck = other
    """,
    "events, a counter-strike by a rule, and code in a field": """
        event bout(unit, target: Unit)
        rule the_first_blow:
            on bout: unit.blow(unit, target)
        rule the_answer:
            after strike when unit is a: target.blow(target, unit)
        action fight during battle:
            for day in [1, 2, 3]:
                for hour in numbers(1, 10):
                    raise bout(a, b)
    """,
    "as the phase ends": """
        action wait during battle:
            stop
        rule battle_is_joined:
            on end of battle:
                for n in numbers(1, 30):
                    for unit in units:
                        for foe in enemy_units(unit.side):
                            strike(unit, foe)
    """,
    "picks from a list, and a figure for each terrain": """
        action fight during battle:
            let guards = a.guard
            for n in numbers(1, 30):
                if a.hp > 0 and b.hp > 0 and (pick from numbers(1, 10) otherwise 0) <= 3:
                    b.hp -= 2 - guards[plain]
                strike(b, a)
    """,
}


def by_rounds(rounds):
    """The chance of each pair of hit points, for the wolf and the bear."""
    states = {(9, 11): Fraction(1)}
    for blow in range(2 * rounds):
        chance, after = Fraction(2 if blow % 2 else 3, 10), Counter()
        for (wolf, bear), share in states.items():
            hit = (wolf - 1, bear) if blow % 2 else (wolf, max(0, bear - 2))
            after[hit if wolf and bear else (wolf, bear)] += share * chance
            after[wolf, bear] += share * (1 - chance)
        states = after
    return dict(states)


def odds_for(*texts, order="fight"):
    return game_of(ARENA, rules("".join(map(dedent, (STRIKE, *texts))))).start().odds(order)


def hit_points(odds):
    found = Counter()
    for outcome in odds.outcomes:
        found[9 - outcome.losses.get("a", 0), 11 - outcome.losses.get("b", 0)] += (
            outcome.probability
        )
    assert odds.exact
    return dict(found)


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    """A fight whose states do not merge is then sampled at once, and fails its test."""
    monkeypatch.setattr(odds_module, "FEW_WAYS", 20)
    monkeypatch.setattr(odds_module, "SAMPLES", 20)
    monkeypatch.setattr(odds_module, "_TRACED_RUNS", 2)
    monkeypatch.setattr(merged_ways, "WORK", 1_500_000)


@pytest.mark.slow
@pytest.mark.parametrize("way", FIGHTS)
def test_thirty_rounds_are_exact_however_they_are_written(way):
    order = "end" if "phase ends" in way else "fight"
    assert hit_points(odds_for(FIGHTS[way], FALLING, order=order)) == by_rounds(30)


def test_rules_that_answer_each_others_changes_are_merged():
    text = """
        rule blow_for_blow:
            on change of unit.blows when a.blows + b.blows <= 14:
                let foe = if unit is a then b else a
                strike(unit, foe)
                foe.blows += 1
        action fight during battle:
            a.blows += 1
    """
    assert hit_points(odds_for(text)) == by_rounds(7)


@pytest.mark.parametrize(
    "lines",
    [
        "b.hp -= sum(if roll D6 >= 5 then 1 else 0 for n in numbers(1, 30))",
        "b.hp -= count((roll D6 for n in numbers(1, 30)) where it >= 5)",
        'let dice = (roll D6 for n in numbers(1, 30))\nsay "{dice}"\n'
        "b.hp -= count(dice where it > b.damage + 3)",
        "let dice = roll D6 30 times\nb.hp -= count(dice where it >= 5)",
        "let faces = roll battle_die 30 times\nb.hp -= occurrences(faces, sword)",
        "let hits = (roll D6 > 4 for n in numbers(1, 30))\n"
        "if any(hits):\n  b.hp -= occurrences(hits, yes)",
    ],
)
def test_thirty_dice_at_once_are_exact(lines):
    expected = Counter()
    for hits in range(31):
        expected[9, max(0, 11 - hits)] += Fraction(comb(30, hits) * 2 ** (30 - hits), 3**30)
    assert hit_points(odds_for(f"action fight during battle:\n{indent(lines, '  ')}")) == expected


def same_as_one_by_one(monkeypatch, text):
    found = []
    for few in (0, 25_000):
        monkeypatch.setattr(odds_module, "FEW_WAYS", few)
        odds = odds_for(text)
        assert odds.exact
        found.append(sorted((repr(sorted_out(o.changes)), o.probability) for o in odds.outcomes))
    assert found[0] == found[1]
    assert len(found[0]) > 1


def sorted_out(changes):
    if not isinstance(changes, dict):
        return changes
    return [(key, sorted_out(changes[key])) for key in sorted(changes)]


@pytest.mark.parametrize(
    "text",
    [
        """
        rule noted:
            on change of unit.hp:
                marks += if unit is a then 1 else 2
        action fight during battle:
            for n in [1, 2, 3]:
                let unit = if roll D6 > 3 then a else b
                unit.hp -= 1
        """,
        """
        action fight during battle:
            let die = roll D6
            let more = die + 1
            for n in [2, 3, 4]:
                if more > n and roll D6 > 3:
                    b.hp -= 1
            a.hp -= die
        """,
        """
        action fight during battle:
            for n in [1, 2, 3]:
                if roll D6 > 4:
                    let cub = create(wolf, red, "0301")
                    strike(cub, b)
                    cub.hp -= n for 1 turn
                else if roll D6 is 1:
                    withdraw(a)
                else:
                    place(a, "0301")
        """,
        """
        action fight during battle:
            let dice = (roll D6 for n in [1, 2, 3])
            b.hp -= (first(dice) otherwise 0) + count(dice where it > 4)
        """,
        """
        action fight during battle:
            let dice = (roll D6 for n in [1, 2, 3])
            b.blows = 3
            b.hp -= count(dice where it > 5 - b.blows)
        """,
    ],
    ids=["order of writes", "one roll in two names", "new pieces", "first die", "changed test"],
)
def test_merging_keeps_apart_what_later_rules_can_tell_apart(monkeypatch, text):
    same_as_one_by_one(monkeypatch, text)


def test_ways_that_never_merge_are_sampled(monkeypatch):
    monkeypatch.setattr(odds_module, "BRANCHES", 100)
    odds = odds_for("action fight during battle:\n  for n in numbers(1, 9):\n    marks += roll D6")
    assert (odds.exact, odds.samples) == (False, 20)


def test_a_fault_in_a_long_fight_names_its_line():
    text = FIGHTS["a loop that calls a procedure"].replace('say "round {n}"', "a.blows = 1 / b.hp")
    with pytest.raises(RuleError, match=r"mod1\.yaml:13:.*divides by zero"):
        odds_for(text)


def test_a_story_is_one_that_leads_to_its_outcome():
    odds = odds_for(FIGHTS["a loop that calls a procedure"])
    assert odds.story == ["round 1"]
    for outcome in odds.outcomes:
        assert outcome.story.count("b bear rolls 1 to 20") == outcome.losses.get("a", 0)


def test_a_roll_is_named_only_as_far_as_it_matters(tmp_path):
    text = """
        action shrug during battle:
            let die = roll D6
            say "the roll is {die}"
            a.blows = die * 0 + 1
        action grumble during battle:
            if roll D6 is 1:
                say "a miss"
            a.blows = 1
        action fight during battle:
            let die = roll D6
            say "the roll is {die}"
            b.hp -= if die * 2 in [2, 4, 12] then 1 else 0
    """
    stories = {o.losses.get("b", 0): o.story for o in odds_for(text).outcomes}
    assert stories == {1: ["the roll is 1 to 2 or 6"], 0: ["the roll is 3 to 5"]}
    (path := tmp_path / "arena.yaml").write_text(ARENA + rules(dedent(STRIKE) + dedent(text)))
    assert "100.0%  the roll is anything\n" in command("odds", path, "shrug").out
    assert "a miss" not in command("odds", path, "grumble").out
