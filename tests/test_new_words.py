"""A word that the engine has gained since version 1.0 yields to a pack that had taken it.

Each pack here gives one sort of thing every such name, and loads under version 1.0. It must play
just as it does when those names are spelt in a way that means nothing to the engine.
"""

import json
import re
from pathlib import Path

import pytest
from support import DUEL, game_of, rules

from melthoen.core.language import built_ins, members, names
from melthoen.core.packs import kinds, pack_tree, validation
from melthoen.core.packs.loading import engine_pack
from melthoen.grammar.tokens import KEYWORDS

FIRST_WORDS = Path(__file__).parent / "fixtures" / "first_words.txt"
UNLISTED = {"change", "faces", "identifies", "link", "links", "spots"}
"""Words that are in none of the lists below."""


def engine_words():
    declared = r"^(?:value|procedure|event|type|window|rule|law|action) (\w+)|^ *(\w+):"
    in_pack = (re.findall(declared, file.text, re.MULTILINE) for file in engine_pack().files)
    words = {word for found in in_pack for pair in found for word in pair}
    words |= {*KEYWORDS, *built_ins.FUNCTIONS, *names.BUILT_IN, *UNLISTED}
    words |= {name for its in members.BUILT_IN.values() for name in its}
    words |= {*pack_tree.TOP_KEYS, *kinds.MAP_KEYS, *kinds.RECORD_KEYS}
    words |= {*validation.FIELD, *validation.VARIABLE}
    return {word for word in words if word[:1].isalpha()}


NEW = sorted(engine_words() - set(FIRST_WORDS.read_text().split()))

GAME = """
scenario: old
requires: []
turns: 2
dice: {D6: {sides: 6}}
terrain: {plain: {}}
hexsides: {wall: {}}
units: {foot: {}}
phases: {one: {player: 1, tags: [main]}, two: {player: 2, tags: [main]}}
variables: {game: {tally: {type: number, default: 0}}}
map: {rows: [plain plain plain, plain plain plain]}
sides:
  red: {units: [{id: r1, type: foot, at: 0101}]}
  blue: {units: [{id: b1, type: foot, at: 0302}]}
rules: |
  optional window pause
  action wait during pause: tally += 1
  action go during main:
      choose unit from my units
      choose route from routes(unit, 1)
      walk(unit, route)
      say "{unit} has {tally}"
"""
NUMBER = "{type: number, default: 2}"
USES = {
    "values about a side and a piece": {
        "rules": "value @(side, unit) = no\nrule r_@:\n    set @ to no when unit is present",
        "does": "if not @(my side, unit): tally += 1",
    },
    "values about two hexes": {
        "rules": "value @(a: Hex, b: Hex) = 2",
        "does": "tally += @(r1, b1)",
    },
    "values about a piece": {
        "rules": "value @(unit) = yes",
        "does": "if unit is @ and unit.@: tally += 1",
    },
    "plain values": {"rules": "value @ = 2\nrule r_@:\n    add 1 to @", "does": "tally += @"},
    "procedures": {
        "rules": "procedure @(n: Number = 1): tally += n\nrule r_@:\n    before @: n += 1",
        "does": "@\n@(2)\n@ (3)\n@ (count([pick from units otherwise r1]))",
    },
    "events": {"rules": "event @\nrule r_@:\n    on @: tally += 1", "does": "raise @"},
    "windows": {
        "rules": 'optional window @\naction a_@ during @: stop\nrule @:\n  on pass of @: say "@"',
        "does": "offer @ to my side",
    },
    "actions": {
        "rules": "action @ during main: tally += 1\nrule r_@:\n    forbid @ when turn is 2"
    },
    "rules": {"rules": "rule @:\n    add 1 to score"},
    "types": {"rules": "type @(n: Number)", "does": "tally += @(2).n"},
    "variables of the game": {
        "variables.game": f"@: {NUMBER}",
        "does": "@ = @ + 1\n@ += roll D6 for @ turns\nif @ > 1: @ -= 1\ntally += @",
    },
    "lists": {
        "variables.game": "@: {type: list of number, default: [1, 2]}",
        "does": "@ += 3\ntally += (draw from @ otherwise 0) + count(@ where it > 1)",
    },
    "variables of a piece": {
        "variables.unit": f"@: {NUMBER}",
        "does": "unit.@ += 1\ntally += unit.@",
    },
    "variables of a side": {"variables.side": f"@: {NUMBER}", "does": "tally += my side.@"},
    "layers of the map": {
        "variables.hex": "@: {type: flag, default: no, layer: @}",
        "map": "@: [0201]",
        "does": "tally += count(hexes with @)",
    },
    "constants": {"constants": "@: 2", "does": "tally += @"},
    "tables": {"tables": "@: {rows: {1: 2}}", "does": "tally += @[1]"},
    "regions": {"regions": "@: [0201]", "does": "tally += count(@)"},
    "sections": {
        "kinds": "@: {singular: one_@, fields: {size: number}}",
        "": "@: {of_@: {size: 2}}",
        "does": "tally += sum((all @).size)",
    },
    "singulars": {
        "kinds": "all_@: {singular: @}",
        "": "all_@: [of_@]",
        "rules": "value v_@(@) = 1",
        "does": "tally += v_@(of_@)",
    },
    "fields": {
        **{
            f"kinds.{kind}.fields": f"@: {NUMBER}"
            for kind in ("dice", "units", "terrain", "hexsides")
        },
        **{f"kinds.{kind}.fields": f"@: {NUMBER}" for kind in ("phases", "sides")},
        "look_fields": f"@: {NUMBER}",
        "dice.D6": "@: 3",
        "does": "tally += D6.@ + unit.@ + unit.hex.terrain.@ + wall.@ + phase.@ + red.@ + roll D6",
    },
    "ids": {"units": "@: {}", "dice": "@: {sides: 4}", "does": "if unit is not @: tally += roll @"},
    "pieces": {"sides.red.units": "@: {type: foot}", "does": "if @ is waiting: tally += 1"},
    "phases": {
        "phases": "@: {}",
        "rules": "rule r_@:\n    on end of @ phase when phase is @: tally += 1",
    },
    "names within a rule": {
        "does": "let @ = my side\n@ = red\noffer pause to @\nfor @ in [1]: tally += @"
    },
    "choices": {"rules": "action a_@ during main:\n    choose @ from [1, 2]\n    tally += @"},
}


