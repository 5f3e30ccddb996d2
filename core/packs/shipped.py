"""The built-in plugin: it supplies the packs, scenarios and maps that come with the engine."""

from importlib import resources
from pathlib import Path

from melthoen.core.hooks import hookimpl
from melthoen.core.packs.files import has_manifest, is_yaml

DEFAULT_PACK = "melthoen"
"""What a pack or a map builds on when it has no `requires`, but for a mod of another game."""


def _folder(name: str) -> Path:
    return Path(str(resources.files(f"melthoen.{name}")))


def _entries(folder: Path) -> list[Path]:
    found = sorted(folder.iterdir()) if folder.is_dir() else []
    return [path for path in found if not path.name.startswith((".", "_"))]


def _packs(folder: Path, depth: int = 0) -> dict[str, Path]:
    found = {}
    for path in _entries(folder):
        if is_yaml(path.name) or has_manifest(path):
            found[path.stem] = path
        elif depth:
            found |= _packs(path, depth - 1)
    return found


@hookimpl
def melthoen_packs() -> dict[str, Path]:
    return _packs(_folder("rules"), depth=1)


@hookimpl
def melthoen_scenarios() -> dict[str, Path]:
    return _packs(_folder("scenarios"))


@hookimpl
def melthoen_maps() -> dict[str, Path]:
    return _packs(_folder("scenarios") / "maps")
