import random
import struct
import sys
from itertools import product
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from melthoen.core.board.grid import Grid
from melthoen.core.diagnostics.errors import MelthoenError
from melthoen.core.packs.loading import load_content
from melthoen.core.packs.pack_reader import read_map
from melthoen.output_files import Outputs
from melthoen.tiled import to_tiled
from melthoen.tiled.exporting import export

SCENARIO = """
scenario: duel
turns: 2
map:
  name: '<b> & "Łąka": #1'
  rows: [". w -", "= = h"]
  barricades: {A1-B1: yes}
  holders: {A2-B2: blue}
sides:
  red: {units: [{id: r1, type: archers, at: A1-B1, strength: 3, endurance: 60, state: panicked}]}
  blue: {units: [{id: b1, type: pikemen, at: A2-B3}, {id: b2, type: commander, at: A2-B3}]}
"""


def facts(content):
    map, grid = content.map, content.map.grid
    return (
        (map.name, map.description.strip()),
        (grid.rows, grid.columns, grid.pointy, grid.shifted, grid.labels),
        repr(map.terrain),
        {pair: record.id for pair, record in map.hexsides.items()},
        {pair: {link.id for link in links} for pair, links in map.links.items()},
        {name: repr(sorted(layer.items())) for name, layer in map.layers.items()},
        {name: area for name, area in content.regions.items() if area},
        [
            (p.id, p.side, p.type.id, p.at, p.type["endurance"], repr(p.variables))
            for p in content.pieces
        ],
    )


def through(content, *paths):
    for path in paths:
        export(content, path)
        content = load_content(read_map(path))
        assert content.problems == ()
    return content


def test_the_village_survives_a_round_trip(tmp_path):
    village = load_content(read_map("village"))
    back = through(village, tmp_path / "v.tmx", tmp_path / "v.yaml")
    assert facts(back) == facts(village)
    assert (len(back.map.hexsides), len(back.map.layers["building"])) == (50, 34)


@pytest.mark.parametrize("name", ["out.tmx", "out.yaml"])
def test_pieces_and_markers_survive(load, tmp_path, name):
    duel = load(SCENARIO, "duel.yaml")
    assert facts(through(duel, tmp_path / name)) == facts(duel)


def test_unnamed_tiles_survive_as_yaml(load, tmx, tmp_path):
    content = load(tmx('<data encoding="csv">1,40,0,7</data>', size=(2, 2)))
    assert repr(through(content, tmp_path / "m.yaml").map.terrain) == repr(content.map.terrain)


@pytest.mark.slow
@settings(max_examples=12)
@given(st.data(), st.booleans(), st.sampled_from(["even", "odd"]))
def test_any_hexsides_and_regions_survive(tmp_path_factory, data, pointy, shifted):
    holes = data.draw(st.sets(st.integers(1, 19), max_size=3))
    grid = Grid(4, 5, pointy=pointy, shifted=shifted, holes=sum(1 << hex for hex in holes))
    pairs = [(a, b) for a in grid.hexes for b in grid.neighbours[a] if a < b]
    sides = data.draw(st.sets(st.sampled_from(pairs)))
    outside = data.draw(st.sets(st.sampled_from(grid.hexes[1:])))
    rows = [" ".join(".-"[5 * row + at in holes] for at in range(5)) for row in range(4)]
    folder = tmp_path_factory.mktemp("any")
    (folder / "m.yaml").write_text(
        f"grid: {{tops: {'pointy' if pointy else 'flat'}, shifted: {shifted}, "
        f"labels: '{grid.labels}'}}\nrows: {rows}\n"
        f"edges: {{stream: {[[grid.label(a), grid.label(b)] for a, b in sorted(sides)]}}}\n"
        f"regions: {{camp: {[grid.label(hex) for hex in grid.hexes if hex not in outside]}}}\n"
    )
    content = load_content(read_map(folder / "m.yaml"))
    assert set(content.map.hexsides) == sides
    assert facts(through(content, folder / "n.tmx", folder / "n.yaml")) == facts(content)


@pytest.mark.parametrize(("tops", "shifted"), [*product(("flat", "pointy"), ("even", "odd"))])
def test_any_links_survive(tmp_path, tops, shifted):
    grid, chance = Grid(4, 5, pointy=tops == "pointy", shifted=shifted), random.Random(1)
    pairs = [[grid.label(a), grid.label(b)] for a in grid.hexes for b in grid.neighbours[a]]
    (tmp_path / "mod.yaml").write_text("links: [lane, rail]")
    (path := tmp_path / "m.yaml").write_text(
        f"grid: {{tops: {tops}, shifted: {shifted}, labels: '{grid.labels}'}}\n"
        f"rows: {['. . . . .'] * 4}\nedges: {{stream: {pairs[::3]}}}\n"
        f"links: {{lane: {chance.sample(pairs, 30)}, rail: {chance.sample(pairs, 9)}}}\n"
    )
    content = first = load_content(read_map(path, [tmp_path / "mod.yaml"]))
    assert len(first.map.links) > 20
    for name in ("n.tmx", "n.yaml"):
        export(content, tmp_path / name)
        content = load_content(read_map(tmp_path / name, [tmp_path / "mod.yaml"]))
        assert (facts(content), content.problems) == (facts(first), ())


def test_nothing_of_the_users_is_written_over(load, tmp_path):
    content = load("rows: ['. w']", "m.yaml")
    with pytest.raises(MelthoenError, match="in use"):
        export(content, tmp_path / "m.yaml", Outputs().spare(tmp_path / "m.yaml"))
    (tmp_path / "a.tsx").write_text("<tileset/>")
    with pytest.raises(MelthoenError, match=r"a\.tsx is there already"):
        export(content, tmp_path / "a.tmx")
    assert (tmp_path / "a.tsx").read_text() == "<tileset/>"
    assert export(content, tmp_path / "b.tmx") == export(content, tmp_path / "b.tmx")


@pytest.mark.parametrize(("name", "cause"), [("m.png", r"\.svg"), ("m.yaml/x.svg", "cannot be")])
def test_a_bad_destination(load, tmp_path, name, cause):
    with pytest.raises(MelthoenError, match=cause):
        export(load("rows: ['. w']", "m.yaml"), tmp_path / name)


@pytest.mark.skipif(sys.platform == "win32", reason="there, a name is text and not bytes")
def test_a_file_name_that_the_locale_could_not_decode(load):
    name = "łąka.tmx".encode().decode("ascii", "surrogateescape")
    files = to_tiled.tiled_files(load("rows: ['. w']", "m.yaml"), name)
    assert 'source="łąka.tsx"' in files[name].decode()


def test_the_image_has_the_size_that_the_tileset_states(load):
    files = to_tiled.tiled_files(load(SCENARIO, "duel.yaml"), "m.tmx")
    stated = ElementTree.fromstring(files["m.tsx"]).find("image").attrib
    image = files[stated["source"]]
    assert image.startswith(b"\x89PNG")
    assert struct.unpack(">II", image[16:24]) == (int(stated["width"]), int(stated["height"]))


def test_a_tile_is_cut_off_at_its_cell():
    def image(reach):
        square = f'<path d="M-{reach},-{reach}H{reach}V{reach}H-{reach}Z" fill="#a00"/>'
        return to_tiled.tile_image(["", square, ""], 20, 20, 2)

    assert image(30) == image(10) != image(5)
