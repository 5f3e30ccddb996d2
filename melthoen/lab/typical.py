"""Picking a game that stands for its batch."""

from collections import Counter
from collections.abc import Sequence

from melthoen.lab import Row
from melthoen.lab.intervals import Mean

_CANDIDATES = 50


class Typical:
    """Of the first games, one with the commonest result, and length and scores near the means."""

    def __init__(self, sides: Sequence[str]) -> None:
        self._sides = sides
        self._means = [Mean() for _ in range(len(sides) + 2)]
        self._results: Counter[tuple[str, ...]] = Counter()
        self._games: dict[int, tuple[tuple[str, ...], list[float]]] = {}

    def add(self, row: Row) -> None:
        result, scores = tuple(row["winners"]), [row["scores"].get(s, 0) for s in self._sides]
        figures = [row["turns"], row["decisions"], *scores]
        self._results[result] += 1
        for mean, figure in zip(self._means, figures, strict=True):
            mean.add(figure)
        if len(self._games) < _CANDIDATES:
            self._games[row["seed"]] = result, figures

    def summary(self) -> dict[str, object] | None:
        if not self._games:
            return None
        seed = min(self._games, key=self._oddness)
        result, (turns, *_) = self._games[seed]
        return {"seed": seed, "winners": list(result), "turns": turns}

    def _oddness(self, seed: int) -> tuple[int, float]:
        result, figures = self._games[seed]
        pairs = zip(figures, self._means, strict=True)
        return -self._results[result], sum((x - m.mean) ** 2 / (m.squares or 1) for x, m in pairs)
