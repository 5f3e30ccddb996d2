"""The `pack` command."""

import os
from dataclasses import replace
from typing import Annotated

import typer

from melthoen.cli.common import AsJson, Force, Mods, is_folder, note, report, say, say_json
from melthoen.core.api import MelthoenError, PackError, listing
from melthoen.core.api.files import shown
from melthoen.core.api.finding import current_pack, whole_pack
from melthoen.output_files import Outputs
from melthoen.output_kinds import ZIPPED_PACK


def pack(
    target: Annotated[
        str | None,
        typer.Argument(metavar="[PACK]", help="Its path or id. The default is this folder's pack."),
    ] = None,
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="The zip. The default is ID-VERSION.zip.")
    ] = None,
    tests: Annotated[bool, typer.Option(help="Run its rule tests first.")] = True,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    force: Force = False,
    mods: Mods = None,
    as_json: AsJson = False,
) -> None:
    """Check a pack, play it, run its tests, and zip it for sharing."""
    from melthoen.modding.checks import examine
    from melthoen.modding.play_checks import PlayProblem
    from melthoen.modding.zipping import parcel_of
    from melthoen.ruletests.loader import find_tests
    from melthoen.ruletests.runner import run_tests

    target, mods = whole_pack(target or current_pack("pack")), mods or []
    problems = tuple(
        replace(problem, severity="warning") if isinstance(problem, PlayProblem) else problem
        for problem in examine([target], mods, play=True).problems
    )
    if any(problem.severity == "error" for problem in problems):
        raise PackError(problems)
    parcel = parcel_of(target, mods)
    if parcel.is_from_zip:
        raise MelthoenError(f"{shown(target)} is a zip already")
    out = os.path.join(out, parcel.name) if out and is_folder(out) else out or parcel.name
    if not out.lower().endswith(".zip"):
        raise MelthoenError(f"{shown(out)} would not be read as a pack; end its name with .zip")
    outputs = Outputs(force).spare(*mods, parcel.sources)
    outputs.check(out, ZIPPED_PACK)
    problems += tuple(parcel.warnings())
    if strict and problems:
        raise PackError(problems)
    report(problems)
    outcomes = list(run_tests(find_tests(target, mods).tests)) if tests else []
    if failed := [outcome for outcome in outcomes if not outcome.passed]:
        note("\n\n".join(map(str, failed)))
        raise MelthoenError(f"{len(failed)} of its tests failed; mend them, or give --no-tests")
    outputs.write(out, ZIPPED_PACK, parcel.zipped())
    about = {key: getattr(parcel.manifest, key) for key in ("id", "version", "author", "licence")}
    if as_json:
        lists = {"files": [*map(shown, parcel.files)], "left_out": [*map(shown, parcel.left_out)]}
        faults = {"problems": [problem.as_json() for problem in problems]}
        return say_json({"written": shown(out), **about, **lists, **faults})
    if left := [shown(path) for path in parcel.left_out if not path.lower().endswith(".zip")]:
        note(f"note: left out {listing(left)}")
    facts = [f"{len(parcel.files)} file{'s' * (len(parcel.files) > 1)}"]
    facts += [f"by {about['author']}"] * bool(about["author"])
    return say(f"Wrote {shown(out)}: {', '.join(filter(None, [*facts, about['licence']]))}.")
