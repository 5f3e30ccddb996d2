"""How often the lab's verdicts are wrong, and how many games they take.

    python benchmarks/verdicts.py made-up [TRIALS]        results drawn at random, judged by the lab
    python benchmarks/verdicts.py real [TRIALS]           whole commands, on a game of a roll a side
    python benchmarks/verdicts.py luck [SEEDS [TRIALS]]   what taking off luck saves in `tithe`

All of it is seeded, so a run gives the same figures on any machine.
"""

import random
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from math import inf
from pathlib import Path
from statistics import fmean, median, variance

from melthoen.lab import Row
from melthoen.lab.batch import FIRST_LOOK, LOOK_EVERY, Lab
from melthoen.lab.comparison import Pairs, compare
from melthoen.lab.evidence import Finding
from melthoen.lab.fairness import Fairness
from melthoen.lab.plan import Plan, Setup, matchup_of
from melthoen.lab.pool import Pool

GAMES, MOST = 100, 10_000
DRAWN = 0.1
UNTUNED = 70_001
"""The first seed of `luck`. Tune nothing on these."""
SMALL_MODS = {
    "pikes": "units: {pikemen: {strength: 10}}",
    "granaries": "victory: {granaries: {points: 7}}",
    "bows": "rules: |\n  rule r:\n      add 1 to aim when unit is archers",
}


def made_up_rows(chance: random.Random, sides: str, edge: float = 0) -> Iterator[Row]:
    """The first side wins `edge` more than its share, at the cost of the second."""
    weights = [(1 - DRAWN) / len(sides)] * len(sides) + [DRAWN]
    weights[:2] = weights[0] + edge, weights[1] - edge
    blank: Row = {key: {} for key in ("scores", "fallen", "actions", "units")}
    while True:
        winners = list(chance.choices([*sides, ""], weights)[0])
        yield blank | {"error": None, "winners": winners, "turns": 1, "decisions": chance.random()}


def comparison(chance: random.Random, sides: str, edge: float) -> Iterator[Callable[[], Finding]]:
    pairs = Pairs(sides)
    for rows in zip(made_up_rows(chance, sides), made_up_rows(chance, sides, edge), strict=True):
        pairs.add(*rows)
        yield lambda: pairs.evidence.finding


def batch(chance: random.Random, sides: str, edge: float) -> Iterator[Callable[[], Finding]]:
    fairness = Fairness(sides)
    for row in made_up_rows(chance, sides, edge):
        fairness.add({side: side in row["winners"] for side in sides}, is_drawn=not row["winners"])
        yield lambda: fairness.evidence().finding


def findings(looks: Iterator[Callable[[], Finding]]) -> tuple[Finding, Finding, int]:
    """After the usual number of games; and with --settle, with the games that it took."""
    fixed: Finding | None = None
    settled: tuple[Finding, int] | None = None
    for games, look in enumerate(looks, 1):
        if games >= FIRST_LOOK and games % LOOK_EVERY == 0:
            found = look()
            fixed = found if games == GAMES else fixed
            settled = settled or ((found, games) if found != "open" or games == MOST else None)
        if fixed and settled:
            return fixed, *settled
    raise AssertionError("the games never run out")


def made_up(trials: int = 400) -> None:
    print("command   sides  true change  gap in 100  gap settled  no gap settled  median games")
    for name, study in (("compare", comparison), ("simulate", batch)):
        cases = [(sides, edge) for edge in (0, 0.1) for sides in ("ab", "abc", "abcd")]
        for sides, edge in [*cases, *[("ab", 0.05)] * (study is comparison)]:
            chance = random.Random(f"{name} {sides} {edge}")
            results = [findings(study(chance, sides, edge)) for _ in range(trials)]
            fixed, settled = (Counter(one[at] for one in results) for at in (0, 1))
            print(
                f"{name:10}{len(sides):5}{edge * 100:13.0f}{fixed['gap'] / trials:12.1%}"
                f"{settled['gap'] / trials:13.1%}{settled['none'] / trials:16.1%}"
                f"{median(one[2] for one in results):14.0f}",
                flush=True,
            )


def dice_game(sides: Sequence[str]) -> str:
    """The highest roll wins, so it is fair."""
    return f"""
scenario: highest
requires: []
turns: 1
variables: {{side: {{pips: {{type: number, default: 0}}}}}}
dice: {{D100: {{sides: 100}}}}
terrain: {{floor: {{symbol: "."}}}}
phases: {{only: {{player: 1}}}}
map: {{rows: ["."]}}
sides: {{{", ".join(f"{side}: {{}}" for side in sides)}}}
rules: |
  rule throw:
      on end of turn:
          for side in sides:
              side.pips = roll D100
      add side.pips to score
"""


