"""A map's tilesets, and the tiles in a layer."""

import base64
import posixpath
import struct
import zlib
from collections.abc import Callable

from melthoen.core.api import quoted
from melthoen.core.api.files import limits
from melthoen.tiled.geometry import Cell
from melthoen.tiled.parsing import LARGEST, Entry, parse

TILE_BITS = 0x0FFFFFFF
"""What is left of a tile's number without its four bits for flips and turns."""
CELLS = 4_000_000
"""How many cells, empty or not, a layer may hold."""
FILES = 200
_FORMAT_HINT = 'in Tiled\'s map properties, set "Tile Layer Format" to CSV'
_COMPRESSIONS = {"zlib": zlib.MAX_WBITS, "gzip": zlib.MAX_WBITS | 16}


class Files:
    """The tilesets and templates that a map names. Each is read once."""

    def __init__(self, read: Callable[[str], bytes]) -> None:
        self.read = read
        self.known: dict[tuple[str, str], Entry] = {}
        self.size = 0

    def open(self, user: Entry, key: str, wanted: str, folder: str = "") -> Entry:
        path = posixpath.normpath(posixpath.join(folder, user.text(key).replace("\\", "/")))
        if (path, wanted) not in self.known:
            data = self.read(path)
            self.size += len(data)
            if len(self.known) >= FILES or self.size > limits.FOREIGN_MAP_BYTES:
                most = limits.FOREIGN_MAP_BYTES // 1_000_000
                user.fail(f"a map may name {FILES} other files, of {most} MB in all")
            self.known[path, wanted] = parse(data, path, wanted)
        return self.known[path, wanted]


class Tilesets:
    """The tilesets of a map or of a template. One in another file is read when it is first used."""

    def __init__(self, listed: list[Entry], files: Files, folder: str = "") -> None:
        if len(listed) > FILES:
            listed[FILES].fail(f"a map may have {FILES} tilesets")
        self.files, self.folder = files, folder
        self.listed = {entry.whole("firstgid", 1, least=1): entry for entry in listed}
        self.opened: dict[int, tuple[Entry, dict[int, Entry]]] = {}

    def find(self, gid: int) -> tuple[Entry | None, Entry | None]:
        """The tileset that a tile's number belongs to, and whatever that says of the tile."""
        first = max((first for first in self.listed if first <= gid), default=None)
        if first is None:
            return None, None
        if first not in self.opened:
            tileset = self.listed[first]
            if tileset.text("source"):
                tileset = self.files.open(tileset, "source", "tileset", self.folder)
            self.opened[first] = tileset, {tile.whole("id"): tile for tile in _tiles(tileset)}
        tileset, tiles = self.opened[first]
        return tileset, tiles.get(gid - first)

    def terrain(self, gid: int) -> str:
        tile = self.find(gid)[1]
        named = tile and (tile.properties().get("terrain", "").strip() or tile.class_name)
        return named or f"tile_{gid}"


def _tiles(tileset: Entry) -> list[Entry]:
    if isinstance(tileset.values.get("tiles"), dict) or "tileproperties" in tileset:
        tileset.fail("this tileset is in the JSON format of Tiled 1.1", "save it in a newer Tiled")
    return tileset.entries("tiles")


def cells_of(layer: Entry) -> dict[Cell, int]:
    """The number of the tile in each cell that is not empty."""
    found: dict[Cell, int] = {}
    total = 0
    chunks = layer.entries("chunks")
    if layer.values.get("chunks") == []:
        return found
    for part in chunks or [layer]:
        width, height = part.whole("width"), part.whole("height")
        left, top = (part.whole(key, 0, -LARGEST) if chunks else 0 for key in "xy")
        total += width * height
        if total > CELLS:
            part.fail(f"the layer has more than {CELLS:,} cells, which is the limit")
        for at, raw in enumerate(_numbers(layer, part, width * height)):
            if gid := raw & TILE_BITS:
                found[left + at % width, top + at // width] = gid
                if len(found) > limits.HEXES:
                    part.fail(f"the layer has more than {limits.HEXES:,} hexes, which is the limit")
    return found


def _numbers(layer: Entry, part: Entry, count: int) -> list[int]:
    data, encoding = part.values.get("data"), layer.text("encoding")
    name = f"the layer {quoted(layer.text('name'))}"
    if encoding not in ("", "csv", "base64"):
        layer.fail(f"{name} has the encoding {quoted(encoding)}, which is not read", _FORMAT_HINT)
    if isinstance(data, str) and not data.strip():
        return []
    if isinstance(data, str) and encoding == "base64":
        packed = _unpacked(layer, part, data, 4 * count)
        numbers = list(struct.unpack_from(f"<{len(packed) // 4}I", packed))
    elif isinstance(data, str | list):
        words = data.replace(",", " ").split() if isinstance(data, str) else list(map(str, data))
        for word in dict.fromkeys(words):
            if not (word.isascii() and word.isdigit() and len(word) < 11 and int(word) < LARGEST):
                part.fail(f"{name} holds {quoted(word)}, which is not a tile's number")
        numbers = list(map(int, words))
    else:
        part.fail(f"{name} has no tile data")
    if len(numbers) != count:
        size = f"{part.whole('width')} by {part.whole('height')}"
        found = "more" if len(numbers) > count else f"only {len(numbers):,}"
        part.fail(f"{name} should hold {count:,} cells here ({size}), but holds {found}")
    return numbers


def _unpacked(layer: Entry, part: Entry, data: str, size: int) -> bytes:
    """The bytes of base64 data. Little more than `size` is unpacked, however much there is."""
    compression, name = layer.text("compression"), f"the layer {quoted(layer.text('name'))}"
    if compression and compression not in _COMPRESSIONS:
        known = "Zstandard (zstd)" if compression == "zstd" else quoted(compression)
        layer.fail(f"{name} is compressed with {known}, which is not read", _FORMAT_HINT)
    try:
        packed = base64.b64decode("".join(data.split()), validate=True)
        if not compression:
            return packed
        unpacker = zlib.decompressobj(_COMPRESSIONS[compression])
        packed = unpacker.decompress(packed, size + 4)
    except (ValueError, zlib.error):
        part.fail(f"the {compression or 'base64'} data of {name} is damaged")
    if len(packed) <= size and not unpacker.eof:
        part.fail(f"the {compression} data of {name} is cut short")
    return packed
