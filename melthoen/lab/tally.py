"""Adding up rows, in memory that does not grow with their number."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from melthoen.core.api import Game, Record
from melthoen.core.api.campaigns import Campaign, Playable
from melthoen.lab import Row, Summary
from melthoen.lab.advice import advice
from melthoen.lab.attacks import attacks_of
from melthoen.lab.campaigns import Battles
from melthoen.lab.endings import Endings
from melthoen.lab.fairness import Fairness
from melthoen.lab.intervals import Mean, proportion
from melthoen.lab.losses import FIGURES
from melthoen.lab.luck import Luck
from melthoen.lab.subjects import in_any, side_names
from melthoen.lab.typical import Typical
from melthoen.lab.uses import FEWEST_GAMES, Sign, choosable, signs_in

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

    def __init__(self, game: Playable) -> None:
        """It does not hold on to the game, since a sweep's would not all fit in memory."""
        self.sides, self._attacks = game.sides, in_any(game, attacks_of)
        self.games = self.finished = self.draws = 0
        self.failures: list[dict[str, Any]] = []
        self.wins: Counter[str] = Counter()
        self.lengths: Counter[int] = Counter()
        self.fallen: Counter[str] = Counter()
        self.turns, self.decisions = Mean(), Mean()
        self.scores: defaultdict[str, Mean] = defaultdict(Mean)
        self.units: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self.actions, self.rules, self.records, self.types = _Uses(), _Uses(), _Uses(), _Uses()
        self.by_side: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.seen: Counter[Sign] = Counter()
        """In how many games each sign showed."""
        self.knows_uses = False
        """Whether there are games, all of which say what they chose and read. Old rows do not."""
        self.luck, self.fairness = Luck(game.sides), Fairness(game.sides)
        self.endings = Endings(side_names(game))
        self.battles = Battles()
        self.typical = Typical(game.sides)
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
        pieces: Counter[str] = Counter()
        for side, types in row["units"].items():
            for type, figures in types.items():
                self.units[side, type].update(figures)
                pieces[type] += int(figures.get("pieces", 0))
        self.types.add(pieces)
        self.fallen.update(row["fallen"])
        self.actions.add(row["actions"])
        for side, counts in row.get("actions_by_side", {}).items():
            self.by_side[side].update(counts)
        self.rules.add(row["rules"])
        self.records.add(row.get("records", {}))
        self.seen.update(signs_in(row))
        self.knows_uses = "read" in row and (self.knows_uses or self.finished == 1)
        self.fairness.add(self.luck.wins(row), is_drawn=not row["winners"])
        self.luck.learn(row)
        self.endings.add(row)
        self.typical.add(row)
        self.battles.add(row)

    def missing_attacks(self) -> list[str]:
        """If the sides never came to blows, the attacks that they could have made."""
        unused = [name for name in self._attacks if not self.actions.times[name]]
        dealt, taken = (any(u[key] for u in self.units.values()) for key in ("dealt", "taken"))
        is_peaceful = not dealt and (unused == self._attacks or not taken)
        return unused if is_peaceful and self.finished else []

    @property
    def is_telling(self) -> bool:
        """Whether the games say anything of the balance."""
        return bool(self.fairness.decided) and not self.missing_attacks()

    def games_left(self) -> int:
        """A guess at how many more would settle whether the game is fair. 0 if it is settled."""
        if self.games > self.finished:
            return 0
        if not self.is_telling:
            return max(0, FEWEST_GAMES - self.games)
        return self.fairness.evidence().games_left()

    def summary(self, game: Playable) -> Summary:
        sides, finished = self.sides, self.finished
        rules = in_any(game, _rules_of_play)
        types = {one.id: one for one in in_any(game, lambda g: g.content.records["units"].values())}
        broken = sorted(self.broken_laws.values(), key=lambda found: -found["games"])
        uses = {
            "actions": self.actions.of(in_any(game, lambda one: one.rules["action"])),
            "rules": self.rules.of(rules),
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
            "gap": self._gap(),
            **self.fairness.summary(is_peaceful=bool(self.missing_attacks())),
            "endings": self.endings.summary(),
            **({"battles": self.battles.summary(game)} if isinstance(game, Campaign) else {}),
            "typical": self.typical.summary(),
            "scores": {side: self.scores[side].estimate() for side in sides},
            "turns": self.turns.estimate(),
            "decisions": self.decisions.estimate(),
            "last_turns": {str(turn): self.lengths[turn] for turn in sorted(self.lengths)},
            "units": [
                self._unit(types, *key) for side in sides for key in self.units if key[0] == side
            ],
            "fallen": dict((+self.fallen).most_common()),
            **uses,
            "records": self.records.of(in_any(game, _choices) if self.knows_uses else ()),
            "unit_types": self.types.of(types),
            "never_fired": {
                kind: [name for name, use in found.items() if finished and not use["times"]]
                for kind, found in uses.items()
            },
            "left_to_others": {side: self._left_to_others(side, uses["actions"]) for side in sides},
        }

    def _left_to_others(self, side: str, actions: Iterable[str]) -> list[str]:
        """Those that were legal for a side, and that only other sides took."""
        given = self.by_side[side]
        return [name for name in actions if given.get(name) == 0 and self.actions.times[name]]

    def _gap(self) -> float | None:
        """Of the games that somebody won: a game that is always drawn is not thereby fair."""
        wins, decided = [self.wins[side] for side in self.sides], self.finished - self.draws
        return round((max(wins) - min(wins)) / decided, 6) if decided else None

    def _unit(self, types: Mapping[str, Record], side: str, type: str) -> dict[str, Any]:
        record, totals = types.get(type), self.units[side, type]
        means = {name: round(totals[name] / self.finished, 4) for name in FIGURES}
        return {"side": side, "type": type, "name": record.name if record else type, **means}


def _rules_of_play(game: Game) -> list[str]:
    for_bots = advice(game)
    return [name for name in game.rules["rule"] if name not in for_bots]


def _choices(game: Game) -> Iterable[str]:
    return map(repr, choosable(game))
