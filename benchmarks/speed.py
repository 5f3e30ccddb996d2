"""Our speed beside Catanatron's and python-chess's, as ratios measured in one run.

    python benchmarks/speed.py [NAME ...]
    python benchmarks/speed.py --against PATH    beside another checkout of Melthoen

Each figure is the median of interleaved rounds of CPU time, except `workers`, which goes by the
clock, and `memory`, which takes minutes and runs only when it is named.
"""

import argparse
import os
import platform
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import Any

from piece_rules import OF_ENEMIES, OF_FRIENDS, mod_with
from tiling import tiled_scenario

import melthoen
from melthoen.bots import decide, make_bots, play_out
from melthoen.pages.replay import replay_page
from melthoen.saves import Match
from melthoen.terminal.replay import Replay
from melthoen.terminal.session import Session

ROUNDS = 7
SECONDS = 1.0
WARM_UP = 30
"""The games that fill the caches, and after which the much-used rules have been inlined."""
MOD = """\
units: {pikemen: {strength: 10}}
rules: |
  rule pikes_hold_the_woods:
      add 2 to defence when unit is pikemen and unit.hex.terrain is wood
"""
WARM_GAMES = """\
import sys, time, melthoen
scenario, bot = sys.argv[1:]
game = melthoen.load(scenario)
for seed in range(-4, 8):
    if seed == 0:
        began = time.process_time()
    melthoen.play(game.start(seed + 5), [bot], seed=seed + 5)
print((time.process_time() - began) / 8)
"""
"""Prints what each of eight games takes, after four that fill the caches."""


@dataclass(frozen=True)
class Engine:
    start: Callable[[], Any]
    actions: Callable[[Any], Any]
    """Empty once the game is over."""
    apply: Callable[[Any, Any], object]

    def play(self, most: int = 10_000) -> tuple[Any, int, int]:
        """A random game: its last state, its decisions, and the actions that were offered."""
        state, decisions, offered = self.start(), 0, 0
        while decisions < most and (size := len(actions := self.actions(state))):
            self.apply(state, actions[random.randrange(size)])
            decisions, offered = decisions + 1, offered + size
        return state, decisions, offered


def ours(game: melthoen.Game) -> Engine:
    def start() -> melthoen.State:
        return game.start(random.getrandbits(30))

    return Engine(start, melthoen.State.legal_actions, melthoen.State.apply)


def python_chess() -> Engine:
    import chess

    def moves(board: chess.Board) -> list[chess.Move]:
        drawn = board.halfmove_clock >= 100 or board.is_insufficient_material()
        return [] if drawn else list(board.generate_legal_moves())

    return Engine(chess.Board, moves, chess.Board.push)


def catanatron() -> Engine:
    from catanatron import Color, Game, RandomPlayer

    return Engine(
        lambda: Game([RandomPlayer(colour) for colour in Color], seed=random.getrandbits(30) + 1),
        lambda game: [] if game.winning_color() else game.state.playable_actions,
        partial(Game.execute, validate_action=False),
    )


def cost(work: Callable[[], int]) -> float:
    """The CPU seconds for each unit of some work, which says how many units it did."""
    done, began = 0, time.process_time()
    while (spent := time.process_time() - began) < SECONDS:
        done += work()
    return spent / done


def spread(ratios: list[float]) -> str:
    return f"  ratio {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def compare(
    title: str, unit: str, scale: float, *measures: tuple[str, Callable[[], float]]
) -> None:
    """Print each measure, and the first as a multiple of each of the others."""
    rounds = [[measure() for _, measure in measures] for _ in range(ROUNDS)]
    print(title)
    for at, (name, _) in enumerate(measures):
        ratio = spread([figures[0] / figures[at] for figures in rounds])
        median = statistics.median(figures[at] for figures in rounds)
        print(f"  {name:<14}{median * scale:>12,.2f} {unit}{ratio * (at > 0)}", flush=True)


def each_decision(engine: Engine) -> float:
    return cost(lambda: engine.play()[1])


