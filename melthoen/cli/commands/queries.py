"""The `moves`, `odds` and `eval` commands: questions about a scenario's start or a saved game."""

from typing import Annotated

import typer

from melthoen.cli.common import (
    AsJson,
    Lang,
    Mods,
    Settings,
    load_game,
    report,
    report_start,
    say,
    say_json,
    say_lines,
)
from melthoen.core.api import IllegalAction, State, explanations
from melthoen.core.api.files import shown
from melthoen.core.api.seen import seen_by
from melthoen.saves import is_save
from melthoen.saves.campaign import saved_position
from melthoen.terminal.legal_orders import move_lines
from melthoen.terminal.odds import odds_lines, why_as_json, why_lines
from melthoen.terminal.text import value_text

Target = Annotated[
    str,
    typer.Argument(metavar="SCENARIO", help="A scenario's id or path, or a save."),
]
Seed = Annotated[
    int, typer.Option(metavar="N", help="For any dice that a scenario rolls as it starts.")
]


def _position(target: str, mods: list[str] | None, settings: list[str] | None, seed: int) -> State:
    if not is_save(target):
        report_start(game := load_game(target, mods, settings))
        return game.start(seed)
    state = saved_position(target, mods or (), settings or ())
    if mods or settings:
        report(state.game.warnings)
    return state


def moves(
    target: Target,
    unit: Annotated[str, typer.Argument(help="A piece's id.")],
    seed: Seed = 0,
    mods: Mods = None,
    settings: Settings = None,
    as_json: AsJson = False,
    lang: Lang = None,
) -> None:
    """Show where a unit can end its move, as if its phase had just begun."""
    state = _position(target, mods, settings, seed)
    found = state.moves(shown(unit))
    if as_json:
        say_json({"moves": found})
    else:
        say_lines(move_lines(state, shown(unit), found))


def odds(
    target: Target,
    order: Annotated[list[str], typer.Argument(metavar="ORDER", help="A legal order.")],
    why: Annotated[
        list[str] | None,
        typer.Option(metavar="RULE", help="Say which condition lets a rule fire, or stops it."),
    ] = None,
    seed: Seed = 0,
    mods: Mods = None,
    settings: Settings = None,
    as_json: AsJson = False,
    lang: Lang = None,
) -> None:
    """Show how an order can turn out, and the rule behind each number."""
    state, text = _position(target, mods, settings, seed), shown(" ".join(order))
    verdicts = {rule: explanations.why(state, text, rule) for rule in why or ()}
    reasons = [line for pair in verdicts.items() for line in ("", *why_lines(state, *pair))]
    try:
        found = state.odds(text)
    except IllegalAction:
        if not as_json:
            say_lines(reasons[1:])
        raise
    if as_json:
        say_json(found.as_json() | {"why": [why_as_json(*v) for v in verdicts.items()]})
    else:
        say_lines([*odds_lines(seen_by(state, state.side), found), *reasons])


def evaluate(
    target: Target,
    formula: Annotated[
        list[str],
        typer.Argument(metavar="EXPRESSION", help='Such as "distance(r1, b1)".'),
    ],
    seed: Seed = 0,
    mods: Mods = None,
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Work out an expression of the rules language."""
    value = _position(target, mods, settings, seed).evaluate(shown(" ".join(formula)))
    if as_json:
        say_json({"value": value})
    else:
        say(value_text(value))
