from pathlib import Path

import pytest
from support import game_of, problems_of, rules

SORTIE = (Path(__file__).parents[2] / "fixtures" / "sortie.yaml").read_text()


@pytest.fixture
def sortie():
    """Gives the game, with a mod of some rules and some YAML."""
    return lambda text="", yaml="": game_of(SORTIE, rules(text, yaml) + "\nrequires: [sortie]")


@pytest.fixture
def error_in():
    """Gives the one error of such a mod: its line of text, its message and its hint."""

    def find(text="", yaml=""):
        problems = problems_of(SORTIE, rules(text, yaml) + "\nrequires: [sortie]")
        (error,) = (problem for problem in problems if problem.severity == "error")
        return f"{error.span.line_text.strip()} | {error.message} | {error.hint}"

    return find
