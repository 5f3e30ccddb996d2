"""Any text of rules gives a game or a `MelthoenError`, and so does playing that game."""

import os
import random
import re
from pathlib import Path

import pytest
from support import DUEL, game_of, rules

from melthoen import MelthoenError

pytestmark = pytest.mark.slow

ROUNDS = int(os.environ.get("MELTHOEN_FUZZ", 40))
SCENARIO = DUEL.replace("melee_1", "movement_1").replace("turns: 6", "turns: 2")
BASE = Path(__file__).parents[3] / "rules" / "melthoen"
DECLARATIONS = [
    text
    for path in sorted(BASE.glob("*.rules"))
    if path.stem != "retired"
    for text in re.split(r"\n\n(?=\w)", path.read_text(encoding="utf-8"))[1:]
]
TOKEN = re.compile(r'"[^"\n]*"|\w+|[^\w\s]')
ODD = [
    "never",
    "nothing",
    "[]",
    "0",
    "-1",
    "1/3",
    "it",
    "r1",
    "hexes",
    "for 1 turn",
    "{",
    "“",
    "\t",
]

ATOMS = [
    *("unit", "unit.hex", "r2", "b1", "units", "hexes", "my units", "enemy units", "my side", "N"),
    *("0", "2", "-3", "1/3", "never", "yes", "nothing", "[]", '"A1-B1"', "weather", "terrain.wood"),
    *("unit.strength", "unit.weapon", "unit.type", "roll K10", "turn", "attacked", "sides", "west"),
    *("routes(unit, 3)", "unit.resistance", "weather.next", "melee_table[1, 1]", "skipped"),
]
FORMS = [
    *(
        f"(@ {sign} @)"
        for sign in ("+", "-", "*", "/", "is", "in", "<", "and", "otherwise", "where")
    ),
    *(f"{name}(@)" for name in ("count", "sum", "min", "first", "last", "any", "area", "distinct")),
    *(
        f"{name}(@, @)"
        for name in ("distance", "within", "max", "first", "numbers", "line", "around")
    ),
    *(
        f"{name}(@, @)"
        for name in ("routes", "turned", "neighbour", "remainder", "hexside", "ring")
    ),
    *("(if @ then @ else @)", "[@, @]", "@[@]", "(@ exists)", "(@ sorted by @)", "(pick from @)"),
    *("(@ for it in @)", "@.hex", "@.side", "@.units", "@.cost", "(@ is empty)", "lasting(@)"),
    *("ray(@, N, @)", "round_up(@)", "player(@)", "shooting_table[@]", "path_length(@, @, @)"),
]
LINES = [
    *('say "{@}"', "unit.strength = @", "attacked += @", "unit.moves_left -= @ for @ turns"),
    *("let x = @", "for x in @:\n            wound(unit, 1)", "place(@, @)", "skipped -= @"),
]


def play(text, dice):
    """Whether the rules loaded."""
    try:
        game = game_of(SCENARIO, rules(text))
    except MelthoenError as error:
        assert str(error)
        return False
    try:
        state = game.start(explain=dice.random() < 0.3)
        while not state.finished and state.decisions < 25:
            action = dice.choice(state.legal_actions())
            if dice.random() < 0.1:
                state.odds(action).as_json()
            state.apply(action)
            assert state.events
            assert game.restore(state.to_json()).hash == state.hash
    except MelthoenError as error:
        assert "saved position" not in str(error), text
    return True


def mutated(dice):
    text = dice.choice(DECLARATIONS)
    for _ in range(dice.choice([1, 1, 2])):
        token = dice.choice(list(TOKEN.finditer(text)))
        new = dice.choice([*TOKEN.findall(text), *ODD, "", "", ""])
        text = text[: token.start()] + new + text[token.end() :]
    return f"replace {text}"


def filled(dice, template, depth):
    def part(_):
        deeper = depth and dice.random() < 0.6
        return filled(dice, dice.choice(FORMS), depth - 1) if deeper else dice.choice(ATOMS)

    return re.sub("@", part, template)


def invented(dice):
    """Random lines, less those that the checker turns down, so that the rest get to run."""
    lines = [filled(dice, dice.choice(LINES), 2).replace('{"', "{ ") for _ in range(60)]
    found = [f"rule r{at}:\n    after move:\n        {line}\n" for at, line in enumerate(lines)]
    try:
        game_of(SCENARIO, rules("".join(found)))
    except MelthoenError as error:
        faulty = {problem.span.line_text.strip() for problem in error.problems}
        found = [text for text in found if text.split("\n")[2].strip() not in faulty]
    return "".join(dice.sample(found, min(4, len(found))))


def test_mutated_rules_give_a_game_or_a_clear_error():
    loaded = [play(mutated(dice), dice) for dice in map(random.Random, range(3 * ROUNDS))]
    assert any(loaded) and not all(loaded)


def test_invented_rules_give_a_game_or_a_clear_error():
    loaded = [play(invented(dice), dice) for dice in map(random.Random, range(ROUNDS // 3))]
    assert sum(loaded) > len(loaded) / 2
