"""Small positions of the base game."""

import json

import pytest
from support import game_of


def _pieces(prefix, pieces):
    found = []
    for number, piece in enumerate(pieces, 1):
        type, at, *more = piece
        found.append({"id": f"{prefix}{number}", "type": type, "at": at} | dict(*more))
    return found


@pytest.fixture(scope="session")
def drill():
    """A game from a map and two lists of (type, hex[, values]), which become r1... and b1...."""

    def drill(map, red, blue, *mods, **start):
        sides = {
            "red": {"home": "west", "units": _pieces("r", red)},
            "blue": {"home": "east", "units": _pieces("b", blue)},
        }
        scenario = {"scenario": "drill", "turns": 3, "map": map, "start": start, "sides": sides}
        return game_of(json.dumps(scenario), *mods)

    return drill
