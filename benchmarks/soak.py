"""Random games of every scenario with every example mod, checking what must always hold.

python benchmarks/soak.py [GAMES]
"""

import random
import sys
import traceback
from collections import Counter
from importlib.resources import files
from itertools import accumulate
from pathlib import Path

import melthoen
from melthoen.core.packs.installed import installed
from melthoen.core.play.inspection import strength_of
from melthoen.core.runtime.slots import HEX, ID, PIECES_AT, SIDE, STATUS
from melthoen.grammar.positions import Excerpt, Source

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
    world = state.world
    for piece, id in enumerate(world[ID]):
        assert strength_of(state, piece) >= 0, f"{id} has negative strength"
        if world[STATUS][piece].id == "present":
            here = world[PIECES_AT][world[HEX][piece]]
            assert piece in here, f"{id} is not where the index has it"
            for other in here:
                sides = world[SIDE][piece], world[SIDE][other]
                assert not state.ask("hostile", *sides), f"{id} shares a hex with an enemy"


def play(game: melthoen.Game, seed: int, stacking: object) -> int:
    """Half of the games pick a sort of action first, so that rare ones are taken often."""
    state, dice = game.start(seed), random.Random(seed)
    while not state.finished:
        actions, phase = state.legal_actions(), state.phase
        action = dice.choice(actions)
        if seed % 2:
            blocks = [(v, b) for v, b in zip(actions.verbs, actions.blocks, strict=True) if b]
            verb, block = dice.choice(blocks)
            action = melthoen.Action(verb, dice.choice(block), action._moment)
        state.apply(action)
        if state.phase != phase or action.name != "move":
            check_pieces(state)
            assert not callable(stacking) or stacking(state.world), "a hex is overstacked"
    assert game.restore(state.to_json()).hash == state.hash, "the position does not save whole"
    return state.decisions


def main(games: int) -> int:
    every, tally = setups(), Counter[str]()
    marks = list(accumulate((share for *_, share in every), initial=0.0))
    firsts = [round(games * mark / marks[-1]) for mark in marks]
    for at, (scenario, mods, _) in enumerate(every):
        game, stacking = melthoen.load(scenario, mods), None
        if any(pack.id == "melthoen" for pack in game.content.packs):
            stacking, _ = game.program.formula(Excerpt(Source("stacking", STACKING), STACKING), ())
        for seed in range(firsts[at], firsts[at + 1]):
            tally["games"] += 1
            try:
                tally["decisions"] += play(game, seed, stacking)
            except Exception:
                tally["failed"] += 1
                print(f"{scenario} {mods} seed {seed}:", traceback.format_exc(limit=-3), flush=True)
        print(f"{scenario} {' '.join(mods)}: {firsts[at + 1] - firsts[at]} games", flush=True)
    print(f"{tally['games']:,} games, {tally['decisions']:,} decisions, {tally['failed']} failed")
    return tally["failed"]


if __name__ == "__main__":
    sys.exit(bool(main(int(sys.argv[1]) if sys.argv[1:] else 10_000)))
