"""What the commands share: their usual options, loading, and writing to the terminal."""

import errno
import json
import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Annotated, Any, TextIO

import typer

from melthoen.core.api import Game, MelthoenError, PackError, Problem, command_line, printable
from melthoen.core.api.campaigns import Playable, games_of, names_a_campaign
from melthoen.core.api.packs import read_scenario
from melthoen.core.api.translation import ENGLISH, language, language_code, load_phrasebook, speak

Scenario = Annotated[str, typer.Argument(help="A scenario's id or path.")]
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
Force = Annotated[
    bool, typer.Option("--force", help="Replace a file even if it is not an earlier output.")
]


def checked_language(typed: str | None) -> str:
    if typed is None:
        return ENGLISH
    if (code := language_code(typed.strip())) is None:
        raise typer.BadParameter("give the code of a language, such as pl, de or pt_BR")
    return code


def _speak(typed: str | None) -> str:
    speak(code := checked_language(typed))
    return code


Lang = Annotated[
    str | None,
    typer.Option("--lang", metavar="CODE", callback=_speak, help="The language, such as pl."),
]
"""It takes effect as the command line is read, so a command need only list it."""

INTERRUPTED = 130
"""The exit status after Ctrl-C."""
_NO_READER = (errno.EPIPE, errno.EINVAL, errno.EIO)
"""A closed pipe, the same on Windows, and a closed terminal."""
_discarded: list[TextIO] = []


def say(text: str = "") -> None:
    """Write to standard output. Control characters in a user's text are spelt out."""
    _write(sys.stdout, printable(text))


def note(text: str) -> None:
    """Write to standard error."""
    _write(sys.stderr, printable(text))


def say_lines(lines: Iterable[str], write: Callable[[str], None] = say) -> None:
    if told := list(lines):
        write("\n".join(told))


def say_json(data: Any) -> None:
    _write(sys.stdout, json.dumps(data, indent=2))


def _write(stream: TextIO | None, text: str) -> None:
    """A pipe that closes early ends the output, not the command, which may have files to write."""
    if stream is None:
        return
    try:
        print(text, file=stream, flush=True)
    except OSError as error:
        discard(stream)
        if stream is sys.stdout and error.errno not in _NO_READER:
            raise MelthoenError(f"the output cannot be written: {error.strerror}") from error


def discard(stream: TextIO) -> None:
    """Send all that a stream holds, and is given later, nowhere."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    _discarded.append(stream)


def is_heard() -> bool:
    """Whether anything still reads standard output."""
    return sys.stdout not in _discarded


def report(problems: Iterable[Problem]) -> None:
    for problem in problems:
        note(str(problem))


def report_on(game: Playable) -> None:
    """Show the warnings about a game's packs, and name the mods that it cannot use."""
    from melthoen.modding.idle_mods import idle_mods

    report([*game.warnings, *(idle_mods(game) if isinstance(game, Game) else ())])
    if (code := language()) != ENGLISH and not load_phrasebook(game.sources):
        hint = f"melthoen translate PACK --lang {code} starts a translation"
        note(f"note: nothing here is translated into {code}; {hint}")


def load_game(target: str, mods: list[str] | None, settings: list[str] | None) -> Game:
    """Load, and show any warnings."""
    try:
        game = Game(read_scenario(target, mods or (), settings or ()))
    except PackError as error:
        if error.problems[0].span.source.text or not names_a_campaign(target, mods or ()):
            raise
        given = (word for mod in mods or () for word in ("--mod", mod))
        played = command_line("melthoen", "campaign", target, *given)
        first = error.problems[0]
        others = first.hint if "melthoen run" in first.hint else ""
        hint = "; ".join(filter(None, [others, f"to play it as a campaign: {played}"]))
        raise PackError([replace(first, hint=hint)]) from None
    report_on(game)
    return game


def report_start(game: Playable) -> None:
    """Show what `check` would refuse in a scenario that is about to be played."""
    from melthoen.modding.scenario_checks import start_errors

    if errors := [error for one in games_of(game) for error in start_errors(one)]:
        report(errors)
        note("note: melthoen check refuses this scenario; it is played as it stands")


def is_folder(path: str) -> bool:
    return os.path.isdir(path) or path.endswith(("/", os.sep))
