import base64
import gzip
import json
import struct
import tracemalloc
import zlib
from collections import Counter

import pytest

from melthoen.core.diagnostics.errors import MelthoenError, PackError
from melthoen.core.packs.pack_reader import read_map, read_packs

GIDS = [1, 2 | 0x80000000, 3 | 0x40000000, 0, 4 | 0x20000000, 2 | 0x10000000]
TERRAIN = ["clear", "wood", "hill", None, "tile_4", "wood"]
PACKED = struct.pack("<6I", *GIDS)


def ids(content):
    return [terrain and terrain.id for terrain in content.map.terrain]


def base64_data(data, compression=""):
    text = base64.b64encode(data).decode()
    return f'<data encoding="base64" compression="{compression}">\n {text}\n</data>'


def chunks(*corners):
    parts = (f'<chunk x="{x}" y="{y}" width="2" height="1">0,2</chunk>' for x, y in corners)
    return f'<data encoding="csv">{"".join(parts)}</data>'


def json_map(**layer):
    tiles = [{"id": 0, "type": "clear"}, {"id": 1, "class": "wood"}]
    tiles.append({"id": 2, "properties": [{"name": "terrain", "value": "hill"}]})
    return json.dumps(
        {
            "orientation": "hexagonal",
            "tilewidth": 80,
            "tileheight": 70,
            "tilesets": [{"firstgid": 1, "tiles": tiles}],
            "layers": [{"type": "tilelayer", "width": 3, "height": 2, **layer}],
        }
    )


def test_real_maps_give_their_tile_counts(reference, loaded):
    entries = json.loads((reference / "maps" / "index.json").read_text())
    assert entries
    for entry in entries:
        content = loaded(read_map(reference / "maps" / entry["file"]))
        wanted = {f"tile_{gid}": n for gid, n in entry["gid_counts"].items() if gid != "0"}
        assert Counter(filter(None, ids(content))) == wanted, entry["file"]
        assert content.map.grid.pointy == (entry["staggeraxis"] == "y")


@pytest.mark.parametrize(
    "data",
    [
        f'<data encoding="csv">\n{",".join(map(str, GIDS))}\n</data>',
        base64_data(PACKED),
        base64_data(zlib.compress(PACKED), "zlib"),
        base64_data(gzip.compress(PACKED, mtime=0), "gzip"),
        "<data>" + "".join(f'<tile gid="{g}"/>' if g else "<tile/>" for g in GIDS) + "</data>",
    ],
    ids=["csv", "base64", "zlib", "gzip", "xml"],
)
def test_every_encoding_and_flip_bit(load, tmx, data):
    assert ids(load(tmx(data, size=(3, 2)))) == TERRAIN


@pytest.mark.parametrize("name", ["map.tmj", "MAP.JSON"])
def test_json(load, name):
    text = base64.b64encode(zlib.compress(PACKED)).decode()
    assert ids(load(json_map(data=GIDS), name)) == TERRAIN
    assert ids(load(json_map(data=text, encoding="base64", compression="zlib"), name)) == TERRAIN
    chunk = {"x": -3, "y": -2, "width": 3, "height": 2, "data": GIDS}
    assert ids(load(json_map(chunks=[chunk], width=99), name)) == TERRAIN


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_an_editor_saves_it(load, tmx, encoding):
    head = '\n<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE map SYSTEM "map.dtd">\n'
    text = head + tmx(more='<properties><property name="name" value="Łąka"/></properties>')
    assert load(text.replace("\n", "\r\n").encode(encoding)).map.name == "Łąka"


def test_external_tilesets_count_from_their_first_tile(load, tmx, tmp_path):
    (tmp_path / "tiles").mkdir()
    (tmp_path / "maps").mkdir()
    (tmp_path / "tiles/a.tsx").write_text('<tileset><tile id="1" type="marsh"/></tileset>')
    (tmp_path / "maps/b.tsj").write_text(
        '{"type": "tileset", "tiles": [{"id": 1, "type": "pond"}]}'
    )
    sets = '<tileset firstgid="1" source="../tiles/a.tsx"/><tileset firstgid="9" source="b.tsj"/>'
    text = tmx('<data encoding="csv">2,9,10</data>', size=(3, 1), tileset=sets)
    assert ids(load(text, "maps/map.tmx")) == ["marsh", "tile_9", "pond"]
    (tmp_path / "maps/b.tsj").unlink()
    with pytest.raises(PackError, match=r'no file "b\.tsj"'):
        load(text, "maps/map.tmx")


