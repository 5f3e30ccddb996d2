"""Figures as the terminal and the report both give them."""

from collections.abc import Mapping
from typing import Any

from melthoen.core.api import listing
from melthoen.lab import Summary

Interval = Mapping[str, Any]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def percent(share: float) -> str:
    return f"{share:.1%}"


def percent_range(estimate: Interval) -> str:
    return f"{estimate['low'] * 100:.1f} to {percent(estimate['high'])}"


def share_with_range(estimate: Interval) -> str:
    return f"{percent(estimate['value'])} ({percent_range(estimate)})"


def signed(number: float) -> str:
    return f"{number:+,.1f}" if round(number, 1) else "0.0"


def points(share: float) -> str:
    """A change in a share, in percentage points."""
    return signed(share * 100)


def points_range(estimate: Interval) -> str:
    return f"{points(estimate['low'])} to {points(estimate['high'])}"


def mean(estimate: Interval, *, change: bool = False) -> str:
    if estimate["value"] is None:
        return ""
    value = signed(estimate["value"]) if change else f"{estimate['value']:,.1f}"
    if estimate["high"] in (None, estimate["low"]):
        return value
    return f"{value} ± {estimate['high'] - estimate['value']:,.1f}"


def conditions(summary: Summary) -> str:
    """The seeds and the bots of a batch."""
    first, games = summary["seed"], summary["games"]
    seeds = f"seeds {first} to {first + games - 1}" if games > 1 else f"seed {first}"
    return f"{counted(games, 'game')}, {seeds}, {' against '.join(summary['bots'].values())}"


def changes(summary: Summary) -> str:
    """The mods and settings of a batch or a comparison."""
    named = [*summary["mods"], *summary["settings"]]
    return listing(named) if named else ""


def settings_of(point: Mapping[str, str]) -> list[str]:
    """One batch of a sweep, as `--set` would be given it."""
    return [f"{path}={value}" for path, value in point.items()]


def with_values(point: Mapping[str, str]) -> str:
    return f"With {', '.join(settings_of(point))}"


def titled(summary: Summary) -> str:
    return f"{summary['title']} with {changes(summary)}" if changes(summary) else summary["title"]


def finished(batch: Summary) -> int:
    return int(batch["games"] - batch["failed"])


def result(batch: Summary) -> str:
    """Of its typical game."""
    game = batch["typical"]
    winners = [batch["sides"].get(side, side) for side in game["winners"]]
    when = f"after {game['turns']} turns" if "campaign" in batch else f"in turn {game['turns']}"
    return f"{f'won by {listing(winners)}' if winners else 'drawn'} {when}"


def left_to_others(batch: Summary) -> list[str]:
    """For each side, the actions that the totals would seem to show it taking."""
    return [
        f"Legal for {batch['sides'][side]} ({batch['bots'][side]}), but taken only by others: "
        + ", ".join(names)
        for side, names in batch.get("left_to_others", {}).items()
        if names
    ]
