"""Random games of every scenario with every example mod, checking what must always hold.

python benchmarks/soak.py [GAMES]
"""

import random
import sys
import traceback
from collections import Counter
from collections.abc import Iterable
from importlib.resources import files
from itertools import accumulate, combinations
from pathlib import Path

import melthoen
from melthoen.core.api.lookahead import Lookahead
from melthoen.core.packs.installed import installed

EXAMPLES = sorted(path.stem for path in Path(str(files("melthoen.rules")), "examples").iterdir())
STACKING = "all(count(unit.hex.units) <= capacity(unit.hex) for unit in units)"


def setups() -> list[tuple[str, list[str], float]]:
    """Each scenario alone, with each mod and with all. The shorter ones get more of the games."""
    mods = [name for name in EXAMPLES if name in installed().packs]
    found: list[tuple[str, list[str], float]] = []
    for scenario in installed().scenarios:
        content = melthoen.load(scenario).content
        choices: list[list[str]] = [[], *([mod] for mod in mods), ["fantasy", *mods]]
        if not any(pack.id == "melthoen" for pack in content.packs):
            choices = [[]] * 4
        share = (len(content.pieces) * content.turns) ** -2
        found += [(scenario, chosen, share) for chosen in choices]
    return found


def check_pieces(state: melthoen.State) -> None:
    position, ahead = state.snapshot(), Lookahead(state)
    for piece in position.pieces:
        assert piece.strength >= 0, f"{piece.id} has negative strength"
    for hex, stack in position.stacks().items():
        assert [*ahead.pieces_at[hex]] == [piece.index for piece in stack], "the index is wrong"
        for one, other in combinations(stack, 2):
            assert not state.ask("hostile", one.side, other.side), f"{one.id} is with an enemy"


def play(game: melthoen.Game, seed: int, stacks: bool) -> int:
    """Half of the games pick a sort of action first, so that rare ones are taken often."""
    state, dice = game.start(seed), random.Random(seed)
    while not state.finished:
        actions, phase = state.legal_actions(), state.phase
        action = dice.choice(actions)
        if seed % 2:
            groups: list[Iterable[melthoen.Action]] = [
                *actions.groups(),
                *([[actions.way_out]] if actions.way_out else []),
            ]
            action = dice.choice([*dice.choice(groups)])
        state.apply(action)
        if state.phase != phase or action.name != "move":
            check_pieces(state)
            assert not stacks or state.evaluate(STACKING), "a hex is overstacked"
    assert game.restore(state.to_json()).hash == state.hash, "the position does not save whole"
    return state.decisions


def main(games: int) -> int:
    every, tally = setups(), Counter[str]()
    marks = list(accumulate((share for *_, share in every), initial=0.0))
    firsts = [round(games * mark / marks[-1]) for mark in marks]
    for at, (scenario, mods, _) in enumerate(every):
        game = melthoen.load(scenario, mods)
        stacks = any(pack.id == "melthoen" for pack in game.content.packs)
        for seed in range(firsts[at], firsts[at + 1]):
            tally["games"] += 1
            try:
                tally["decisions"] += play(game, seed, stacks)
            except Exception:
                tally["failed"] += 1
                print(f"{scenario} {mods} seed {seed}:", traceback.format_exc(limit=-3), flush=True)
        print(f"{scenario} {' '.join(mods)}: {firsts[at + 1] - firsts[at]} games", flush=True)
    print(f"{tally['games']:,} games, {tally['decisions']:,} decisions, {tally['failed']} failed")
    return tally["failed"]


if __name__ == "__main__":
    sys.exit(bool(main(int(sys.argv[1]) if sys.argv[1:] else 10_000)))
