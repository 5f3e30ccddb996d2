"""Adding up rows, in memory that does not grow with their number."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from melthoen.core.api import Game
from melthoen.lab import Row, Summary
from melthoen.lab.advice import advice
from melthoen.lab.intervals import Mean, proportion
from melthoen.lab.losses import FIGURES

LISTED_FAILURES = 100


class _Uses:
    """How often each of some named things happened, and in how many games."""

    def __init__(self) -> None:
        self.times: Counter[str] = Counter()
        self.games: Counter[str] = Counter()

    def add(self, counts: Mapping[str, int]) -> None:
        self.times.update(counts)
        self.games.update(counts.keys())

    def of(self, names: Iterable[str]) -> dict[str, dict[str, int]]:
        """The most frequent first."""
        ranked = sorted(names, key=lambda name: -self.times[name])
        return {name: {"times": self.times[name], "games": self.games[name]} for name in ranked}


class Tally:
    """A game that failed counts as failed, and towards no other figure."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.games = self.finished = self.draws = 0
        self.failures: list[dict[str, Any]] = []
        self.wins: Counter[str] = Counter()
        self.lengths: Counter[int] = Counter()
        self.fallen: Counter[str] = Counter()
        self.turns, self.decisions = Mean(), Mean()
        self.scores: defaultdict[str, Mean] = defaultdict(Mean)
        self.units: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self.actions, self.rules = _Uses(), _Uses()
        self.broken_laws: dict[tuple[str, str, int], dict[str, Any]] = {}
        """By law, file and line: the first game that shows it, and the counts."""

    def add(self, row: Row) -> None:
        self.games += 1
        for breach in row.get("broken_laws", ()):
            first = breach | {"seed": row["seed"], "times": 0, "games": 0}
            found = self.broken_laws.setdefault((first["law"], first["file"], first["line"]), first)
            found["games"] += 1
            found["times"] += breach["times"]
        if row["error"] is not None:
            if len(self.failures) < LISTED_FAILURES:
                self.failures.append({"seed": row["seed"], "error": row["error"]})
            return
        self.finished += 1
        self.draws += not row["winners"]
        self.wins.update(row["winners"])
        self.lengths[row["turns"]] += 1
        self.turns.add(row["turns"])
        self.decisions.add(row["decisions"])
        for side, score in row["scores"].items():
            self.scores[side].add(score)
        for side, types in row["units"].items():
            for type, figures in types.items():
                self.units[side, type].update(figures)
        self.fallen.update(row["fallen"])
        self.actions.add(row["actions"])
        self.rules.add(row["rules"])

    def summary(self) -> Summary:
        game, sides, finished = self.game, self.game.sides, self.finished
        for_bots = advice(game)
        broken = sorted(self.broken_laws.values(), key=lambda found: -found["games"])
        uses = {
            "actions": self.actions.of(game.rules["action"]),
            "rules": self.rules.of(name for name in game.rules["rule"] if name not in for_bots),
        }
        return {
            "games": self.games,
            "wins": {side: self.wins[side] for side in sides},
            "draws": self.draws,
            "failed": self.games - finished,
            "failures": self.failures,
            **({"broken_laws": broken} if broken else {}),
            "win_rates": {side: proportion(self.wins[side], finished) for side in sides},
            "draw_rate": proportion(self.draws, finished),
            **self._fairness(),
            "scores": {side: self.scores[side].estimate() for side in sides},
            "turns": self.turns.estimate(),
            "decisions": self.decisions.estimate(),
            "last_turns": {str(turn): self.lengths[turn] for turn in sorted(self.lengths)},
            "units": [self._unit(*key) for side in sides for key in self.units if key[0] == side],
            "fallen": dict((+self.fallen).most_common()),
            **uses,
            "never_fired": {
                kind: [name for name, use in found.items() if finished and not use["times"]]
                for kind, found in uses.items()
            },
        }

    def _fairness(self) -> dict[str, Any]:
        """Of the games that somebody won: a game that is always drawn is not thereby fair."""
        wins, decided = [self.wins[side] for side in self.game.sides], self.finished - self.draws
        if not decided:
            return {"gap": None, "could_be_fair": False}
        even = round(sum(wins) / len(wins) / decided, 6)
        shares = [proportion(count, decided) for count in wins]
        return {
            "gap": round((max(wins) - min(wins)) / decided, 6),
            "could_be_fair": all(share["low"] <= even <= share["high"] for share in shares),
        }

    def _unit(self, side: str, type: str) -> dict[str, Any]:
        record, totals = self.game.content.records["units"].get(type), self.units[side, type]
        means = {name: round(totals[name] / self.finished, 4) for name in FIGURES}
        return {"side": side, "type": type, "name": record.name if record else type, **means}