def plan_of(setup: Setup, bot: str, seeds: range, settles: bool = False) -> Plan:
    return Plan(setup, matchup_of(setup.load(), [bot]), seeds, settles)


def written(folder: str, name: str, text: str) -> str:
    Path(folder, f"{name}.yaml").write_text(text, "utf-8")
    return str(Path(folder, f"{name}.yaml"))


def real(trials: int = 400) -> None:
    """One mod only rolls a die to no purpose. The other also adds 10.6 points to a side's wins."""
    idle = "requires: [highest]\nrules: |\n  rule r:\n      on start of game:\n"
    idle += "          let x = roll D100\n"
    edge = idle + "      add 11 to score when side is a\n"
    print("sides  mod   settle  trials  verdicts")
    with tempfile.TemporaryDirectory() as folder:
        cases = [(sides, "idle", settles) for settles in (0, 1) for sides in ("ab", "abc", "abcd")]
        for sides, name, settles in [*cases, ("ab", "edge", 1)]:
            setup = Setup(written(folder, "highest", dice_game(sides)))
            mod = written(folder, name, idle if name == "idle" else edge)
            plans = [plan_of(one, "idle", range(0)) for one in (setup, setup.plus([mod]))]
            count, verdicts = max(1, trials // 10) if settles else trials, Counter[str]()
            for first in range(0, count * MOST, MOST):
                seeds = range(first, first + (MOST if settles else GAMES))
                old, new = (Plan(p.setup, p.matchup, seeds, bool(settles)) for p in plans)
                verdicts[compare(Lab(Pool(1)), old, new, None)["verdict"]] += 1
            print(f"{len(sides):5}  {name:6}{settles:6}{count:8}  {dict(verdicts)}", flush=True)


def spread(pairs: Sequence[tuple[float, float]], chance: random.Random) -> str:
    """The second's variance against the first's, with a 95% interval by resampling."""

    def ratio(some: Sequence[tuple[float, float]]) -> float:
        plain, corrected = map(variance, zip(*some, strict=True))
        return float(corrected / plain) if plain else inf

    ratios = sorted(ratio(chance.choices(pairs, k=len(pairs))) for _ in range(1000))
    return f"{ratio(pairs):.2f} ({ratios[25]:.2f} to {ratios[-26]:.2f})"


def redrawn(
    chance: random.Random, sides: Sequence[str], rows: Sequence[Row]
) -> Iterator[Callable[[], Finding]]:
    """Both halves are drawn from the same games, so there is no true change."""
    pairs = Pairs(sides)
    while True:
        pairs.add(*chance.choices(rows, k=2))
        yield lambda: pairs.evidence.finding


def luck(seeds: int = 100, trials: int = 200) -> None:
    """The first release took the plain difference of each pair, so that is the yardstick."""
    played, setup, chance = range(UNTUNED, UNTUNED + seeds), Setup("tithe"), random.Random(1)
    plan = plan_of(setup, "greedy", played)
    sides, base = plan.game.sides, list(map(plan.matchup.play, played))
    side, every = sides[0], list(base)
    print("mod         other winners  plain  corrected  variance ratio")
    with tempfile.TemporaryDirectory() as folder:
        for name, text in SMALL_MODS.items():
            plan = plan_of(setup.plus([written(folder, name, text)]), "greedy", played)
            pairs, found = Pairs(sides), list[tuple[float, float]]()
            for old, new in zip(base, map(plan.matchup.play, played), strict=True):
                plain = (side in new["winners"]) - (side in old["winners"])
                found.append((plain, pairs.luck.wins(new)[side] - pairs.luck.wins(old)[side]))
                pairs.add(old, new)
                every.append(new)
            plains = [plain for plain, _ in found]
            print(
                f"{name:10}{sum(map(bool, plains)):15}{fmean(plains):+7.3f}"
                f"{pairs.changes[side].mean:+11.3f}  {spread(found, chance)}",
                flush=True,
            )
    print(f"Played again at the end: {fmean(bool(row['reruns']) for row in every):.0%} of games")
    bare: list[Row] = [row | {"luck": {}, "reruns": []} for row in every]
    for name, rows in (("plain", bare), ("corrected", every)):
        results = [findings(redrawn(chance, sides, rows)) for _ in range(trials)]
        print(
            f"No true change, {name}: {fmean(one[1] == 'gap' for one in results):.1%} false"
            f" with --settle, which takes a median of {median(one[2] for one in results):.0f} seeds"
        )


if __name__ == "__main__":
    parts: dict[str, Callable[..., None]] = {"made-up": made_up, "real": real, "luck": luck}
    if len(sys.argv) < 2 or sys.argv[1] not in parts:
        sys.exit(__doc__)
    parts[sys.argv[1]](*map(int, sys.argv[2:]))
