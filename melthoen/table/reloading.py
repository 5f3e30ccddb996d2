"""Noticing that the packs' files have changed."""

import os
from collections.abc import Sequence

from melthoen.core.api import PackError, Sources
from melthoen.core.api.campaigns import read_playable
from melthoen.modding.watching import stamps


class Files:
    """The scenario or campaign, mods and settings as the command line names them."""

    def __init__(self, scenario: str, mods: Sequence[str] = (), settings: Sequence[str] = ()):
        self.scenario, self.mods, self.settings = scenario, mods, settings
        self._paths = {path for path in (scenario, *mods) if os.path.exists(path)}
        self._stamps = self._latest = stamps(self._paths)

    def read(self) -> Sources:
        """Raises `PackError`. Whatever file that names is watched from then on."""
        self._stamps = stamps(self._paths)
        found: list[str] = []
        try:
            sources = read_playable(self.scenario, self.mods, self.settings)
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
