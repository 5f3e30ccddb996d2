"""Noticing that the packs' files have changed, and carrying a position into the new rules."""

import os
from collections.abc import Sequence
from typing import Any

from melthoen.core.api import Game, PackError, Sources, State
from melthoen.core.api.packs import read_scenario
from melthoen.core.api.supposing import Supposition
from melthoen.modding.watching import stamps


class Files:
    """The scenario, mods and settings as the command line names them."""

    def __init__(self, scenario: str, mods: Sequence[str] = (), settings: Sequence[str] = ()):
        self.scenario, self.mods, self.settings = scenario, mods, settings
        self._paths = {path for path in (scenario, *mods) if os.path.exists(path)}
        self._stamps = self._latest = stamps(self._paths)

    def read(self) -> Sources:
        """Raises `PackError`. Whatever file that names is watched from then on."""
        self._stamps = stamps(self._paths)
        found: list[str] = []
        try:
            sources = read_scenario(self.scenario, self.mods, self.settings)
            found = list(sources.paths.values())
        except PackError as error:
            names = (problem.span.source.name for problem in error.problems)
            found = [name for name in names if os.path.isfile(name)]
            raise
        finally:
            self._paths.update(found)
            self._stamps = self._latest = stamps(found) | self._stamps
        return sources

    def have_changed(self) -> bool:
        """Only once they are as they were at the last asking, so that none is caught half saved."""
        earlier, self._latest = self._latest, stamps(self._paths)
        return self._latest != self._stamps and self._latest == earlier


def carried(state: State, game: Game) -> dict[str, Any]:
    """The position for other rules. What play has not touched takes its new starting value.

    So an untried unit gets its type's new strength, and a building that is added appears.
    """
    data, old, new = state.to_json(), _as_written(state.game), _as_written(game)
    fields = state.game.content.kinds["units"].fields
    written = {piece["id"]: piece for piece in old["pieces"]}
    kept = {piece["id"] for piece in new["pieces"]}
    for piece in data["pieces"]:
        for name in fields.keys() & piece.keys() if piece["id"] in kept else ():
            if piece[name] == written.get(piece["id"], {}).get(name):
                del piece[name]
    for name, now in data["hexes"].items():
        if name != "terrain":
            before, after = old["hexes"][name], new["hexes"].get(name, {})
            untouched = {hex for hex in before | after | now if before.get(hex) == now.get(hex)}
            data["hexes"][name] = {
                **{hex: value for hex, value in after.items() if hex in untouched},
                **{hex: value for hex, value in now.items() if hex not in untouched},
            }
    return data


def _as_written(game: Game) -> dict[str, Any]:
    return Supposition.as_written(game).state.to_json()
