"""Writing a site: two pages, and a folder with all that they fetch.

Each thing in that folder is named after its checksum, and `index.html` is written last. So a
browser's cache never mixes two editions, and a site that is cut short still plays the earlier one.
"""

import hashlib
import json
import re
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from melthoen.core.api import Game, MelthoenError, listing, quoted
from melthoen.core.api.campaigns import Playable, games_of
from melthoen.core.api.installed import shipped_plugins
from melthoen.core.api.translation import language
from melthoen.output_files import Outputs
from melthoen.output_kinds import RULEBOOK_PAGE, SITE_PAGE, Kind
from melthoen.pages.descriptions import heading
from melthoen.pages.rendering import render, static_text
from melthoen.publishing import runtime
from melthoen.publishing.in_worker import name_of
from melthoen.publishing.python_zip import python_zip
from melthoen.publishing.studies import study_of
from melthoen.rulebook.chapters import book_of
from melthoen.rulebook.page import page_of
from melthoen.saves.interludes import prologue

INDEX, RULEBOOK, PARTS = "index.html", "rulebook.html", "parts"
_CHECKSUM = re.compile(r"-([0-9a-f]{12})(\.\w+)?$")


def check_plugins(game: Playable) -> None:
    shipped = shipped_plugins()
    if others := [name for name in game.sources.plugins if name not in shipped]:
        which = f"the plugin{'s' * (len(others) > 1)} {listing(list(map(quoted, others)))}"
        can = listing(list(shipped))
        raise MelthoenError(f"{which} cannot be published; a site runs only {can}")


class Site:
    def __init__(self, folder: str, outputs: Outputs) -> None:
        """It looks at once whether the pages may be written."""
        self.folder, self._outputs = Path(folder), outputs
        self._parts: dict[str, bytes] = {}
        for name, kind in ((INDEX, SITE_PAGE), (RULEBOOK, RULEBOOK_PAGE)):
            outputs.check(self.folder / name, kind, "publish to another folder")

    def write(
        self,
        played: Playable,
        players: Sequence[str],
        seed: int | None,
        local: runtime.LocalCopy | None,
    ) -> int:
        """Gives the size of the site, in bytes. Each battle of a campaign has its own rulebook."""
        games = games_of(played)
        rulebook, *later = (page_of(book_of(game)) for game in games)
        published = {
            "sources": played.sources.to_json(),
            "translations": played.sources.translations_as_json(),
            "language": language(),
            "players": players,
            "seed": seed,
            "studies": [study_of(game) for game in games],
            "rulebooks": [RULEBOOK, *(self._add(RULEBOOK, one.encode())["path"] for one in later)],
        }
        sizes = {name: len(local.files[name]) for name in runtime.SIZES} if local else runtime.SIZES
        plan: dict[str, Any] = {
            "worker": self._add("worker.js", static_text("engine-worker.js").encode())["path"],
            "python": self._add("python.zip", python_zip()),
            "game": self._add("game.json", json.dumps(published).encode()),
            "runtime": self._add_folder("pyodide", local.files) if local else runtime.ADDRESS,
            "runtime_sizes": sizes,
            "name": name_of(played),
        }
        pages = [(RULEBOOK, RULEBOOK_PAGE, rulebook), (INDEX, SITE_PAGE, _index(played, plan))]
        for name, data in self._parts.items():
            self._outputs.write(self.folder / name, Kind("a part of a site", data.__eq__), data)
        for name, kind, text in pages:
            self._outputs.write(self.folder / name, kind, text)
        self._clear_earlier_parts()
        names = [*self._parts, INDEX, RULEBOOK]
        return sum((self.folder / name).stat().st_size for name in names)

    def _add(self, name: str, data: bytes) -> dict[str, Any]:
        stem, ending = name.split(".")
        path = f"{PARTS}/{stem}-{_checksum({'': data})}.{ending}"
        self._parts[path] = data
        return {"path": path, "size": len(data)}

    def _add_folder(self, name: str, files: Mapping[str, bytes]) -> str:
        path = f"{PARTS}/{name}-{_checksum(files)}/"
        self._parts |= {path + inner: data for inner, data in files.items()}
        return path

    def _clear_earlier_parts(self) -> None:
        """What still fits the checksum in its name is ours, and has not been edited."""
        current = {PurePosixPath(name).parts[1] for name in self._parts}
        for path in (self.folder / PARTS).iterdir():
            if path.name not in current and (named := _CHECKSUM.search(path.name)):
                with suppress(OSError):
                    files = {f.name: f for f in path.iterdir()} if path.is_dir() else {"": path}
                    if _checksum({name: f.read_bytes() for name, f in files.items()}) == named[1]:
                        shutil.rmtree(path) if path.is_dir() else path.unlink()


def _checksum(files: Mapping[str, bytes]) -> str:
    whole = hashlib.sha256()
    for name in sorted(files):
        whole.update(name.encode(errors="replace") + files[name])
    return whole.hexdigest()[:12]


def _index(played: Playable, plan: dict[str, Any]) -> str:
    if isinstance(played, Game):
        title, story = played.content.title or heading(plan["name"]), played.content.story
    else:
        title, story = played.title, " ".join(prologue(played).paragraphs)
    return render(
        "site.html",
        title=title,
        styles=["game.css", "table.css", "site.css"],
        script="site.js",
        data=plan,
        has_worker=True,
        board="",
        story=story,
        rulebook=RULEBOOK,
    )
