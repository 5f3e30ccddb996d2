"""Installing and uninstalling mods. Each is one zip, so one rename or deletion does all of it."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from melthoen.core.api import MelthoenError, PackError, Problem, did_you_mean, listing, quoted
from melthoen.core.api.campaigns import campaigns_in_pack
from melthoen.core.api.files import existing_path, fold, has_manifest, shown
from melthoen.core.api.finding import Found, Reader, whole_pack
from melthoen.core.api.installed import (
    InstalledMod,
    built_in_ids,
    file_for,
    installed,
    installed_mods,
    provider_of,
)
from melthoen.core.api.pack_files import files_of
from melthoen.core.api.packs import Checked, Manifest
from melthoen.modding.checks import examine
from melthoen.modding.diff import Change, changes
from melthoen.modding.downloading import download, is_url
from melthoen.modding.zipping import Parcel, parcel_of
from melthoen.output_files import write_file


@dataclass(frozen=True)
class Installation:
    parcel: Parcel
    path: str
    scenarios: tuple[str, ...]
    """The ids that can now be played."""
    warnings: tuple[Problem, ...]
    replaced: InstalledMod | None
    changes: tuple[Change, ...]
    """In its rules and figures, since the version that it replaced."""
    files: dict[str, str]
    """Each file that is "added", "changed" or "removed" since then."""
    campaigns: tuple[str, ...] = ()
    """Those that it writes or changes."""


def install(source: str, force: bool = False) -> Installation:
    """Check a zip, folder, file or URL, and keep a copy. If anything fails, nothing has changed."""
    with _fetched(source) as path:
        pack = _pack_at(path)
        warnings = _checked(path)
        parcel = parcel_of(path)
        id, mods = parcel.manifest.id, installed_mods()
        if twin := next((one for one in mods if one != id and fold(one) == fold(id)), None):
            cause = f"{quoted(id)} differs only in letter case from the installed {quoted(twin)}"
            raise MelthoenError(f"{cause}; uninstall that first")
        old = mods.get(id)
        differences, files = _since(old, parcel) if old else ([], {})
        if files:
            warnings += _check_dependants(path, parcel.manifest, mods, force)
        scenarios = (*[id] * parcel.manifest.is_scenario, *pack.scenarios)
        target = old.path if old else file_for(id)
        write_file(target, parcel.zipped())
        warnings += _hidden(parcel, scenarios, target)
        named = tuple(_as_typed(problem, path, source) for problem in warnings)
        told = named, old, tuple(differences), files, tuple(campaigns_in_pack(pack))
        return Installation(parcel, target, scenarios, *told)


def uninstall(ids: Sequence[str], force: bool = False) -> list[InstalledMod]:
    mods, ids = installed_mods(), list(dict.fromkeys(map(shown, ids)))
    for id in ids:
        if id not in mods:
            raise MelthoenError(_not_installed(id, mods))
        needing = [mod.id for mod in mods.values() if id in mod.requires and mod.id not in ids]
        if needing and not force:
            raise MelthoenError(
                f"{quoted(id)} is required by {listing(map(quoted, needing))}; "
                "uninstall them together, or add --force"
            )
    for id in ids:
        try:
            os.unlink(mods[id].path)
        except OSError as error:
            cause = f"{shown(mods[id].path)} cannot be deleted: {error.strerror}"
            raise MelthoenError(cause) from error
    return [mods[id] for id in ids]


def _not_installed(id: str, mods: dict[str, InstalledMod]) -> str:
    if id in built_in_ids():
        return f"{quoted(id)} comes with Melthoen or is a plugin, so this cannot uninstall it"
    for mod in mods.values():
        if mod.pack and id in mod.pack.scenarios:
            return f"{quoted(id)} is a scenario of the mod {quoted(mod.id)}; uninstall that"
    hint = did_you_mean(id, mods) or f"the installed mods are {listing(mods)}"
    return f"no mod {quoted(id)} is installed" + f"; {hint}" * bool(mods)


@contextmanager
def _fetched(source: str) -> Iterator[str]:
    """The path of what is to be installed. A download lasts as long as this does."""
    if not is_url(source):
        if not (path := existing_path(source)):
            hint = "give the path of a zip, a folder or a .yaml file, or an address with https://"
            raise MelthoenError(f"there is no file or folder {quoted(shown(source))}; {hint}")
        yield whole_pack(os.path.join(".", path) if "." not in path else path)
        return
    name, data = download(source)
    with tempfile.TemporaryDirectory() as folder:
        write_file(path := os.path.join(folder, os.fsdecode(name.encode())), data)
        try:
            yield path
        except PackError as error:
            raise PackError(_as_typed(one, path, source) for one in error.problems) from None


def _as_typed(problem: Problem, path: str, source: str) -> Problem:
    """A fault in a download, with its address in place of the temporary file."""
    if not is_url(source):
        return problem

    def named(text: str) -> str:
        return text.replace(shown(path).replace(os.sep, "/"), shown(source))

    file = replace(problem.span.source, name=named(problem.span.source.name))
    span = replace(problem.span, source=file)
    return replace(problem, span=span, message=named(problem.message), hint=named(problem.hint))


def _pack_at(path: str) -> Found:
    """Raises `MelthoenError` unless it is a pack whose id is free and whose needs are met."""
    if not has_manifest(path) and os.path.isfile(os.path.join(path, "pyproject.toml")):
        raise MelthoenError(
            f"{shown(path)} is a Python project, not a pack; a plugin runs code, so only pip "
            "installs one"
        )
    reader = Reader()
    pack = reader.locate(path, ("packs",))
    reader.note(pack)
    about = pack.manifest if pack else None
    assert pack and about
    if about.id in built_in_ids():
        message = f"the id {quoted(about.id)} is taken by a plugin or by a part of Melthoen"
        raise PackError([Problem(about.span, message, "give the mod another id")])
    known = installed()
    there = {*known.packs, *known.scenarios, *built_in_ids(), *pack.scenarios}
    missing = [
        Problem(
            need.span,
            f"this needs the pack {quoted(f'{need.id} {need.versions}'.strip())}, "
            "which is not installed",
            did_you_mean(need.id, sorted(there)) or "install that first",
        )
        for need in about.requires or ()
        if need.id.removesuffix(".scenario") not in there
    ]
    if missing:
        raise PackError(missing)
    return pack


def _checked(path: str) -> list[Problem]:
    problems = examine([path]).problems
    if _errors(problems):
        raise PackError(problems)
    return list(problems)


def _errors(problems: Iterable[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.severity == "error"]


def _check_dependants(
    path: str, about: Manifest, mods: dict[str, InstalledMod], force: bool
) -> list[Problem]:
    """Refuse an upgrade that breaks another installed mod or, with `force`, warn of it."""
    under, warnings = [about.id], []
    for id in under:
        under += [mod.id for mod in mods.values() if id in mod.requires and mod.id not in under]
    for mod in (mods[id] for id in under[1:]):
        errors = _errors(examine([mod.path], [path]).problems)
        if errors and not _errors(examine([mod.path]).problems):
            message = f"this version breaks the installed mod {quoted(mod.id)}"
            if not force:
                hint = "add --force to install it all the same, and then upgrade that mod"
                raise PackError([*errors, Problem(about.span, message, hint)])
            warnings.append(Problem(about.span, message, errors[0].message, "warning"))
    return warnings


def _since(old: InstalledMod, new: Parcel) -> tuple[list[Change], dict[str, str]]:
    """What differs from the installed version, as far as that can still be read."""
    before: dict[str, bytes] = {}
    found: list[Change] = []
    with suppress(MelthoenError):
        if old.pack:
            reader = Reader()
            reader.take_all([old.pack])
            before = files_of(old.pack).kept
            found = changes(Checked(reader.finish()), Checked(new.sources))
    files = dict.fromkeys(before.keys() - new.files.keys(), "removed")
    for path, data in new.files.items():
        if before.get(path) != data:
            files[path] = "changed" if path in before else "added"
    return found, dict(sorted(files.items()))


def _hidden(parcel: Parcel, scenarios: Sequence[str], path: str) -> Iterator[Problem]:
    """A warning for each of its ids that leads to something else."""
    about = parcel.manifest
    wanted = [("packs", about.id)] * (not about.is_scenario)
    for shelf, id in [*wanted, *(("scenarios", id) for id in scenarios)]:
        if (other := provider_of(shelf, id)) and other.file != os.path.realpath(path):
            message = f"the id {quoted(id)} leads to {other.name}, which is found first"
            hint = f"to play this one: melthoen run {id} --mod {about.id}" * (id != about.id)
            yield Problem(about.span, message, hint, "warning")
