"""Playing batches: what is stored is read, the rest is played, and all of it is added up."""

from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from melthoen.core.api import VERSION
from melthoen.lab import FORMAT, Row, Summary, verdicts
from melthoen.lab.changes import Part, parts_of_its_mods
from melthoen.lab.folder import Folder
from melthoen.lab.matchup import Runner
from melthoen.lab.phrases import counted
from melthoen.lab.plan import Plan
from melthoen.lab.progress import Progress
from melthoen.lab.subjects import heading, side_names
from melthoen.lab.tally import Tally
from melthoen.lab.unused import Review, causes_of
from melthoen.output_files import Outputs

LOOK_EVERY = 10
"""Seeds between two looks at whether the answer is settled."""
FIRST_LOOK = 30


@dataclass
class Lab:
    """Where games are played, and who is told of them."""

    runner: Runner
    progress: Progress = field(default_factory=Progress)
    outputs: Outputs = field(default_factory=Outputs)
    note: Callable[[str], None] = lambda text: None
    undisturbed: Callable[[], AbstractContextManager[None]] = nullcontext
    """Gives a block at whose end, and no sooner, an interruption takes effect."""
    is_adding: bool = False
    """Whether new games are to be set beside any that are stored."""
    interrupted: bool = False
    """Whether Ctrl-C has cut the work short. The summaries then cover the games so far."""

    def play(
        self,
        plans: Sequence[Plan],
        outs: Sequence[Path | None],
        each_seed: Callable[..., None] = lambda *rows: None,
        seeds_left: Callable[[], int] | None = None,
        tallies: Sequence[Tally] = (),
    ) -> list[Summary]:
        """Play plans that share their seeds, side by side. `each_seed` is given a row of each.

        Plans that settle end when `seeds_left` gives 0. Any `tallies` go on from where they are.
        """
        tallies = tallies or [Tally(plan.game) for plan in plans]
        with ExitStack() as stack:
            folders = self._open(plans, outs, stack)
            first_look = max([FIRST_LOOK, *(folder.kept for folder in folders if folder)])
            by_seed = self._rows(plans, folders, tallies[0].games)
            try:
                for rows in by_seed:
                    with self.undisturbed():
                        for tally, row in zip(tallies, rows, strict=True):
                            tally.add(row)
                        each_seed(*rows)
                    done = tallies[0].games
                    if plans[0].settles and done >= first_look and done % LOOK_EVERY == 0:
                        if not (left := (seeds_left or tallies[0].games_left)()):
                            plans = [replace(plan, seeds=plan.seeds[:done]) for plan in plans]
                            break
                        self.progress.expect(len(plans) * min(left, len(plans[0].seeds) - done))
            except KeyboardInterrupt:
                self.interrupted = True
            finally:
                by_seed.close()
            summaries = list(map(summary_of, plans, tallies))
            for folder, summary in zip(folders, summaries, strict=True):
                if folder and summary["complete"]:
                    folder.finish(summary)
        return summaries

    def _open(
        self, plans: Sequence[Plan], outs: Sequence[Path | None], stack: ExitStack
    ) -> list[Folder | None]:
        """No folder is changed until all have been found fit."""
        pairs = zip(plans, outs, strict=True)
        folders = [Folder(out, plan, stack, self.outputs) if out else None for plan, out in pairs]
        there = [folder for folder in folders if folder]
        self.is_adding |= any(folder.lacks_games for folder in there)
        for folder in there:
            if folder.has_older_rules or (folder.release != VERSION and self.is_adding):
                self._play_again(folder)
        for folder in there:
            folder.begin()
        return folders

    def _play_again(self, folder: Folder) -> None:
        games, first = counted(folder.kept, "game"), folder.plan.seeds.start
        self.note(f"Checking that {games} of release {folder.release} still go the same way...")
        tasks = ((0, seed) for seed in range(first, first + folder.kept))
        with closing(self.runner([folder.plan.matchup], tasks, folder.kept)) as rows:
            folder.confirm(rows)

    def _rows(
        self, plans: Sequence[Plan], folders: Sequence[Folder | None], start: int
    ) -> Generator[list[Row], None, None]:
        """For each seed but the first `start`."""
        seeds = plans[0].seeds
        kept = [max(start, min(folder.kept if folder else 0, len(seeds))) for folder in folders]
        tasks = (
            (matchup, seeds[at])
            for at in range(start, len(seeds))
            for matchup in range(len(plans))
            if at >= kept[matchup]
        )
        count = len(plans) * len(seeds) - sum(kept)
        stored = [islice(folder.rows() if folder else (), start, None) for folder in folders]
        self.progress.found(sum(kept) - len(plans) * start)
        with closing(self.runner([plan.matchup for plan in plans], tasks, count)) as fresh:
            for at in range(start, len(seeds)):
                rows = []
                for matchup, folder in enumerate(folders):
                    rows.append(next(stored[matchup] if at < kept[matchup] else fresh))
                    if at >= kept[matchup]:
                        if folder:
                            folder.add(rows[-1])
                        self.progress.played(rows[-1])
                yield rows


def summary_of(plan: Plan, tally: Tally) -> Summary:
    game, bots = plan.game, plan.matchup.bots
    figures = tally.summary(game)
    for one in (*figures["failures"], *figures.get("broken_laws", ()), figures["typical"]):
        if one:
            one["command"] = plan.command(one["seed"])
    parts = parts_of_its_mods(game) if tally.knows_uses else []
    attacks = [Part(f"actions.{name}") for name in tally.missing_attacks()]
    summary = {
        "format": FORMAT,
        "kind": "simulate",
        **heading(game),
        "mods": list(plan.setup.mods),
        "settings": list(plan.setup.settings),
        "sides": side_names(game),
        "bots": dict(zip(game.sides, bots, strict=True)),
        "seed": plan.seeds.start,
        "command": plan.command(plan.seeds.start),
        "complete": tally.games == len(plan.seeds),
        "settle": plan.settles,
        **figures,
        **Review(parts, tally.seen).summary(plan),
        "no_attacks": causes_of(attacks, tally.seen, plan) if tally.knows_uses else {},
    }
    return summary | verdicts.on_batch(summary)