def decisions() -> None:
    engines = {
        "uprising": ours(melthoen.load("uprising")),
        "Catanatron": catanatron(),
        "python-chess": python_chess(),
    }
    rates = [(name, lambda e=engine: 1 / each_decision(e)) for name, engine in engines.items()]
    compare("Random decisions", "a second", 1, *rates)
    for name, engine in engines.items():
        games = [engine.play() for _ in range(10)]
        offered = sum(game[2] for game in games) / sum(game[1] for game in games)
        print(f"  {name:<14}{offered:>12,.0f} actions offered for each")


def greedy() -> None:
    game, seeds = melthoen.load("tithe"), count()

    def one_game() -> int:
        seed = next(seeds)
        play_out(game.start(seed), ["greedy"], seed)
        return 1

    one_game()
    catan = catanatron()
    peer = partial(cost, lambda: bool(catan.play()))
    compare("One game", "ms", 1e3, ("greedy tithe", partial(cost, one_game)), ("Catanatron", peer))


def copy() -> None:
    def copying(engine: Engine, halfway: int) -> Callable[[], float]:
        states = [engine.play(halfway)[0] for _ in range(5)] * 100
        return partial(cost, lambda: sum(bool(state.copy()) for state in states))

    mine = copying(ours(melthoen.load("uprising")), 350)
    peer = copying(catanatron(), 500)
    compare("A copy in mid-game", "us", 1e6, ("uprising", mine), ("Catanatron", peer))


def python(*arguments: str, **variables: str) -> str:
    """Run another Python, which may cache its bytecode, and give what it prints."""
    variables = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **variables}
    return subprocess.check_output([sys.executable, *arguments], env=variables, text=True)


def process(*arguments: str, clock: bool = False, **variables: str) -> float:
    def now() -> float:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter() if clock else used.ru_utime + used.ru_stime

    began = now()
    python(*arguments, **variables)
    return now() - began


def check() -> None:
    with tempfile.TemporaryDirectory() as folder:
        (mod := Path(folder, "small.yaml")).write_text(MOD)
        checking = partial(process, "-m", "melthoen", "check", str(mod))
        importing = partial(process, "-c", "import lark, jsonschema, pluggy, yaml, networkx")
        checking()  # the first run fills the caches of bytecode and of parsed rules
        compare("A whole process", "ms", 1e3, ("check", checking), ("five imports", importing))


