"""Each limit gives a clear refusal, and any text gives a result or a MelthoenError."""

import os
import random
import re
from contextlib import suppress

import pytest

from melthoen.core.diagnostics.errors import MelthoenError
from melthoen.core.packs import limits
from melthoen.core.packs.provenance import describe, sections
from melthoen.core.packs.schema import pack_schema


def lines(head, line, count):
    return head + "\n" + "".join(line.format(n=n, next=n + 1) + "\n" for n in range(count))


BEYOND = {
    "100,000 values": lines("a0: &a0 [x]", "a{next}: &a{next} [*a{n}, *a{n}, *a{n}]", 20),
    "40 deep": lines("regiments:\n  r50: {}", "  r{n}: {{extends: r{next}}}", 50),
    "200 kinds": lines("kinds:", "  k{n}: {{singular: s{n}}}", limits.KINDS),
    "500 variables": lines("variables:\n  game:", "    v{n}: flag", limits.FIELDS),
    "200 phases": lines("phases:", "  p{n}: {{}}", limits.PHASES),
    "32 sides": lines("requires: [duel]\nsides:", "  s{n}: {{home: west}}", limits.SIDES),
    "1,000 on a side": lines("map:\n  rows:", "    - w", limits.MAP_SIDE + 1),
    "100,000 hexes": lines("map:\n  rows:", "    - " + "w " * 400, 251),
    "5,000 pieces": lines("sides:\n red:\n  units:", "  - type: rabble", limits.PIECES),
    "at most 10000": "turns: 10001",
    "at most 1000": "dice: {big: {sides: 1001}}",
    "after 100 errors": lines("units:\n  rabble:", "    x{n}: 1", 200),
}


@pytest.mark.parametrize("words", BEYOND)
def test_beyond_a_limit(faults, words):
    assert words in faults(BEYOND[words])[-1]


MOD = """\
version: "1.0"
kinds:
  cards: {singular: card, fields: {cost: {type: number, per: classes, default: 1}, effect: code}}
  units: {fields: {hand: {type: list of card, default: []}, goal: {type: area, optional: yes}}}
variables:
  game: {deck: {type: table of card, default: {1-3: ace}}, hero: {type: unit, optional: yes}}
  hex: {trap: {type: flag, default: no, layer: traps, look: {colour: red}}}
cards: {ace: {effect: "1", source: {all: designed}}, two: {extends: ace, cost: {foot: 2}}}
units: {x: {extends: pikemen, hand: {add: [ace]}, goal: [road, mill]}}
terrain: {snow: {symbol: s, cost: 2}}
phases: {dawn: {before: fire, tags: [a]}}
constants: {k: 1/3}
tables:
  melee_table: {rows: {1-2: {3:1: 0/3}}}
  t: {type: card, columns: [foot, mounted], rows: {1 or less: [ace, two]}}
remove: [units.slingers, sides.red.units.r2]
start: {hero: r1}
victory: [{side: red, hold: A1-B1}]
sides: {player 1: {units: {add: [{type: x, resistance: {arrows: 1}}]}}}
map: {traps: [A1-B1], terrain: {A1-B2: s}, edges: {ford: [[A1-B1, A1-B2]]}, legend: {7: wood}}
"""
ODDITIES = ["[]", "{}", "~", "[[a]]", "{a: b}", "none", "{add: [x]}", "-1", "1/0", '""', "never"]
ODDITIES += ["units", "sides", "side", "unit", "hex", "rows", "remove", "name", "type", "look", "²"]


def mutated(text, dice):
    """The text with a few of its words and bracketed values changed."""
    for _ in range(dice.randint(1, 3)):
        parts = list(re.finditer(dice.choice([r"[\w-]+", r"\{[^{}]*\}|\[[^\[\]]*\]"]), text))
        part = dice.choice(parts)
        new = dice.choice([dice.choice(ODDITIES), dice.choice(parts)[0]])
        text = text[: part.start()] + new + text[part.end() :]
    return text


@pytest.mark.slow
def test_any_pack_gives_a_result_or_an_error(attempt, load, duel):
    """MELTHOEN_FUZZ sets the number of rounds for a longer run."""
    load(MOD)
    faulty = sound = 0
    for seed in range(int(os.environ.get("MELTHOEN_FUZZ", 150))):
        dice = random.Random(seed)
        mod, scenario = MOD, dice.choice([duel, duel, duel, None])
        if scenario and dice.random() < 0.3:
            scenario = mutated(scenario, dice)
        else:
            mod = mutated(mod, dice)
        with suppress(MelthoenError):
            content = attempt(mod, scenario=scenario)
            faulty += bool(content.problems)
            if not content.problems:
                sound += 1
                assert pack_schema(content) and all(describe(content, s) for s in sections(content))
    assert faulty and sound
