"""Writing a loaded map to disk, in the format that the file's name asks for."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from melthoen import output_kinds as kinds
from melthoen.core.api import Content, MelthoenError, printable
from melthoen.core.api.files import shown
from melthoen.output_files import Outputs
from melthoen.pictures.board import Board
from melthoen.tiled.to_map_file import map_sections
from melthoen.tiled.to_tiled import tiled_files
from melthoen.yaml_text import to_yaml


def export(content: Content, out: Path, outputs: Outputs | None = None) -> list[Path]:
    """Write a .svg, .tmx or .yaml, and give every file written. If one is refused, all are."""
    outputs, files = outputs or Outputs(), _files(content, out)
    for path, kind, _ in files:
        outputs.check(path, kind)
    for path, kind, data in reversed(files):
        outputs.write(path, kind, data)
    return [path for path, _, _ in files]


def _files(content: Content, out: Path) -> list[tuple[Path, kinds.Kind, str | bytes]]:
    ending = out.suffix.lower()
    if ending == ".svg":
        return [(out, kinds.PICTURE, Board(content).picture())]
    if ending in (".yaml", ".yml"):
        return [(out, kinds.MAP_FILE, to_yaml(*map_sections(content)))]
    if ending == ".tmx":
        files = tiled_files(content, out.name)
        _, tileset, _ = paths = [out.with_name(name) for name in files]
        sorts = kinds.TILED_MAP, kinds.TILESET, _image_beside(tileset)
        return list(zip(paths, sorts, files.values(), strict=True))
    cause = "a map is written as .svg (a picture), .tmx (for Tiled) or .yaml"
    raise MelthoenError(printable(f"{shown(str(out))}: {cause}"))


def _image_beside(tileset: Path) -> kinds.Kind:
    """One PNG is laid out much like another. Only a tileset of 1.0 vouches for one unsealed."""
    with suppress(OSError, ValueError):
        if tileset.is_file() and kinds.TILESET.has_layout(tileset.read_bytes()):
            return kinds.TILE_IMAGE
    return replace(kinds.TILE_IMAGE, has_layout=lambda _: False)