def mod_of(use, words):
    """Each key of a use is a path in the pack, or `rules`, or `does` for lines that follow `go`."""
    tree, lines = {}, ["requires: [old]"]
    for path in use.keys() - {"rules", "does"}:
        branch = tree
        for key in filter(None, path.split(".")):
            branch = branch.setdefault(key, {})
        branch |= dict.fromkeys(use[path].replace("@", word) for word in words)

    def write(branch, margin):
        for key, inner in sorted(branch.items(), key=lambda pair: pair[0].replace("zz", "")):
            lines.append(f"{margin}{key}{':' * bool(inner)}")
            write(inner or {}, margin + "  ")

    write(tree, "")
    code = [use.get("rules", "").replace("@", word) for word in words]
    for at, word in enumerate(words if "does" in use else ()):
        does = use["does"].replace("@", word).replace("\n", "\n        ")
        code.append(f"rule doing_{at}:\n    after go:\n        {does}")
    return rules("\n".join(code), "\n".join(lines))


def record_of_play(mod):
    state, record = game_of(GAME, mod).start(seed=1), []
    for at in range(8):
        legal = state.legal_actions()
        state.apply(legal[-1 if at % 3 == 2 else 0])
        record += [
            [*map(str, legal)],
            [event.text for event in state.events],
            state.evaluate("tally"),
        ]
        record.append(state.position()["units"])
        if state.finished:
            break
    return json.dumps(record).replace("zz", "")


def test_the_new_words_are_found():
    assert {"deal", "groups", "next", "offered", "repeating", "times"} < set(NEW)


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_a_pack_keeps_its_own_names(use):
    meaningless = [f"{word}zz" for word in NEW]
    assert record_of_play(mod_of(use, NEW)) == record_of_play(mod_of(use, meaningless))


@pytest.mark.parametrize(
    ("yaml", "line", "tally"),
    [
        ("phases: {one: {tags: [main, phase]}}", "on end of phase: tally += 1", 1),
        (
            "constants: {main: {type: phase, value: two}}",
            "on end of main when phase is main: tally += 1",
            1,
        ),
        ("phases: {two: {tags: [main, one]}}", "on end of main when phase is one: tally += 1", 1),
        ("", "on end of one: tally += if 1is 1and 2in [2]then 3else 4for 2turns", 3),
    ],
)
def test_old_words_keep_their_old_meanings(yaml, line, tally):
    state = game_of(GAME, rules(f"rule old:\n    {line}", f"requires: [old]\n{yaml}")).start()
    state.apply("end")
    state.apply("end")
    assert state.evaluate("tally") == tally


def test_an_installed_pack_keeps_a_tag_that_a_mod_has_given_to_a_phase_as_its_id():
    state = game_of(DUEL, "phases: {drawn: {}}\nstart: {phase: none}", mods=["chit_pull"]).start()
    assert state.phase == "chit_movement"
    assert state.evaluate("chit exists and phase_side is chit.side")
