"""Against Tiled's own renderer, where it is installed."""

import os
import re
import shutil
import subprocess
from collections import Counter
from statistics import median

import pytest

from melthoen.core.board.grid import Grid
from melthoen.core.packs.loading import load_content
from melthoen.core.packs.pack_reader import read_map
from melthoen.pictures.colours import channels
from melthoen.pictures.layout import Layout
from melthoen.pictures.looks import Looks
from melthoen.pictures.svg import path
from melthoen.tiled.exporting import export
from melthoen.tiled.geometry import Geometry
from melthoen.tiled.to_tiled import tile_image

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("tmxrasterizer"), reason="Tiled is not installed"),
]


def render(map):
    """The width of Tiled's picture of a map, and its pixels."""
    out = map.with_suffix(".ppm")
    quiet = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    subprocess.run(["tmxrasterizer", map, out], env=quiet, check=True, capture_output=True)
    data = out.read_bytes()
    head = re.match(rb"P6\s(\d+)\s\d+\s255\s", data)
    return int(head[1]), data[head.end() :]


@pytest.mark.parametrize("corner", [None, (-3, -1)])
@pytest.mark.parametrize("index", ["odd", "even"])
@pytest.mark.parametrize("axis", ["x", "y"])
def test_hexes_that_touch_in_tiled_are_neighbours(load, tmx, tmp_path, axis, index, corner):
    """Each of nine tiles has its own shade of red, so Tiled's picture says which ones touch."""
    width, height = (80, 70) if axis == "x" else (70, 80)
    hexagon = Layout(Grid(0, 0, pointy=axis == "y")).hexagon(inset=-1)
    tiles = [path(hexagon, f"#{20 * gid:02x}8000") for gid in range(1, 10)]
    (tmp_path / "t.png").write_bytes(tile_image(tiles, width, height, 9))
    size = f'tilewidth="{width}" tileheight="{height}"'
    tileset = f'<tileset firstgid="1" {size}><image source="t.png"/></tileset>'
    cells = "1,2,3,4,5,6,7,8,9"
    if corner:
        cells = f'<chunk x="{corner[0]}" y="{corner[1]}" width="3" height="3">{cells}</chunk>'
    shape = {"tilewidth": width, "tileheight": height, "infinite": int(bool(corner))}
    shape |= {"staggeraxis": axis, "staggerindex": index}
    map = load(tmx(f'<data encoding="csv">{cells}</data>', "", (3, 3), tileset, **shape)).map

    across, pixels = render(tmp_path / "map.tmx")
    reds, met = pixels[::3], Counter()
    for line in (reds[at : at + across] for at in range(0, len(reds), across)):
        met.update(zip(line[:-3], line[3:], strict=True))
    met.update(zip(reds[: -3 * across], reds[3 * across :], strict=True))
    touching = {
        frozenset((f"tile_{a // 20}", f"tile_{b // 20}"))
        for (a, b), count in met.items()
        if a != b and a and b and a % 20 == b % 20 == 0 and count > 15
    }
    ours = {
        frozenset((map.terrain[a].id, map.terrain[b].id))
        for a in map.grid.hexes
        for b in map.grid.neighbours[a]
    }
    assert touching == ours
    assert len(ours) == 16


def test_tiled_draws_the_exported_village(tmp_path):
    village = load_content(read_map("village"))
    export(village, tmp_path / "village.tmx")
    across, pixels = render(tmp_path / "village.tmx")

    def colour(label, down=0):
        row, column = divmod(village.map.grid.find(label), 34)
        at = 3 * ((70 * row + 35 + 35 * (column % 2) + down) * across + 60 * column + 40)
        return pixels[at : at + 3]

    looks, records = Looks(village), village.records
    assert colour("A1-B15") == channels(looks.land(records["terrain"]["road"]).colour)
    assert colour("A14-B16", 28) == channels(looks.land(records["terrain"]["pond"]).colour)
    assert colour("A11-B29", -27) == channels(looks.thing(records["buildings"]["monastery"]).colour)


@pytest.mark.parametrize("anchor", ["unspecified", "center", "topright"])
def test_a_tile_object_is_in_the_hex_where_tiled_shows_it(load, tmx, tmp_path, anchor):
    """Each is a dot of its own red, stretched or turned, from a tileset with a drawing offset."""
    dots = [path("M-9,-9h18v18h-18z", f"#{40 * n:02x}0000") for n in range(1, 5)]
    (tmp_path / "t.png").write_bytes(tile_image(dots, 40, 40, 4))
    tileset = (
        f'<tileset firstgid="1" tilewidth="40" tileheight="40" objectalignment="{anchor}">'
        '<tileoffset x="50" y="-65"/><image source="t.png"/></tileset>'
        '<tileset firstgid="9" tilewidth="80" tileheight="70"><tile id="0" type="clear"/></tileset>'
    )
    shapes = ['width="40" height="40"', 'width="80" height="20"', "", 'rotation="90"']
    objects = "".join(
        f'<object type="region" name="dot{n}" gid="{n}" x="{95 * n}" y="260" {shape}/>'
        for n, shape in enumerate(shapes, 1)
    )
    data = f'<data encoding="csv">{",".join("9" * 80)}</data>'
    content = load(tmx(data, f"<objectgroup>{objects}</objectgroup>", (10, 8), tileset))

    across, pixels = render(tmp_path / "map.tmx")
    reds, grid, geometry = pixels[::3], content.map.grid, Geometry(80, 70, 40, False, False)
    assert across == 620
    for n in range(1, 5):
        places = [divmod(at, across) for at, red in enumerate(reds) if red == 40 * n]
        ys, xs = zip(*places, strict=True)
        column, row = geometry.nearest(complex(median(xs), median(ys)))[0]
        assert content.regions[f"dot{n}"] == 1 << row * grid.columns + column
