"""A folder of results, given in place of a scenario: the plans that it was played from."""

from dataclasses import replace
from pathlib import Path

from melthoen.core.api import MelthoenError, command_line
from melthoen.core.api.campaigns import playable
from melthoen.core.api.files import has_manifest, shown
from melthoen.core.api.installed import shipped_ids
from melthoen.lab.comparison import HALVES
from melthoen.lab.folder import BATCH, ROWS, SUMMARY, holds_batch, read_batch, read_summary
from melthoen.lab.matchup import Matchup
from melthoen.lab.plan import Plan
from melthoen.lab.rows import check_format, fits
from melthoen.lab.sweep import Sweep, folder_name, stored_points

_NOUNS = {"simulate": "one batch", "compare": "a comparison", "sweep": "a sweep"}


def holds_results(name: str, command: str) -> bool:
    """Raises if they are another command's. A folder does not hide a scenario of its name."""
    kind = _kind(Path(name))
    if kind is None or name in shipped_ids("scenarios"):
        return False
    if kind != command:
        opener = f"melthoen {kind} {command_line(shown(name))}"
        raise MelthoenError(f"{shown(name)} holds {_NOUNS[kind]}; open it with: {opener}")
    return True


def _kind(folder: Path) -> str | None:
    if holds_batch(folder):
        return "simulate"
    try:
        if not folder.is_dir() or has_manifest(str(folder)):
            return None
        inner = {path.name for path in folder.iterdir() if holds_batch(path)}
    except (OSError, ValueError):
        return None  # reading it as a pack will say what is wrong
    if (folder / ROWS).exists():
        return "simulate"
    if inner.issuperset(HALVES):
        return "compare"
    is_sweep = any("=" in name for name in inner) or read_summary(folder).get("kind") == "sweep"
    return "sweep" if is_sweep else None


def stored_plan(folder: Path, without: int = 0) -> Plan:
    """`without` is how many of its last settings to leave off."""
    if not holds_batch(folder):
        cause = f"{shown(str(folder / BATCH))} is missing, and it holds the rules of these games"
        raise MelthoenError(f"{cause}; put it back, or play them again in another folder")
    stored = read_batch(folder)
    setup, sources = stored.setup, stored.sources
    if without:
        setup = replace(setup, settings=setup.settings[:-without])
        sources = replace(sources, packs=sources.packs[:-without])
    seeds = range(stored.seed, stored.seed + stored.games)
    return Plan(setup, Matchup(playable(sources), stored.bots), seeds, stored.settles)


def stored_sweep(folder: Path) -> Sweep:
    """Only its summary says which values it had, and that is written at its end."""
    summary = read_summary(folder)
    check_format(summary, shown(str(folder / SUMMARY)))
    points = stored_points(summary) if fits(summary, {"games": int, "paths": [str]}) else []
    has_paths = all(point and list(point) == summary["paths"] for point in points)
    if not points or not has_paths or summary["games"] < 1:
        hint = "give the command that began it again"
        raise MelthoenError(f"{shown(str(folder))} has no summary of a finished sweep; {hint}")
    swept = {path: list(dict.fromkeys(p[path] for p in points)) for path in summary["paths"]}
    base = stored_plan(folder / folder_name(points[0]), without=len(swept))
    seeds = range(base.seeds.start, base.seeds.start + summary["games"])
    return Sweep(replace(base, seeds=seeds, settles=summary.get("settle") is True), swept)
