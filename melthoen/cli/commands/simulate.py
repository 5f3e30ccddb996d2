"""The commands that play many games: simulate, compare and sweep."""

import atexit
import gc
import re
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import typer

from melthoen.cli.common import (
    INTERRUPTED,
    AsJson,
    Force,
    Mods,
    Settings,
    checked_language,
    note,
    report_on,
    report_start,
    say,
    say_json,
)
from melthoen.cli.profiling import Profile, profiled
from melthoen.core.api import MelthoenError, quoted
from melthoen.lab import Summary, comparison, phrases, text_report
from melthoen.lab.batch import Lab
from melthoen.lab.cluster import cluster
from melthoen.lab.plan import Plan, Setup, matchup_of
from melthoen.lab.pool import Pool, cores
from melthoen.lab.progress import progress_bar, progress_lines
from melthoen.lab.ranges import refuse_ranges, split_settings
from melthoen.lab.reopening import holds_results, stored_plan, stored_sweep
from melthoen.lab.second_opinion import BOT
from melthoen.lab.second_opinion import second_opinion as opinion_on
from melthoen.lab.subjects import games_of
from melthoen.lab.sweep import Sweep
from melthoen.lab.sweep import sweep as play_sweep
from melthoen.output_files import Outputs
from melthoen.output_kinds import REPORT_PAGE
from melthoen.terminal.interrupts import Interrupts

GAMES, MOST_GAMES, SEED = 100, 10_000, 1

Scenario = Annotated[
    str,
    typer.Argument(
        help="A scenario's or a campaign's id or path, or an --out folder to open again."
    ),
]


def _count(text: str) -> int:
    """A number of games, whose thousands may be set apart."""
    if not re.fullmatch(r"\+?([0-9]{1,10}|[0-9]{1,3}([,_ ][0-9]{3}){1,3})", text.strip()):
        raise typer.BadParameter(f"{quoted(text)} is not a whole number, such as 500 or 1,000")
    if not 1 <= (count := int(re.sub(r"\D", "", text))) <= 10**9:
        raise typer.BadParameter("it must be from 1 to 1,000,000,000")
    return count


Games = Annotated[
    int | None,
    typer.Option(
        parser=_count,
        metavar="N",
        help=f"How many games. With --settle, the most to play (default: {MOST_GAMES:,}).",
        show_default=str(GAMES),
    ),
]
Settle = Annotated[bool, typer.Option("--settle", help="Play until the answer is clear.")]
SecondOpinion = Annotated[
    bool,
    typer.Option("--second-opinion", help="Ask the search bot too, and say whether it agrees."),
]
Seed = Annotated[
    int | None,
    typer.Option(
        min=-(2**63),
        max=2**64,
        metavar="N",
        help="The first game's seed. The others count up from it.",
        show_default=str(SEED),
    ),
]
Bots = Annotated[
    str | None,
    typer.Option(
        metavar="A,B", help="A bot for each side in order, or one for all.", show_default="greedy"
    ),
]
Workers = Annotated[
    int | None,
    typer.Option(
        min=1, max=1024, metavar="N", help="How many processes play.", show_default="every core"
    ),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on the workers of a Dask scheduler.")
]
Out = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Keep every game's row here, and carry on from those kept."),
]
Html = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a report as one page.")]
ReportLang = Annotated[
    str | None,
    typer.Option(
        "--lang",
        metavar="CODE",
        callback=checked_language,
        help="The language of the title and the sides' names in the page.",
    ),
]


def simulate(
    scenario: Scenario,
    games: Games = None,
    settle: Settle = False,
    second_opinion: SecondOpinion = False,
    seed: Seed = None,
    bots: Bots = None,
    mods: Mods = None,
    settings: Settings = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Out = None,
    html: Html = None,
    force: Force = False,
    rules: Annotated[bool, typer.Option("--rules", help="Say how often each rule fired.")] = False,
    profile: Profile = False,
    as_json: AsJson = False,
    lang: ReportLang = None,
) -> None:
    """Play many games between bots: who wins, at what cost, and which rules never fire."""
    options = _Options(
        workers, scheduler, out, html, force, as_json, second_opinion, profile, lang, rules
    )
    if holds_results(scenario, "simulate"):
        plan = _again(
            stored_plan(options.reopen(scenario, mods, settings)), bots, seed, games, settle
        )
    else:
        refuse_ranges(settings or ())
        plan = _plan(_setup(scenario, mods, settings), bots, seed, games, settle)
    options.run(lambda lab, out, plan: lab.play([plan], [out])[0], [plan])


