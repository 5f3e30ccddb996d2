"""What the commands share: their usual options, loading, and writing to the terminal."""

import json
import sys
from collections.abc import Iterable
from typing import Annotated, Any

import typer

from melthoen.core.errors import Problem, printable
from melthoen.core.packs.reading import read_packs
from melthoen.core.play.game import Game

Scenario = Annotated[str, typer.Argument(help="A scenario's id or path.", show_default=False)]
Mods = Annotated[
    list[str] | None,
    typer.Option("--mod", metavar="PACK", help="A mod's id or path. May be repeated."),
]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="PATH=VALUE", help="Try a figure, such as units.pikemen.strength=10."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document instead.")]


def say(text: str = "") -> None:
    """Write to standard output. Control characters in a user's text are spelt out."""
    print(printable(text))


def note(text: str) -> None:
    """Write to standard error."""
    print(printable(text), file=sys.stderr)


def say_json(data: Any) -> None:
    print(json.dumps(data, indent=2))


def report(problems: Iterable[Problem]) -> None:
    for problem in problems:
        note(str(problem))


def load_game(target: str | None, mods: list[str] | None, settings: list[str] | None) -> Game:
    """Load, and show any warnings."""
    game = Game(read_packs(target, mods or (), settings or ()))
    report(game.warnings)
    return game
