"""Playing batches: what is stored is read, the rest is played, and all of it is added up."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

from melthoen.core.api import VERSION
from melthoen.lab import FORMAT, Row, Summary
from melthoen.lab.folder import Folder
from melthoen.lab.matchup import Runner
from melthoen.lab.phrases import counted
from melthoen.lab.plan import Plan
from melthoen.lab.progress import Progress
from melthoen.lab.tally import Tally
from melthoen.output_files import Outputs


@dataclass
class Lab:
    """Where games are played, and who is told of them."""

    runner: Runner
    progress: Progress = field(default_factory=Progress)
    outputs: Outputs = field(default_factory=Outputs)
    note: Callable[[str], None] = lambda text: None
    is_adding: bool = False
    """Whether new games are to be set beside any that are stored."""
    interrupted: bool = False
    """Whether Ctrl-C has cut the work short. The summaries then cover the games so far."""

    def play(
        self,
        plans: Sequence[Plan],
        outs: Sequence[Path | None],
        each_seed: Callable[..., None] = lambda *rows: None,
    ) -> list[Summary]:
        """Play plans that share their seeds, side by side. `each_seed` is given a row of each."""
        tallies = [Tally(plan.game) for plan in plans]
        with ExitStack() as stack:
            folders = self._open(plans, outs, stack)
            by_seed = self._rows(plans, folders, stack)
            while rows := self._next(by_seed):
                for tally, row in zip(tallies, rows, strict=True):
                    tally.add(row)
                each_seed(*rows)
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

    def _next(self, by_seed: Iterator[list[Row]]) -> list[Row]:
        try:
            return next(by_seed, [])
        except KeyboardInterrupt:
            self.interrupted = True
            return []

    def _rows(
        self, plans: Sequence[Plan], folders: Sequence[Folder | None], stack: ExitStack
    ) -> Iterator[list[Row]]:
        seeds = plans[0].seeds
        kept = [min(folder.kept, len(seeds)) if folder else 0 for folder in folders]
        tasks = (
            (matchup, seed)
            for at, seed in enumerate(seeds)
            for matchup in range(len(plans))
            if at >= kept[matchup]
        )
        count = len(plans) * len(seeds) - sum(kept)
        fresh = stack.enter_context(closing(self.runner([p.matchup for p in plans], tasks, count)))
        stored = [folder.rows() if folder else iter(()) for folder in folders]
        self.progress.found(sum(kept))
        for at in range(len(seeds)):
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
    figures = tally.summary()
    for fault in (*figures["failures"], *figures.get("broken_laws", ())):
        fault["command"] = plan.setup.command(bots, fault["seed"])
    return {
        "format": FORMAT,
        "kind": "simulate",
        "scenario": game.content.scenario,
        "title": game.content.title or game.content.scenario,
        "mods": list(plan.setup.mods),
        "settings": list(plan.setup.settings),
        "sides": {side.id: side.name for side in game.side_records},
        "bots": dict(zip(game.sides, bots, strict=True)),
        "seed": plan.seeds.start,
        "command": plan.setup.command(bots, plan.seeds.start),
        "complete": tally.games == len(plan.seeds),
        **figures,
    }
