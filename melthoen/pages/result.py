"""How a finished game's scores come about."""

from typing import Any

from melthoen.core.api import State, tr
from melthoen.core.api.explanations import account
from melthoen.pages.descriptions import heading
from melthoen.pages.status import aims_of


def score_lines(state: State, side: int) -> list[dict[str, Any]]:
    """Each aim with its points, and then each other rule that has a part in a side's score."""
    aims = aims_of(state, side)
    lines = [
        {"name": aim["name"], "about": aim["about"], "working": aim["points"], "points": aim["sum"]}
        for aim in aims
        if "sum" in aim
    ]
    whole = account(state, "score", side)
    for line in whole.lines if whole else ():
        rule = state.game.rules["rule"].get(line.rule or "")
        if line.amount != "0" and not (aims and rule and "tally(" in rule.text):
            name, about = (heading(line.words), rule.description) if rule else (tr("Points"), "")
            points = line.amount.replace("x", "×").removeprefix("+")
            lines.append({"name": name, "about": about, "working": "", "points": points})
    return lines
