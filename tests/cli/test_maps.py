import json
from xml.etree import ElementTree

import pytest

from melthoen.cli import main

TMX = """<map orientation="hexagonal" tilewidth="80" tileheight="70" hexsidelength="40">
<layer name="Summer" width="2" height="1"><data encoding="csv">1,1</data></layer>
<layer name="Winter" width="2" height="1"><data encoding="csv">2,0</data></layer>
<objectgroup><object id="3" name="mill" x="40" y="40"/></objectgroup></map>"""


@pytest.fixture
def map_command(capsys, tmp_path, monkeypatch):
    """Run `melthoen map` in an empty folder, and give its status, output and diagnostics."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as exit:
            main(["map", *arguments])
        return exit.value.code, *capsys.readouterr()

    return run


def test_the_village_is_described(map_command):
    facts = json.loads(map_command("village", "--json")[1])
    assert (facts["rows"], facts["columns"], sum(facts["terrain"].values())) == (22, 34, 748)
    assert facts["hexsides"] == {"stream": 47, "ford": 2, "bridge": 1}
    assert len(facts["layers"]["buildings"]) == 34
    assert "monastery A11-B29" in map_command("village")[1]
    assert "MO Monastery A11-B29" in map_command("village", "--text")[1]


def test_a_scenario_is_drawn_with_its_pieces_and_mods(map_command, tmp_path):
    (tmp_path / "mod.yaml").write_text("buildings: {mill: {name: Red Mill}}")
    result = map_command("tithe", "--mod", "mod.yaml", "--out", "new/t.svg")
    assert result[0] == 0
    picture = ElementTree.parse(tmp_path / "new/t.svg").getroot()
    assert "Red Mill" in picture.itertext()
    pieces = {group.get("data-piece") for group in picture.iterfind(".//*[@data-piece]")}
    assert pieces == json.loads(map_command("tithe", "--json")[1])["units"].keys() != set()


def test_a_tiled_map_by_layer(map_command, tmp_path):
    (tmp_path / "m.tmx").write_text(TMX)
    status, out, err = map_command("m.tmx", "--json")
    assert (status, json.loads(out)["terrain"]) == (0, {"tile_1": 2})
    assert 'nothing is placed by the object 3 "mill"' in err
    facts = json.loads(map_command("m.tmx", "--layer", "Winter", "--out", "m.yaml", "--json")[1])
    assert (facts["terrain"], facts["written"]) == ({"tile_2": 1}, ["m.yaml"])
    assert json.loads(map_command("m.yaml", "--json")[1])["terrain"] == {"tile_2": 1}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("vilage", 'did you mean "village"'),
        ("village --layer Winter", "--layer is for a Tiled map"),
        ("village --out v.png", ".svg (a picture)"),
        ("m.tmx --out m.tmx", "in use"),
        ("mod.yaml", "has no map"),
        ("bad.yaml", "bad.yaml:1:"),
    ],
)
def test_faults(map_command, tmp_path, arguments, cause):
    (tmp_path / "m.tmx").write_text(TMX)
    (tmp_path / "mod.yaml").write_text("units: {archers: {strength: 5}}")
    (tmp_path / "bad.yaml").write_text("rows: ['. Q']")
    status, out, err = map_command(*arguments.split())
    assert (status, out) == (1, "")
    assert cause in err
    assert (tmp_path / "m.tmx").read_text() == TMX
