"""Random fights, whose odds must be the same with equal states merged and with none merged."""

import random
from textwrap import indent
from unittest.mock import Mock

import pytest
from support import game_of, rules

from melthoen.core.play import odds as odds_module
from melthoen.core.runtime.merged_ways import TooManyWays
from melthoen.core.runtime.snapshots import hashable

ARENA = """
scenario: arena
requires: []
turns: 2
variables:
  unit: {hp: {type: whole number, default: 3, minimum: 0}}
  hex: {mud: {type: flag, default: no}}
  game:
    notes: {type: list of whole number, default: []}
    bag: {type: list of whole number, default: [1, 1, 2]}
report: {strength: hp}
dice: {D2: {sides: 2}, D3: {sides: 3}, 2D2: {sides: 2, count: 2}}
terrain: [plain]
units: [wolf]
phases: {battle: {player: 1}}
map: {rows: [plain plain plain plain]}
sides:
  red: {units: [{id: a, type: wolf, at: "0101"}]}
  blue: {units: [{id: b, type: wolf, at: "0401"}]}
"""
FORMS = {
    "unit": ["a", "b", "unit"],
    "plain": ["1", "2", "x", "y", "x + 1", "{unit}.hp", "count(notes)", "min(y, 2)"],
    "dice": ["(roll D3 for k in [1, 2])", "(roll D2 2 times)", "(roll D2 + y for k in [0, 1])"],
    "number": [
        *("{plain}", "{plain}", "roll D3", "roll 2D2 - 1", "roll D2 + y", "sum({dice})"),
        *("count({dice} where it > {plain})", "(draw from bag otherwise 0)", "luck({plain})"),
        *("(max({dice}) otherwise 0)", "(last({dice}) otherwise 0)"),
    ],
    "test": ["{number} > {plain}", "roll D3 is 2", "y <= 2", "{unit} is present", "x > y"],
    "line": [
        *("{unit}.hp -= {number}", "{unit}.hp += 1", "x = {number}", "x += 1", "notes += {plain}"),
        *('say "{{x}} {{y}}"', 'say "{{y * 2}}"', "{unit}.hp -= 1 for 1 turn", "halt({unit})"),
        *("{unit}.hex.mud = {test}", 'place({unit}, "0201")', 'create(wolf, red, "0301")'),
        *("CALL", "CALL", "if {test}: stop", "for way in routes(a, 2): walk(a, way)"),
        "if yes:\n  let pool = {dice}\n  x += 1\n  {unit}.hp -= count(pool where it >= x)",
    ],
}


def fill(chance, kind):
    class Gaps(dict):
        def __missing__(self, kind):
            return fill(chance, kind)

    return chance.choice(FORMS[kind]).format_map(Gaps())


def block(chance, calls, depth):
    lines = []
    for _ in range(chance.randint(1, 3 - (depth == 0))):
        head = chance.choice(["", "", "if", "else", "for"]) if depth else ""
        if head == "for":
            lines += ["for n in numbers(1, min(2, x)):", block(chance, calls, depth - 1)]
        elif head:
            lines += [f"if {fill(chance, 'test')}:", block(chance, calls, depth - 1)]
            lines += ["else:", block(chance, calls, depth - 1)] if head == "else" else []
        else:
            lines.append(fill(chance, "line").replace("CALL", chance.choice(calls)))
    return indent("\n".join(lines), "  ")


def fight(seed):
    chance = random.Random(seed)

    def body(calls, depth, y="1"):
        return f"  let x = 2\n  let y = {y}\n{block(chance, calls, depth)}\n"

    quiet = ["notes += 7"]
    return (
        "procedure luck(n: Number) gives Number:\n  if roll D2 is 1: return n\n  return 0\n"
        f"procedure blow(unit):\n{body(quiet, 1)}"
        f"action fight during battle:\n  let unit = b\n{body(['blow(a)', 'blow(b)'], 2, 'roll D3')}"
        "rule answer:\n on change of unit.hp when new < old and count(notes) < 3:\n"
        f"  notes += if unit is a then 8 else 9\n{body(quiet, 0)}"
        "rule ambush:\n on enter when hex.mud: halt(unit)\n"
        "rule snipe:\n on enter:\n  if roll D2 is 1: halt(unit)\n"
    )


def both_ways(seed, patch):
    """The odds with and without merging, or None if there are too many ways to compare."""
    state, found = game_of(ARENA, rules(fight(seed))).start(), []
    patch.setattr(odds_module, "_TRACED_RUNS", 0)
    if not odds_module.each_way(state._play.copy(), "fight", lambda *_: None, 400):
        return None
    for few in (0, 400):
        patch.setattr(odds_module, "FEW_WAYS", few)
        patch.setattr(odds_module, "_FEW_FORKS", few)
        found.append({hashable(o.changes): o.probability for o in state.odds("fight").outcomes})
    return found


@pytest.mark.slow
def test_merging_changes_no_chance(monkeypatch):
    merged = Mock(wraps=odds_module.each_merged_way)
    monkeypatch.setattr(odds_module, "each_merged_way", _never_giving_up(merged))
    compared = [
        pair for seed in (*range(20, 30), 95, 110) if (pair := both_ways(seed, monkeypatch))
    ]
    assert merged.call_count == len(compared) > 5
    assert [with_it for with_it, _ in compared] == [without for _, without in compared]


def _never_giving_up(merge):
    def run(*arguments):
        try:
            merge(*arguments)
        except TooManyWays:
            pytest.fail("merging gave up, so nothing would be compared")

    return run
