"""Everything in the base game says where it comes from, and the manual counts it right."""

from collections import Counter
from pathlib import Path

import pytest
from support import DUEL, game_of

MARKS = ("printed", "inferred", "designed")
PAGE = Path(__file__).parents[2] / "docs" / "melthoen.md"


@pytest.fixture(scope="module")
def game():
    return game_of(DUEL)


def of_play(things):
    """Those of the base game, less the hints for bots."""
    files = ((thing, thing.span.source.name) for thing in things)
    return [thing for thing, file in files if file.startswith("melthoen/") and "judge" not in file]


def sources(game):
    content = game.content
    records = {name: of_play(found.values()) for name, found in content.records.items()}
    units = [unit for unit in records["units"] if unit["fights"]]
    grounds = [*records["terrain"], *records["hexsides"], *records["weather"]]
    figures = of_play([*content.constants.values(), *content.tables.values()])

    def fields(among, names):
        return [found.sources.get(name, found["source"]) for found in among for name in names]

    armoured = [unit for unit in units if any(unit["resistance"].values())]
    return {
        "units: strength and movement": fields(units, ("strength", "movement")),
        "units: resistances": fields(armoured, ("resistance.arrows", "resistance.bolts")),
        "units: endurance and loyalty": fields(units, ("endurance", "loyalty")),
        "weapon ranges": fields(records["weapons"], ["range"]),
        "buildings": [building["source"] for building in records["buildings"]],
        "phases": [phase["source"] for phase in records["phases"]],
        "terrain, hexsides and weather": [record["source"] for record in grounds],
        "constants and tables": [figure.source for figure in figures],
        "actions": [action.source for action in of_play(game.rules["action"].values())],
        "rules": [rule.source for rule in of_play(game.rules["rule"].values())],
    }


def test_every_declaration_has_a_mark_and_a_description(game):
    kinds = ("rule", "value", "procedure", "action", "window", "type")
    found = of_play(declared for kind in kinds for declared in game.rules[kind].values())
    assert found
    assert [d.name for d in found if not (d.source.startswith(MARKS) and d.description)] == []


def test_the_manual_gives_the_counts_of_the_marks(game):
    rows = []
    for what, marks in sources(game).items():
        counts = Counter(mark.split()[0] for mark in marks)
        assert set(counts) <= set(MARKS)
        rows.append(f"| {what} | {' | '.join(str(counts[mark]) for mark in MARKS)} |")
    table = "\n".join(rows)
    assert table in PAGE.read_text("utf-8"), f"the table should read:\n{table}"
