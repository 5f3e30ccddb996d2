"""What has been measured about a game, as plain data that outlives the process."""

import atexit
import json
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from melthoen.core import api
from melthoen.core.api import Game, digest

Plain = TypeVar("Plain")

_KEPT_FILES = 200
_unsaved: set["Notes"] = set()


class Notes:
    """Each note follows from the rules and its key alone, so having it changes no decision."""

    def __init__(self, game: Game, variant: str = "") -> None:
        self._file = _file_for(game, variant)
        self.known = _kept(self._file) if self._file else {}

    def get(self, key: str, measure: Callable[[], Plain]) -> Plain:
        """`measure` gives what JSON would give back: lists, and not tuples."""
        if key not in self.known:
            self.known[key] = measure()
            _unsaved.add(self)
        found: Plain = self.known[key]
        return found

    def save(self) -> None:
        """Keep them in the user's cache folder, if it can be written to."""
        if self in _unsaved and self._file:
            with suppress(OSError):
                self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                draft = self._file.with_suffix(f".{os.getpid()}")
                draft.write_text(json.dumps(self.known), encoding="ascii")
                draft.replace(self._file)
                for old in sorted(self._file.parent.iterdir(), key=os.path.getmtime)[:-_KEPT_FILES]:
                    old.unlink()
        _unsaved.discard(self)


@lru_cache(maxsize=32)
def _kept(file: Path) -> dict[str, Any]:
    """Games of the same rules in one process share their notes."""
    with suppress(OSError, ValueError):
        if isinstance(known := json.loads(file.read_bytes()), dict):
            return known
    return {}


@atexit.register
def _save_all() -> None:
    for notes in list(_unsaved):
        notes.save()


def _file_for(game: Game, variant: str) -> Path | None:
    """None if the rules call a plugin of the user's, which may change while they do not."""
    from platformdirs import user_cache_path

    if all(f.call.__module__.startswith("melthoen.") for _, f in game.content.functions):
        with suppress(RuntimeError):
            name = digest([_edition(), variant, game.sources.to_json()])
            return user_cache_path("melthoen", appauthor=False) / "studies" / f"{name}.json"
    return None


@cache
def _edition() -> list[tuple[int, int]]:
    """It changes whenever the code of the engine or of the bots does."""
    folders = Path(api.__file__).parents[1], Path(__file__).parents[1]
    files = sorted(file for folder in folders for file in folder.rglob("*.py"))
    return [(found.st_size, found.st_mtime_ns) for found in map(os.stat, files)]