def compare(
    scenario: Scenario,
    mods: Mods = None,
    settings: Settings = None,
    base_mods: Annotated[
        list[str] | None,
        typer.Option("--base-mod", metavar="PACK", help="A mod that both batches play with."),
    ] = None,
    base_settings: Annotated[
        list[str] | None,
        typer.Option("--base-set", metavar="PATH=VALUE", help="A figure for both batches."),
    ] = None,
    games: Games = None,
    settle: Settle = False,
    second_opinion: SecondOpinion = False,
    seed: Seed = None,
    bots: Bots = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Out = None,
    html: Html = None,
    force: Force = False,
    profile: Profile = False,
    as_json: AsJson = False,
    lang: ReportLang = None,
) -> None:
    """Play the same seeds without and with a change, and say whether it makes a difference."""
    options = _Options(workers, scheduler, out, html, force, as_json, second_opinion, profile, lang)
    if holds_results(scenario, "compare"):
        folder = options.reopen(scenario, mods, settings, base_mods, base_settings)
        changed = _again(stored_plan(folder / "mod"), bots, seed, games, settle)
        base = _again(stored_plan(folder / "base"), bots)
    elif not mods and not settings:
        raise typer.BadParameter("name the change to try, with --mod or --set")
    else:
        refuse_ranges([*(settings or ()), *(base_settings or ())])
        setup = _setup(scenario, base_mods, base_settings)
        changed = _plan(setup.plus(mods or (), settings or ()), bots, seed, games, settle)
        base = Plan(setup, matchup_of(setup.load(), _names(bots)), changed.seeds)
    base = replace(base, seeds=changed.seeds, settles=changed.settles)
    options.run(lambda lab, out, old, new: comparison.compare(lab, old, new, out), [base, changed])


def sweep(
    scenario: Scenario,
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="PATH=VALUES",
            help="The values to try: 8..12, 8..16:2 or 8,10,15. A single value holds for all.",
        ),
    ] = None,
    mods: Mods = None,
    games: Games = None,
    settle: Settle = False,
    second_opinion: SecondOpinion = False,
    seed: Seed = None,
    bots: Bots = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Out = None,
    html: Html = None,
    force: Force = False,
    profile: Profile = False,
    as_json: AsJson = False,
    lang: ReportLang = None,
) -> None:
    """Play a batch for each value of a figure, and name the one nearest to a fair game."""
    options = _Options(workers, scheduler, out, html, force, as_json, second_opinion, profile, lang)
    if holds_results(scenario, "sweep"):
        stored = stored_sweep(options.reopen(scenario, mods, settings))
        wanted = Sweep(_again(stored.base, bots, seed, games, settle), stored.swept)
    elif not settings:
        raise typer.BadParameter("name the values to try, as in --set PATH=8..12")
    else:
        fixed, swept = split_settings(settings)
        wanted = Sweep(_plan(_setup(scenario, mods, fixed), bots, seed, games, settle), swept)
    options.run(
        lambda lab, out, base: play_sweep(lab, replace(wanted, base=base), out),
        [wanted.base],
        len(wanted.points),
    )


def _again(
    plan: Plan,
    bots: str | None,
    seed: int | None = None,
    games: int | None = None,
    settle: bool = False,
) -> Plan:
    """A stored plan, with any options that were given. Its folder refuses those that differ."""
    matchup = matchup_of(plan.game, _names(bots)) if bots else plan.matchup
    first = plan.seeds.start if seed is None else seed
    seeds = _seeds(first, games or (MOST_GAMES if settle else len(plan.seeds)))
    return Plan(plan.setup, matchup, seeds, settle or (plan.settles and not games))


def _setup(scenario: str, mods: list[str] | None, settings: list[str] | None) -> Setup:
    return Setup(scenario).plus(mods or (), settings or ())


def _plan(
    setup: Setup, bots: str | None, seed: int | None, games: int | None, settle: bool
) -> Plan:
    game = setup.load()
    report_on(game)
    report_start(game)
    seeds = _seeds(SEED if seed is None else seed, games or (MOST_GAMES if settle else GAMES))
    return Plan(setup, matchup_of(game, _names(bots)), seeds, settle)