def test_another_layer_by_name(load, tmx):
    upper = '<layer name="Winter" width="2" height="1"><data encoding="csv">2,0</data></layer>'
    text = tmx(more=f"<group>{upper}</group>", size=(2, 1))
    assert ids(load(text)) == ["clear", "clear"]
    assert ids(load(text, layer="winter")) == ["wood", None]
    with pytest.raises(PackError, match='did you mean "Winter"'):
        load(text, layer="Wintr")


def test_a_scenario_names_tiles_in_a_legend(loaded, tmx, tmp_path):
    (tmp_path / "m.tmx").write_text(tmx('<data encoding="csv">1,4,7</data>', size=(3, 1)))
    scenario = tmp_path / "s.yaml"
    text = "scenario: s\nturns: 1\nsides: {red: {}, blue: {}}\nmap: "
    scenario.write_text(text + "{from: m.tmx, legend: {4: marsh, tile_7: pond}}")
    assert ids(loaded(read_packs(scenario))) == ["clear", "marsh", "pond"]
    scenario.write_text(text + "m.tmx")
    with pytest.raises(PackError, match="legend"):
        loaded(read_packs(scenario))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"orientation": "isometric"}, '"isometric"; only hexagonal'),
        ({"orientation": "staggered"}, '"staggered"; only hexagonal'),
        ({"data": base64_data(b"1234", "zstd")}, "Zstandard"),
        ({"data": '<data encoding="base85">x</data>'}, '"base85"'),
        ({"data": '<data encoding="csv">1,1,1</data>'}, "16 cells here .* only 3"),
        ({"data": '<data encoding="csv">1,-1</data>'}, '"-1", which is not a tile'),
        ({"data": '<data encoding="base64">@@</data>'}, "base64 data .* is damaged"),
        ({"data": base64_data(b"nonsense", "gzip")}, "gzip data .* is damaged"),
        ({"data": base64_data(zlib.compress(bytes(64))[:-3], "zlib")}, "cut short"),
        ({"data": base64_data(bytes(64))}, "is empty"),
        ({"tilewidth": "wide"}, '"tilewidth" is "wide"'),
        ({"tileheight": 0}, '"tileheight" is "0"'),
        ({"more": "<objectgroup>"}, r"map.tmx:9:\d+: error: the XML is damaged"),
        ({"more": "<group>" * 99 + "</group>" * 99}, "40 deep"),
        ({"data": chunks((0, 0), (2_000_000_000, 0))}, "spans 2,000,000,001 by 1"),
        ({"data": base64_data(zlib.compress(b""), "zlib"), "size": (10**6, 10**6)}, "limit"),
    ],
)
def test_faults_are_named(load, tmx, change, cause):
    with pytest.raises(PackError, match=cause):
        load(tmx(**change))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.tmx", "", "it is empty"),
        ("a.tmx", "<tileset/>", "a Tiled tileset, not a Tiled map"),
        ("a.tsx", "<tileset/>", "a Tiled tileset, not a map"),
        ("a.json", '{"seed": 1}', "not a Tiled map"),
        ("a.json", "[1]", "not a Tiled map"),
        ("a.tmj", '{\n"layers": [,]}', r"a.tmj:2:12: error: the JSON is damaged"),
        ("a.tmj", '{"layers":' + "[" * 100_000, "nested too deep"),
        ("a.tmj", json_map(data=7), "no tile data"),
        ("a.tmj", json_map(data=GIDS, name=[]), '"name" is'),
        (
            "a.tmx",
            '<!DOCTYPE map [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><map>&b;</map>',
            "entities",
        ),
    ],
    ids=range(10),
)
def test_what_is_not_a_map(load, name, text, cause):
    with pytest.raises(MelthoenError, match=cause):
        load(text, name)


def test_compressed_data_is_never_unpacked_beyond_the_layer(load, tmx):
    text = tmx(base64_data(zlib.compress(bytes(30_000_000)), "zlib"))
    load(tmx())  # so that imports are not counted
    tracemalloc.start()
    try:
        with pytest.raises(PackError, match="holds more"):
            load(text)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 25_000_000  # reading the file sets aside its 16 MB limit
