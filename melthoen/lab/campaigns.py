"""A campaign as one game of a batch: its battles' rows joined, and how each battle goes."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from melthoen.core.api import digest
from melthoen.core.api.campaigns import Campaign, Sequel
from melthoen.lab import Row, Summary


def joined(campaign: Campaign, rows: Sequence[Row], last: Sequel) -> Row:
    """A side's score is the number of battles that it won."""
    assert last.outcome
    units: defaultdict[str, defaultdict[str, dict[str, Any]]] = defaultdict(
        lambda: defaultdict(dict)
    )
    by_side: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    read: defaultdict[str, set[str]] = defaultdict(set)
    for row, result in zip(rows, last.results, strict=True):
        for side, id in campaign.sides_in(result.battle).items():
            by_side[side] = _added([by_side[side], row["actions_by_side"].get(id, {})])
            for type, figures in row["units"].get(id, {}).items():
                units[side][type] = _added([units[side][type], figures])
        for holder, names in row["read"].items():
            read[holder].update(names)
    uses = {key: _added([row[key] for row in rows]) for key in ("actions", "rules", "records")}
    taken = {*uses["records"], *(f"actions.{name}" for name in uses["actions"])}
    winners = list(last.outcome.winners)
    return {
        "winner": next(iter(winners), None),
        "winners": winners,
        **{key: sum(row[key] for row in rows) for key in ("turns", "decisions")},
        "scores": campaign.wins(last.results),
        "hash": digest([row["hash"] for row in rows]),
        "error": None,
        "units": {side: dict(types) for side, types in units.items()},
        "fallen": {},
        "ending": {"kind": last.outcome.kind, "text": last.outcome.text},
        **uses,
        "actions_by_side": dict(by_side),
        "passed_over": sorted({path for row in rows for path in row["passed_over"]} - taken),
        "read": {holder: sorted(names) for holder, names in sorted(read.items())},
        "battles": [{"battle": one.battle, "winners": list(one.winners)} for one in last.results],
    }


def _added(counts: Sequence[Mapping[str, float]]) -> dict[str, Any]:
    names = sorted({name for one in counts for name in one})
    return {name: round(sum(one.get(name, 0) for one in counts), 4) for name in names}


class Battles:
    """How often each battle was reached, and who won it."""

    def __init__(self) -> None:
        self._games: Counter[str] = Counter()
        self._times: Counter[str] = Counter()
        self._wins: Counter[tuple[str, str]] = Counter()

    def add(self, row: Row) -> None:
        fought = row.get("battles", ())
        self._times.update(one["battle"] for one in fought)
        self._games.update({one["battle"] for one in fought})
        self._wins.update((one["battle"], side) for one in fought for side in one["winners"])

    def summary(self, campaign: Campaign) -> Summary:
        return {
            id: {
                "name": campaign.battle_title(id),
                "games": self._games[id],
                "times": self._times[id],
                "wins": {side: self._wins[id, side] for side in campaign.sides_in(id)},
            }
            for id in campaign.games
        }
