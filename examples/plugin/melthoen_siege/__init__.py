"""An example plugin for Melthoen, which adds catapults and uses every hook once."""

import csv
import io
import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from melthoen import (
    Action,
    Bot,
    Content,
    Event,
    Function,
    Grid,
    MelthoenError,
    Problem,
    State,
    hookimpl,
)

requires_engine = ">=1,<2"

HERE = Path(__file__).parent


@hookimpl
def melthoen_packs() -> dict[str, Path]:
    return {"siege": HERE / "pack"}


@hookimpl
def melthoen_scenarios() -> dict[str, Path]:
    return {"breach": HERE / "scenarios" / "breach.yaml"}


@hookimpl
def melthoen_maps() -> dict[str, Path]:
    return {"gatehouse": HERE / "maps" / "gatehouse.csv"}


@hookimpl
def melthoen_read_map(path: str, read: Callable[[str], bytes]) -> str | None:
    """A map from a spreadsheet: a terrain's symbol or id in each cell, and none in a hole."""
    if not path.lower().endswith(".csv"):
        return None
    try:
        text = read(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise MelthoenError("this is not UTF-8; save it again as CSV UTF-8") from None
    separator = max(",;\t", key=text.count)
    cells = csv.reader(io.StringIO(text, newline=None), delimiter=separator)
    rows = [" ".join(cell.strip() or "-" for cell in row) for row in cells if "".join(row).strip()]
    while rows and all(row.endswith(" -") for row in rows):  # empty columns at the right
        rows = [row[:-2] for row in rows]
    return json.dumps({"rows": rows}, indent=0, ensure_ascii=False)  # JSON is YAML too


def beyond(grid: Grid, origin: int, target: int) -> list[int]:
    farther = grid.distance(origin, target) + 1
    return [hex for hex in grid.neighbours[target] if grid.distance(origin, hex) == farther]


@hookimpl
def melthoen_functions() -> list[Function]:
    signature = "beyond(origin: Hex, target: Hex) gives list of Hex"
    return [Function(signature, beyond, "The neighbours of a target on its far side.")]


@hookimpl
def melthoen_check(content: Content) -> Iterator[Problem]:
    for engine in content.records["engines"].values():
        if engine["shortest"] > engine["longest"]:
            message = f'the engine "{engine.id}" can hit nothing'
            yield Problem(engine.span, message, 'make "shortest" no more than "longest"')


@hookimpl
def melthoen_observers() -> list[Callable[[Event], None]]:
    """Adds all that catapults do to the file that SIEGE_LOG names, if it names one."""
    path = os.environ.get("SIEGE_LOG")
    if not path:
        return []

    def write_down(event: Event) -> None:
        if event.kind == "say" and event.rule == "bombard":
            with open(path, "a", encoding="utf-8") as log:
                print(event.text, file=log)

    return [write_down]


class Gunner:
    """Stands still, and takes the bombardment that is expected to do most harm to the enemy."""

    def __init__(self, seed: int) -> None:
        """It needs no chance of its own, so it ignores the seed."""

    def choose(self, view: State) -> Action:
        pieces = view.position()["units"]

        def harm(action: Action) -> float:
            losses = view.odds(action).expected_loss.items()
            return sum(-loss if pieces[id]["side"] == view.side else loss for id, loss in losses)

        actions = view.legal_actions()
        shots = [action for action in actions if action.name == "bombard"]
        return max(shots, key=harm) if shots else actions[-1]


@hookimpl
def melthoen_bots() -> dict[str, Callable[[int], Bot]]:
    return {"gunner": Gunner}
