"""What newer versions of Tiled write, and what a map holds that is not used."""

import json

import pytest
from support import command

import melthoen
from melthoen.tiled.from_tiled import convert

SCENARIO = """
scenario: s
turns: 1
map: {from: m.MAP}
variables:
  unit: {words: {type: list of text, default: [old]}}
  hex: {stores: {type: list of whole number, default: [], layer: stores}}
sides: [red, blue]
"""
UNIT = [{"name": "side", "value": "red"}, {"name": "type", "value": "pikemen"}]


def mill(x, y):
    return f'<objectgroup><object type="building" name="mill" x="{x}" y="{y}"/></objectgroup>'


@pytest.mark.parametrize("axis", ["x", "y"])
@pytest.mark.parametrize(
    ("version", "apart"),
    [("1.10.1", 28), ("1.12.0", 28), (None, 28), ("1.10.0", 27), ("1.9", 27)],
)
def test_odd_sizes_are_spaced_as_the_version_that_saved_them_did(load, tmx, axis, version, apart):
    along, other = 40 * apart + 18, 15
    place, size, tile = (along, other), (45, 2), (37, 31)
    if axis == "y":
        place, size, tile = place[::-1], size[::-1], tile[::-1]
    shape = {"tilewidth": tile[0], "tileheight": tile[1], "hexsidelength": 19, "staggeraxis": axis}
    land = load(tmx(None, mill(*place), size, **shape, tiledversion=version or "")).map
    (hex,) = land.layers["building"]
    assert land.grid.label(hex) == ("A1-B41" if axis == "x" else "A41-B1")


@pytest.mark.parametrize(("width", "height"), [(470, 290), (250, 480), (300, 300)])
def test_a_capsule_covers_what_lies_near_its_axis(load, tmx, width, height):
    shape = f'<object type="region" name="r" x="23" y="21" width="{width}" height="{height}">'
    content = load(tmx(None, f"<objectgroup>{shape}<capsule/></object></objectgroup>", (9, 8)))
    radius, expected = min(width, height) / 2, 0
    for hex in range(72):
        row, column = divmod(hex, 9)
        x, y = 40 + 60 * column - 23, 35 + 70 * row + 35 * (column % 2) - 21
        nearest = complex(min(max(x, radius), width - radius), min(max(y, radius), height - radius))
        expected |= (abs(complex(x, y) - nearest) < radius) << hex
    assert content.regions["r"] == expected


def test_the_offset_of_a_picture_in_a_collection_is_stretched_by_its_own_size(load, tmx):
    tileset = """<tileset firstgid="1" tilewidth="200" tileheight="200"><tileoffset x="60" y="0"/>
     <tile id="0" type="clear"/><tile id="1" type="building"><image width="40" height="35"/></tile>
    </tileset>"""
    inn = '<objectgroup><object gid="2" name="inn" y="70" width="80" height="70"/></objectgroup>'
    assert list(load(tmx(None, inn, tileset=tileset)).map.layers["building"]) == [2]


def as_xml(tag, given):
    value, head = given["value"], {key: it for key, it in given.items() if key != "value"}
    inside = ""
    if isinstance(value, list):
        inside = "".join(as_xml("item", item) for item in value)
    elif isinstance(value, dict):
        members = (as_xml("property", {"name": name, "value": it}) for name, it in value.items())
        inside = f"<properties>{''.join(members)}</properties>"
    else:
        head["value"] = value
    return f"<{tag} {' '.join(f'{key}={str(it)!r}' for key, it in head.items())}>\n{inside}</{tag}>"


@pytest.fixture(params=["tmx", "tmj"])
def scenario(request, tmx, tmp_path):
    """One object with some properties, in either of Tiled's formats."""

    def scenario(kind, *properties):
        thing = {"type": kind, "name": "r1" if kind == "unit" else "mill", "x": 40, "y": 35}
        listed = "".join(as_xml("property", given) for given in properties)
        head = " ".join(f'{key}="{value}"' for key, value in thing.items())
        text = tmx(more=f"<objectgroup><object {head}><properties>{listed}</properties></object>")
        text = text.replace("</map>", "</objectgroup></map>")
        if request.param == "tmj":
            text = json.dumps(json_map({"objects": [thing | {"properties": properties}]}))
        (tmp_path / f"m.{request.param}").write_text(text)
        (tmp_path / "s.yaml").write_text(SCENARIO.replace("MAP", request.param))
        return tmp_path / "s.yaml"

    return scenario