def game_from(scenario: str, mod: str = "", turns: int | None = None) -> melthoen.Game:
    """With a `mod`, the scenario is an id. With none, it is the text of one."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "pack.yaml")).write_text(mod or scenario)
        settings = [f"turns={turns}"] if turns else []
        return melthoen.load(scenario if mod else path, [path] if mod else [], settings)


def costs() -> None:
    """Two games are played without the rule and two with it in turn, since all are short."""
    print("A random decision in uprising with a step_cost that reads pieces, against one without")
    plain = ours(melthoen.load("uprising"))

    def each(engine: Engine, games: int) -> float:
        began = time.process_time()
        decisions = sum(engine.play()[1] for _ in range(games))
        return (time.process_time() - began) / decisions

    each(plain, WARM_UP)
    for name, line in (OF_ENEMIES | OF_FRIENDS).items():
        each(modded := ours(game_from("uprising", mod_with(line))), WARM_UP)
        print(f"  {name:<14}{spread([each(modded, 2) / each(plain, 2) for _ in range(ROUNDS)])}")


@cache
def sizes(turns: int | None = None) -> dict[str, melthoen.Game]:
    tilings = {"ten times": (5, 2), "once": (1, 1)}
    return {n: game_from(tiled_scenario("uprising", *t), turns=turns) for n, t in tilings.items()}


def by_size(title: str, games: dict[str, Any], work: Callable[[Any], int]) -> None:
    """The cost of each order, once a first run has filled the caches."""
    for game in games.values():
        work(game)
    measures = [(name, partial(cost, partial(work, game))) for name, game in games.items()]
    compare(f"{title}, by the hexes and units of uprising", "us", 1e6, *measures)


def scale() -> None:
    by_size("A random decision", sizes(), lambda game: ours(game).play()[1])


def tools() -> None:
    def told(game: melthoen.Game) -> Match:
        match = Match(game, 1, bots=["random"])
        Session(match, tuple, None, None, False).let_bots_play(lambda: True)  # type: ignore[arg-type]
        return match

    def replayed(match: Match) -> int:
        Replay(match, tuple, False, False).run()  # type: ignore[arg-type]
        return match.state.decisions

    def as_page(match: Match) -> int:
        replay_page(match)
        return match.state.decisions

    by_size("An order of run --save", sizes(3), lambda game: len(told(game).digests))
    matches = {name: told(game) for name, game in sizes(3).items()}
    by_size("An order of replay", matches, replayed)
    by_size("An order of replay --html", matches, as_page)


def greedy_scale() -> None:
    seeds = count()

    def one_game(game: melthoen.Game) -> int:
        seed = next(seeds)
        state, bots = game.start(seed), make_bots(game, ["greedy"], seed)
        while side := state.side:
            state.apply(decide(bots[side], state, seed))
        return state.decisions

    by_size("A greedy order", sizes(2), one_game)


def workers() -> None:
    for games in ("40", "100"):
        command = "-m", "melthoen", "simulate", "tithe", "--games", games, "--workers"
        runs = [(f"{n} at work", partial(process, *command, n, clock=True)) for n in "12"]
        compare(f"A batch of {games} greedy games, by the clock", "s", 1, *runs)


def memory(games: int = 10_000) -> None:
    import psutil

    print(f"The largest process of a batch of {games:,} random one-turn games of tithe")
    with tempfile.TemporaryDirectory() as folder:
        command = ["-m", "melthoen", "simulate", "tithe", "--bots", "random", "--workers", "2"]
        command += ["--games", str(games), "--set", "turns=1", "--out", folder]
        batch = psutil.Popen([sys.executable, *command], stdout=subprocess.DEVNULL)
        rows, mark = Path(folder, "games.csv"), games // 10
        while batch.poll() is None:
            time.sleep(1)
            if rows.exists() and (done := rows.read_bytes().count(b"\n")) > mark and mark < games:
                sizes = [each.memory_info().rss for each in (batch, *batch.children(True))]
                print(f"  after {done:>6,} games {max(sizes) / 1e6:>6.0f} MB", flush=True)
                mark = min(mark + games // 5, games - games // 50) if mark < games * 0.95 else games


def against(other: Path) -> None:
    """Each checkout plays the same games, in turn, in processes of its own."""
    with tempfile.TemporaryDirectory() as bytecode:

        def whole(checkout: Path) -> float:
            command = "-P", "-m", "melthoen", "run", "tithe", "--seed", "1"
            return process(*command, PYTHONPATH=str(checkout), PYTHONPYCACHEPREFIX=bytecode)

        def warm(scenario: str, bot: str, checkout: Path) -> float:
            command = "-P", "-c", WARM_GAMES, scenario, bot
            return float(python(*command, PYTHONPATH=str(checkout), PYTHONPYCACHEPREFIX=bytecode))

        checkouts = {"this": Path(__file__).resolve().parents[1], "the other": other}
        for checkout in checkouts.values():
            whole(checkout)  # the first run fills the caches of bytecode and of parsed rules
        measures: dict[str, Callable[[Path], float]] = {
            "A whole process that plays tithe between greedy bots": whole,
            "A later greedy game of tithe": partial(warm, "tithe", "greedy"),
            "A later random game of uprising": partial(warm, "uprising", "random"),
        }
        for title, measure in measures.items():
            compare(title, "ms", 1e3, *((n, partial(measure, at)) for n, at in checkouts.items()))


def main() -> None:
    global ROUNDS
    measures = decisions, greedy, copy, check, costs, scale, tools, greedy_scale, workers, memory
    parts = {measure.__name__: measure for measure in measures}
    parser = argparse.ArgumentParser(description="Measure Melthoen's speed.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(parts))
    parser.add_argument("--against", type=Path, metavar="PATH", help="another checkout")
    parser.add_argument("--rounds", type=int, default=ROUNDS, metavar="N")
    options = parser.parse_args()
    ROUNDS = max(1, options.rounds)
    if unknown := set(options.names) - set(parts):
        parser.error(f"there is no measure {unknown.pop()}; choose from {', '.join(parts)}")
    if options.against and not (options.against / "melthoen" / "__init__.py").is_file():
        parser.error(f"{options.against} is not a checkout of Melthoen")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    random.seed(1)
    if options.against:
        against(options.against)
    for name in options.names or (() if options.against else list(parts)[:-1]):
        parts[name]()


if __name__ == "__main__":
    main()