def _names(bots: str | None) -> list[str]:
    return (bots or "").replace(",", " ").split()


def _seeds(first: int, games: int) -> range:
    return range(first, first + games)


@dataclass
class _Options:
    """Where the games are played, and where the results go."""

    workers: int | None
    scheduler: str | None
    out: Path | None
    html: Path | None
    force: bool
    as_json: bool
    second_opinion: bool
    profile: bool
    lang: str | None
    every_rule: bool = False

    def __post_init__(self) -> None:
        if self.profile and (self.scheduler is not None or (self.workers or 1) > 1):
            raise typer.BadParameter(
                "--profile plays in one process: give no --workers or --scheduler"
            )
        if self.workers and self.scheduler is not None:
            raise typer.BadParameter("--workers is for this machine; leave it out with --scheduler")

    def reopen(self, folder: str, *changes: list[str] | None) -> Path:
        if self.out or any(changes):
            raise MelthoenError("a batch's folder holds its rules: give no mod, setting or --out")
        self.out = Path(folder)
        return self.out

    def run(self, study: Callable[..., Summary], plans: list[Plan], batches: int = 1) -> None:
        """`study` is given the lab, any folder, and the plans. It makes `batches` of each."""
        if self.second_opinion and set(plans[0].matchup.bots) == {BOT}:
            raise typer.BadParameter(f"--second-opinion asks {BOT}, so give --bots another bot")
        with profiled(self.profile):
            self._run(study, plans, batches)

    def _run(self, study: Callable[..., Summary], plans: list[Plan], batches: int) -> None:
        outputs = Outputs(self.force).spare(*(plan.game.sources for plan in plans))
        if self.html:
            outputs.check_page(self.html, REPORT_PAGE)
        interrupts, began, settles = Interrupts(), time.monotonic(), plans[0].settles
        pool = Pool(1 if self.profile else self.workers or cores())
        lab = Lab(pool, outputs=outputs, note=note, undisturbed=interrupts.held)
        games = (game for plan in plans for game in games_of(plan.game))
        if not any(game.is_observed for game in games):  # which may hold unflushed files
            atexit.register(gc.freeze)  # taking the games apart at exit would only waste time
        with interrupts.caught(), ExitStack() as stack:
            if self.scheduler is not None:
                lab.runner = stack.enter_context(cluster(self.scheduler, note))
            if sys.stderr.isatty():
                total = batches * len(plans) * len(plans[0].seeds) * (1 + self.second_opinion)
                lab.progress = stack.enter_context(progress_bar(0 if settles else total))
            elif settles:
                lab.progress = progress_lines(note)
            summary = study(lab, self.out, *plans)
            if self.second_opinion and not lab.interrupted:
                again = [replace(plan, matchup=matchup_of(plan.game, [BOT])) for plan in plans]
                try:
                    second = study(lab, self.out and self.out / BOT, *again)
                except KeyboardInterrupt:
                    lab.interrupted = True
                else:
                    summary = summary | {"second_opinion": opinion_on(summary, second)}
        try:
            if self.html:
                from melthoen.pages.report import report_page

                page = report_page(summary, [plan.game for plan in plans], self.lang)
                outputs.write(self.html, REPORT_PAGE, page)
        finally:
            self._tell(summary, lab, time.monotonic() - began)
        if lab.interrupted:
            raise typer.Exit(INTERRUPTED)
        if any(batch["failed"] for batch in text_report.batches_of(summary)):
            raise typer.Exit(1)

    def _tell(self, summary: Summary, lab: Lab, seconds: float) -> None:
        if self.as_json:
            say_json(summary)
        else:
            say(text_report.as_text(summary, every_rule=self.every_rule))
        sys.stdout.flush()
        for fault in (*text_report.broken_laws(summary), *text_report.failures(summary)):
            note(f"\n{fault}")
        played, old = phrases.counted(lab.progress.new, "game"), lab.progress.old
        if lab.interrupted:
            hint = "the same command carries on" if self.out else "with --out, a batch can carry on"
            note(f"\nStopped after {played}; {hint}.")
        elif old and not self.as_json:
            read = phrases.counted(old, "game")
            note(f"\nRead {read} from {self.out}, and played {lab.progress.new:,}.")
        elif sys.stderr.isatty():
            note(f"\nPlayed {played} in {seconds:.1f} s.")