def json_map(*layers, tileset=None):
    ground = {"type": "tilelayer", "name": "Ground", "width": 2, "height": 1, "data": [1, 1]}
    return {
        "type": "map",
        "orientation": "hexagonal",
        "staggeraxis": "x",
        "hexsidelength": 40,
        "tilewidth": 80,
        "tileheight": 70,
        "layers": [ground, *layers],
        "tilesets": [tileset or {"firstgid": 1, "tiles": [{"id": 0, "type": "clear"}]}],
    }


def listed(name, *values):
    return {"name": name, "type": "list", "value": [{"value": value} for value in values]}


def warnings_of(path, *options):
    result = command("map", path, *options)
    assert result.status == 0
    return [line for line in result.err.splitlines() if "warning" in line]


def test_lists_and_classes_set_a_units_figures(scenario):
    resistance = {"name": "Resistance", "type": "class", "value": {"arrows": 7}}
    path = scenario("unit", *UNIT, listed("words", "oak, ash", "no"), resistance)
    state = melthoen.load(path).start()
    assert state.evaluate("r1.words") == ["oak, ash", "no"]
    assert state.evaluate("r1.type.resistance[arrows]") == 7
    assert warnings_of(path) == []


def test_an_empty_list_is_a_value(scenario):
    state = melthoen.load(scenario("unit", *UNIT, listed("words"))).start()
    assert state.evaluate("r1.words") == []


def test_a_marker_may_hold_a_list(scenario):
    state = melthoen.load(scenario("stores", listed("value", 3, 4))).start()
    assert state.evaluate("hexes.stores") == [3, 4]


@pytest.mark.parametrize(
    ("kind", "given"),
    [
        ("unit", listed("loot", "gold")),
        ("unit", listed("strength", 1, 2)),
        ("unit", {"name": "resistance", "type": "class", "value": {"lasers": 7}}),
        ("unit", listed("at", "A1-B2")),
        ("building", listed("loot", "gold")),
    ],
)
def test_a_list_or_class_that_cannot_be_used_is_only_a_warning(scenario, kind, given):
    (warning,) = warnings_of(scenario(kind, *UNIT, given))
    assert f'the property "{given["name"]}"' in warning


@pytest.mark.parametrize(
    ("layer", "options", "warns"),
    [
        ({"data": [0, 1]}, (), True),
        ({"data": "damaged"}, (), True),
        ({"data": [0, 0]}, (), False),
        ({"data": [0, 1], "class": "Note"}, (), False),
        ({"data": [0, 1]}, ("--layer", "ground"), False),
    ],
)
def test_a_second_tile_layer_gets_a_warning(tmp_path, layer, options, warns):
    upper = {"type": "tilelayer", "name": "heights", "width": 2, "height": 1} | layer
    (path := tmp_path / "m.tmj").write_text(json.dumps(json_map({"layers": [upper]})))
    found = warnings_of(path, *options)
    assert ['the tile layer "heights" is not used' in line for line in found] == [True] * warns


def test_a_warning_leaves_the_text_by_which_a_batch_knows_its_map(tmp_path):
    upper = {"type": "tilelayer", "name": "heights", "width": 2, "height": 1, "data": [0, 1]}
    (tmp_path / "m.tmj").write_text(json.dumps(json_map(upper)))
    (tmp_path / "s.yaml").write_text(SCENARIO.replace("MAP", "tmj"))
    (map,) = melthoen.load(tmp_path / "s.yaml").sources.packs[-1].maps
    assert map.file.text == convert("m.tmj", lambda _: json.dumps(json_map()).encode())


def test_a_json_tileset_among_the_maps_is_no_map(tmp_path):
    (maps := tmp_path / "mod/maps").mkdir(parents=True)
    (tmp_path / "mod/pack.yaml").write_text("pack: mod")
    tileset = {"type": "tileset", "tilewidth": 80, "tiles": [{"id": 0, "type": "clear"}]}
    (maps / "field.JSON").write_text(json.dumps(tileset))
    (maps / "inn.json").write_text(json.dumps({"type": "template", "object": {}}))
    field = json_map(tileset={"firstgid": 1, "source": "field.JSON"})
    (maps / "field.tmj").write_text(json.dumps(field))
    assert command("check", tmp_path / "mod").status == 0
    (maps / "torn.json").write_text(json.dumps(field)[:-9])
    result = command("check", tmp_path / "mod")
    assert "the JSON is damaged" in result.out + result.err
