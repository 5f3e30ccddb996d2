"""The `check` command."""

import time
from typing import Annotated

import typer

from melthoen.cli.common import AsJson, Mods, Settings, is_heard, note, report, say, say_json
from melthoen.core.api import listing
from melthoen.core.api.files import shown
from melthoen.core.api.finding import current_pack, pack_around, whole_pack
from melthoen.core.api.packs import DEFAULT_PACK
from melthoen.modding.checks import Findings, examine
from melthoen.modding.idle_mods import idle_mods


def check(
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PACK or SCENARIO]...", help="Ids or paths. The default is this folder's pack."
        ),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Check again on every save.")] = False,
    play: Annotated[
        bool, typer.Option("--play", help="Also play a few seconds of games, to find the rest.")
    ] = False,
    mods: Mods = None,
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Find the faults in packs and scenarios."""
    if watch and as_json:
        raise typer.BadParameter("--json is one document, so it cannot go with --watch")
    mods, settings = mods or [], settings or []
    if not targets and not mods:
        targets = [
            DEFAULT_PACK if settings and not pack_around("pack.yaml") else current_pack("check")
        ]
    targets = targets or []
    if watch:
        _watch(targets, mods, settings, play)
    elif not tell(examine(targets, mods, settings, play=play), [*targets, *mods], strict, as_json):
        raise typer.Exit(1)


def tell(findings: Findings, names: list[str], strict: bool = False, as_json: bool = False) -> bool:
    """Report the problems, and say whether the packs pass."""
    problems = findings.problems
    errors = sum(problem.severity == "error" for problem in problems)
    counts = {"error": errors, "warning": len(problems) - errors}
    sound = (one for one in findings.loaded if not one.errors)
    notes = list(dict.fromkeys(idle for one in sound for idle in idle_mods(one)))
    report([*problems, *notes])
    if as_json:
        totals = {f"{noun}s": count for noun, count in counts.items()}
        totals |= {} if findings.games is None else {"games": findings.games}
        noted = {"notes": [idle.as_json() for idle in notes]} if notes else {}
        say_json({"problems": [problem.as_json() for problem in problems], **totals, **noted})
    else:
        found = [f"{n} {noun}{'s' * (n > 1)}" for noun, n in counts.items() if n]
        about = listing([shown(name) if name != "." else "this pack" for name in names])
        if findings.games is not None:
            about += f" and played {findings.games} game{'s' * (findings.games != 1)}"
        if findings.games == 0:
            note("note: there is no scenario to play this in; name one after it")
        say(f"Checked {about}: {listing(found or ['no faults'])}.")
    return not (problems if strict else errors)


def _watch(targets: list[str], mods: list[str], settings: list[str], play: bool) -> None:
    from melthoen.modding.watching import stamps, wait_for_change

    paths = [whole_pack(name) for name in (*targets, *mods)]
    try:
        while is_heard():
            before = stamps(paths)
            findings = examine(targets, mods, settings, play=play)
            paths = list(dict.fromkeys([*paths, *findings.paths.values()]))
            before = stamps(findings.paths.values()) | before
            tell(findings, [*targets, *mods])
            note(f"{time.strftime('%H:%M:%S')} Waiting for a change. Ctrl-C stops.\n")
            wait_for_change(paths, before)
    except KeyboardInterrupt:
        return
