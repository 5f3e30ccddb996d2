"""A whole game as one HTML file."""

import base64
import gzip
import json
from functools import partial
from typing import Any

from markupsafe import Markup

from melthoen.core.api import tr
from melthoen.pages.rendering import render
from melthoen.pages.scenes import Scene, SceneBuilder
from melthoen.pages.steps import Step, is_blank, note, replayed_steps
from melthoen.saves import Match, ReplayError, player_name


class _Film:
    """Scenes as their differences. Each distinct value is kept once, and known by its number."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self._numbers: dict[str, int] = {}
        self._last: Scene = {}

    def changes(self, scene: Scene) -> dict[str, dict[Any, int | None]]:
        """By section and key, the number of the new value, or None where an entry has gone."""
        found = {}
        for section, entries in scene.items():
            old = self._last.get(section, {})
            if section in self._last and entries == old:
                continue
            changed: dict[Any, int | None] = dict.fromkeys(key for key in old if key not in entries)
            changed |= {k: self._number(v) for k, v in entries.items() if old.get(k) != v}
            if changed or section not in self._last:
                found[section] = changed
        self._last = scene
        return found

    def _number(self, value: Any) -> int:
        number = self._numbers.setdefault(json.dumps(value), len(self.values))
        if number == len(self.values):
            self.values.append(value)
        return number


def replay_page(match: Match, viewer: str | None = None) -> str:
    """The game is played again for its dice and modifiers. Raises `ReplayError` if it differs.

    One that another release began, and that now goes otherwise, is shown from where it was opened.
    With a `viewer`, the page holds only what that side may know.
    """
    try:
        return _page(match, viewer)
    except ReplayError:
        if (rest := match.since_opened()) is None:
            raise
    why = tr(
        "The earlier orders, begun with melthoen {version}, now go otherwise. "
        "This starts from the saved position.",
        version=match.begun_by[:40],
    )
    return _page(rest, viewer, note(why))


def _page(match: Match, viewer: str | None, opening: Step | None = None) -> str:
    film, frames, settings = _Film(), [], []
    scenes = None
    for state, step in replayed_steps(match, viewer=viewer):
        if scenes is None or scenes.game is not state.game:
            scenes = SceneBuilder(state.game, hides=viewer is not None)
            settings.append(scenes.setting())
        changes = film.changes(scenes.scene(state))
        if changes or not is_blank(step) or viewer is None:
            frames.append({"setting": len(settings) - 1, "step": step, "changes": changes})
    frames[0]["step"] = opening or frames[0]["step"]
    board = settings[0].pop("board")  # it stands in the page, which shows it even without scripts
    game = {"settings": settings, "values": film.values, "frames": frames}
    packed = gzip.compress(json.dumps(game, separators=(",", ":")).encode(), 6, mtime=0)
    side = partial(match.state.words.record, "sides")
    about = tr("Seed {seed}", seed=match.start.seed)
    if viewer:
        about = tr("As known to {side}", side=side(viewer))
    return render(
        "replay.html",
        title=tr("{title}: a replay", title=settings[0]["title"]),
        styles=["game.css"],
        script="replay.js",
        data={"packed": base64.b64encode(packed).decode()},
        board=Markup(board),
        about=about,
        players=", ".join(f"{side(id)}: {player_name(name)}" for id, name in match.bots.items()),
    )
