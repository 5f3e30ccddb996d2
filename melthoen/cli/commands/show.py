"""The `show` and `diff` commands."""

import os
from typing import Annotated

import typer

from melthoen.cli.common import AsJson, Lang, Mods, Settings, load_game, report, say, say_json
from melthoen.cli.studying import study_with_progress
from melthoen.core.api import Game, MelthoenError, PackError, Sources, State, command_line
from melthoen.core.api.files import is_yaml, shown
from melthoen.core.api.finding import Reader, pack_around, read_together
from melthoen.core.api.packs import Checked, read_packs


def show(
    path: Annotated[
        str,
        typer.Argument(
            help="Such as units.pikemen.strength, defence, events, bots, a scenario or a save."
        ),
    ] = "",
    within: Annotated[
        str | None,
        typer.Argument(
            metavar="[SCENARIO]",
            help="The scenario, pack or save to look in. The default is the base game.",
        ),
    ] = None,
    mods: Mods = None,
    settings: Settings = None,
    as_json: AsJson = False,
    lang: Lang = None,
) -> None:
    """Show a figure and who set it, a value and its rules, or a scenario's briefing."""
    from melthoen.modding.show import Lookup

    asks_bots = path.strip().casefold() == "bots"
    if asks_bots and (state := within and _playable(within, mods, settings)):
        return _show_bots(state.game, as_json)
    if within is None and (state := _playable(path, mods, settings)):
        return _show_cards(state, as_json, named=path)
    saved = _saved(within, mods, settings)
    game = saved.game if saved else Game(read_packs(within, mods or (), settings or ()))
    report(() if saved else game.warnings)
    lookup = Lookup(game)
    try:
        found = lookup.find(path) if path.strip() else [lookup.index()]
    except MelthoenError:
        if asks_bots:
            raise MelthoenError("bots study a scenario; try: melthoen show bots tithe") from None
        if within or mods or settings or not _is_pack(path):
            raise
        return _show_pack(path, as_json)
    if as_json:
        others = {"others": [one.as_json() for one in found[1:]]} if found[1:] else {}
        return say_json(found[0].as_json() | others)
    main = [one for one in found if not one.path.startswith("kinds.")] or found
    parts = ["\n".join(one.lines).rstrip() for one in main]
    if fields := [one.path for one in found if one not in main]:
        parts.append(f"Also called {path}: {', '.join(fields)}")
    return say("\n\n".join(parts))


def _show_bots(game: Game, as_json: bool) -> None:
    from melthoen.bots.findings import findings, lines_of

    study_with_progress(game, ["greedy"])
    found = findings(game)
    return say_json(found) if as_json else say("\n".join(lines_of(game, found)))


def _saved(target: str | None, mods: list[str] | None, settings: list[str] | None) -> State | None:
    if not target or not os.path.isfile(target) or is_yaml(target):
        return None
    from melthoen.saves import is_save
    from melthoen.saves.campaign import saved_position

    return saved_position(target, mods or (), settings or ()) if is_save(target) else None


def _playable(path: str, mods: list[str] | None, settings: list[str] | None) -> State | None:
    """The position in the save or the scenario that a path names, if it names one."""
    if saved := _saved(path, mods, settings):
        return saved
    reader = Reader()
    for mod in mods or ():
        reader.note(reader.find(mod))
    is_path = os.sep in path or "/" in path or path.lower().endswith((".yaml", ".yml", ".zip"))
    try:
        place = reader.locate(path, ("scenarios",)) if path else None
        manifest = place.manifest if place else None
    except PackError:
        if is_path:
            raise
        return None
    if is_path and place and place.is_map:
        raise MelthoenError(
            f"{shown(path)} is a map; try: melthoen map {command_line(shown(path))}"
        )
    return load_game(path, mods, settings).start() if manifest and manifest.is_scenario else None


def _show_cards(state: State, as_json: bool, named: str) -> None:
    from melthoen.modding import briefing
    from melthoen.modding.show import Lookup

    game, in_play = state.game, state.decisions > 0
    if as_json:
        return say_json({"path": named, "value": briefing.as_json(state, in_play=in_play)})
    parts = [briefing.briefing(game)]
    if in_play:
        now = "The game is over" if state.finished else f"Turn {state.turn}, {state.phase}"
        parts.append(f"{now}, after {state.decisions} orders.")
    parts += [briefing.point_card(state, side, in_play=in_play) for side in game.sides]
    if namesakes := Lookup(game).paths_of(named):
        parts.append(f"Also called {named}: {', '.join(namesakes)}")
    return say("\n\n".join(parts))


def _is_pack(name: str) -> bool:
    try:
        place = Reader().find(name)
        return bool(place and place.manifest)
    except MelthoenError:
        return False


def _show_pack(name: str, as_json: bool) -> None:
    sources, (id,) = read_together([name])
    game = Game(sources)
    pack = next(pack for pack in game.content.packs if pack.id == id)
    source = next(pack for pack in sources.packs if pack.id == id)
    about = {key: getattr(pack, key) for key in ("id", "title", "version", "author", "licence")}
    about |= {"description": pack.description, "requires": list(source.requires)}
    if as_json:
        return say_json({"path": name, "value": about})
    about["requires"] = ", ".join(source.requires)
    lines = [f"{key + ':':<13}{value}" for key, value in about.items() if value]
    command = "diff" if source.requires else "docs"
    further = f"melthoen {command} {command_line(shown(name))}"
    return say("\n".join([*lines, "", f"For what is in it: {further}"]))


def diff(
    packs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PACK or SCENARIO]...",
            help="Mods, as with --mod, and a scenario to lay them over.",
        ),
    ] = None,
    mods: Mods = None,
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Say what some mods change."""
    from melthoen.modding.diff import changes, without

    names = [*(packs or ()), *(mods or ())]
    if not names and (here := pack_around("pack.yaml")):
        names = [here]
    if not names and not settings:
        raise MelthoenError("give the mods to compare, as in: melthoen diff --mod my_mod")
    sources, ids = read_together(
        names, settings or (), scenario_first=len(names) > 1 or bool(settings)
    )
    game = Game(sources)
    report(game.warnings)
    bases = {p.id for p in game.content.packs if p.is_scenario or len(p.builds_on) < 2}
    ids = [id for id in ids if id not in bases] or ([] if settings else ids[-1:])
    found = changes(_before(without(sources, ids)), game)
    if as_json:
        return say_json({"mods": ids, "changes": [change.as_json() for change in found]})
    section = None
    for change in found:
        if section not in (None, section := change.path.partition(".")[0]):
            say()
        say(str(change))
    count = f"\n{len(found)} change{'s' * (len(found) > 1)}."
    return say(count if found else "Nothing changes.")


def _before(sources: Sources) -> Checked:
    checked = Checked(sources)
    if checked.errors:
        first = next(problem for problem in checked.problems if problem.severity == "error")
        raise MelthoenError(f"nothing can be compared, for the rest does not load alone:\n{first}")
    return checked
