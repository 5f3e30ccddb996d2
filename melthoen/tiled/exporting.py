"""Writing a loaded map to disk, in the format that the file's name asks for."""

import os
from collections.abc import Iterable
from pathlib import Path

from melthoen.core.api import Content, MelthoenError, printable
from melthoen.core.api.files import shown
from melthoen.pictures.board import Board
from melthoen.tiled.to_map_file import map_sections
from melthoen.tiled.to_tiled import MADE_BY, tiled_files
from melthoen.yaml_text import to_yaml


def export(content: Content, out: Path, keep: Iterable[str] = ()) -> list[Path]:
    """Write a .svg, .tmx or .yaml, and give every file written. Those to `keep` are refused."""
    files = {out.with_name(name): data for name, data in _files(content, out).items()}
    kept = set(map(os.path.realpath, keep))
    for path in files:
        if os.path.realpath(path) in kept:
            raise _error(path, "this is one of the files being read; write to another name")
    try:
        if companions := list(files)[1:]:
            _spare_tileset(*companions)
        out.parent.mkdir(parents=True, exist_ok=True)
        for path, data in reversed(files.items()):
            path.write_bytes(data)
    except OSError as error:
        raise _error(error.filename or out, f"it cannot be written: {error.strerror}") from error
    return list(files)


def _error(path: str | Path, cause: str) -> MelthoenError:
    return MelthoenError(printable(f"{shown(os.fspath(path))}: {cause}"))


def _files(content: Content, out: Path) -> dict[str, bytes]:
    ending = out.suffix.lower()
    if ending == ".svg":
        return {out.name: Board(content).picture().encode()}
    if ending in (".yaml", ".yml"):
        return {out.name: to_yaml(*map_sections(content)).encode()}
    if ending == ".tmx":
        return tiled_files(content, out.name)
    raise _error(out, "a map is written as .svg (a picture), .tmx (for Tiled) or .yaml")


def _spare_tileset(tileset: Path, image: Path) -> None:
    """The user named only the map, so a tileset of their own must not be written over."""
    ours = tileset.is_file() and MADE_BY in tileset.read_bytes()
    for path in (tileset, image):
        if path.exists() and not ours:
            raise _error(path, "the export would replace this file; move it, or use another name")
