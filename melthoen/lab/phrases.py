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


def balance(batch: Summary) -> str:
    """What a batch says of whether the game is fair."""
    if not finished(batch):
        return "No game was played to the end."
    caveat = f" That leaves out the {counted(batch['failed'], 'game')} that failed."
    return _balance(batch) + caveat * bool(batch["failed"])


def _balance(batch: Summary) -> str:
    if batch["gap"] is None:
        return "Every game was drawn."
    if batch["could_be_fair"]:
        reach = max(rate["high"] - rate["low"] for rate in batch["win_rates"].values()) / 2
        return f"No side is clearly ahead, but a share could be out by {reach * 100:.0f} points."
    most = max(batch["wins"].values())
    leaders = [side for side, count in batch["wins"].items() if count == most]
    rate, names = batch["win_rates"][leaders[0]], listing(batch["sides"][s] for s in leaders)
    last = min(batch["wins"], key=batch["wins"].get)
    return (
        f"The game favours {names}, with {percent(rate['value'])} of games against"
        f" {percent(batch['win_rates'][last]['value'])} for {batch['sides'][last]}."
    )
