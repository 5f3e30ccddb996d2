from itertools import pairwise

import pytest

from melthoen.core.board.grid import hexes_of
from melthoen.core.diagnostics.errors import PackError
from melthoen.core.packs.pack_reader import read_packs
from melthoen.tiled.from_tiled import convert


@pytest.fixture
def place(load, tmx):
    return lambda objects, group="": load(tmx(more=f"<objectgroup {group}>{objects}</objectgroup>"))


def properties(**values):
    listed = "".join(f'<property name="{key}" value="{value}"/>' for key, value in values.items())
    return f"<properties>{listed}</properties>"


def buildings(content):
    placed = content.map.layers["building"]
    return {content.map.grid.label(hex): record.id for hex, record in placed.items()}


def hexsides(content):
    label = content.map.grid.label
    return {f"{label(a)} {label(b)}": it.id for (a, b), it in content.map.hexsides.items()}


@pytest.mark.parametrize(
    ("text", "group"),
    [
        ('<object type="building" name="inn" x="110" y="150"><point/></object>', ""),
        ('<object class="Buildings" name="inn" x="95" y="120" width="9" height="9"/>', ""),
        ('<object type="building" name="inn" x="70" y="110" width="60" height="60"/>', ""),
        ('<object gid="5" x="60" y="175" width="80" height="70"/>', ""),
        ('<object gid="2147483653" x="60" y="175"/>', ""),
        ('<object gid="5" x="140" y="105" width="80" height="70" rotation="180"/>', ""),
        (
            f'<object name="Pub" x="100" y="140">{properties(value="inn")}</object>',
            'class="building"',
        ),
        ('<object type="building" name="inn" x="0" y="0"/>', 'offsetx="100" offsety="140"'),
    ],
)
def test_ways_to_place_a_building(place, text, group):
    assert buildings(place(text, group)) == {"A2-B2": "inn"}


def test_a_template_gives_its_class_and_tile(place, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/set.tsx").write_text(
        '<tileset objectalignment="top"><tile id="0" type="building"/></tileset>'
    )
    (tmp_path / "parts/mill.tx").write_text(
        '<template><tileset firstgid="1" source="set.tsx"/>'
        '<object name="mill" gid="1" width="80" height="70"/></template>'
    )
    assert buildings(place('<object template="parts/mill.tx" x="100" y="100"/>')) == {
        "A2-B2": "mill"
    }


def test_a_flag_needs_no_name_and_notes_place_nothing(place):
    content = place(
        '<object type="barricade" x="40" y="35"/><object name="inn" x="9" y="9"/>'
        '<object type="note" x="-999" y="0"/><object type="fire"><text>Hello</text></object>'
    )
    assert {name: hexes for name, hexes in content.map.layers.items() if hexes} == {
        "barricade": {0: True}
    }


def test_a_rough_line_follows_the_hexsides(place):
    line = '<polyline points="0,0 -25,40 3,65"/>'
    assert hexsides(
        place(f'<object type="hexside" name="stream" x="84" y="30">{line}</object>')
    ) == {
        "A1-B1 A1-B2": "stream",
        "A1-B2 A2-B1": "stream",
    }


def test_a_long_straight_line_leaves_no_gap(place):
    line = '<polyline points="0,0 0,210"/>'
    found = hexsides(place(f'<object type="hexside" name="stream" x="78" y="35">{line}</object>'))
    assert list(found) == [
        *("A1-B1 A1-B2", "A1-B2 A2-B1", "A2-B1 A2-B2"),
        *("A2-B2 A3-B1", "A3-B1 A3-B2", "A3-B2 A4-B1"),
    ]


@pytest.mark.parametrize(
    "shape",
    [
        'x="70" y="52"><point/>',
        'x="40" y="35"><polyline points="0,0 60,35"/>',
        'x="62" y="48"><polyline points="0,0 16,9"/>',
        'x="55" y="37" width="30" height="30">',
    ],
)
def test_one_hexside_by_a_mark_on_it_or_a_line_across_it(place, shape):
    found = hexsides(place(f'<object type="hexside" name="bridge" {shape}</object>'))
    assert found == {"A1-B1 A1-B2": "bridge"}


def test_a_region_is_the_hexes_whose_centres_it_covers(place):
    content = place(
        '<object type="region" name="camp" x="0" y="0" width="120" height="110"/>'
        '<object type="region" name="camp" x="210" y="270" width="9" height="9"><ellipse/></object>'
    )
    assert hexes_of(content.regions["camp"]) == (0, 1, 4, 15)


def test_units_join_a_scenario(loaded, tmx, tmp_path):
    own = properties(side="blue", type="archers", strength=2)
    unit = f'<object type="unit" name="b1" x="160" y="35">{own}</object>'
    (tmp_path / "m.tmx").write_text(tmx(more=f"<objectgroup>{unit}</objectgroup>"))
    (tmp_path / "s.yaml").write_text(
        "scenario: s\nturns: 1\nmap: m.tmx\nsides: {red: {}, blue: {}}"
    )
    (piece,) = loaded(read_packs(tmp_path / "s.yaml")).pieces
    assert (piece.id, piece.side, piece.type.id, piece.at) == ("b1", 1, "archers", 2)
    assert piece.variables["strength"] == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            '<object id="7" type="building" name="inn" x="900" y="0"/>',
            ':9:.*7 "inn" is off the map',
        ),
        ('<object type="building" name="mil" x="40" y="35"/>', 'did you mean "mill"'),
        ('<object type="bilding" name="inn" x="40" y="35"/>', 'did you mean "building'),
        ('<object type="unit" name="r1" x="40" y="35"/>', "a unit with no side"),
        ('<object type="hexside" x="70" y="52"/>', "has no name"),
        ('<object type="hexside" name="ford" x="40" y="0"/>', "between no two hexes"),
        ('<object type="rows" name="x" x="40" y="35"/>', "places nothing"),
        ('<object type="fire" x="nan" y="35"/>', '"x" is "nan"'),
        ('<object gid="5" x="0" y="70"/><object gid="5" name="mill" x="4" y="70"/>', "same hex"),
        ('<object type="edge" name="ford"><polyline points="0,0 1e9,0"/></object>', "too large"),
    ],
)
def test_faulty_objects_are_named(place, text, cause):
    with pytest.raises(PackError, match=cause):
        place(text)


def test_the_converted_text_keeps_the_layout_that_batches_know_it_by(tmx):
    unit = properties(side="red", type="archers", name="Old Tom", tags="[&quot;a&quot;, 1, true]")
    text = tmx(
        size=(2, 1),
        more=properties(name="Łąka", requires="melthoen, magic")
        + '<objectgroup><object type="edge" name="ford" x="70" y="52"/>'
        '<object id="2" gid="5" y="70"/>'
        '<object type="region" name="old camp" x="40" y="35"/><object name="stray"/>'
        f'<object type="unit" name="r1" x="40" y="35">{unit}</object></objectgroup>',
    )
    assert convert("m.tmx", lambda _: text.encode()).splitlines() == [
        "name: Łąka",
        'requires: ["melthoen", "magic"]',
        "grid: {tops: flat, shifted: even}",
        "legend:",
        '  "1": clear  # the class of tile 1',
        "rows:",
        '  - "1 1"',
        "edges:",
        '  ford:  # the object "ford"',
        "    - [R1C1, R1C2]",
        "regions:",
        '  "old camp":  # the object "old camp"',
        "    - R1C1",
        "building:  # the class of the object 2",
        "  R1C1: inn  # the object 2",
        "units:",
        '  - {id: r1, side: red, type: archers, name: "Old Tom", tags: ["a", 1, true], at: R1C1}'
        '  # the object "r1"',
        '# passed over: the object "stray"',
    ]


@pytest.mark.parametrize(
    ("points", "hexes"),
    [
        ("5,-9 170,108", "A1-B1 A1-B2 A2-B3 A2-B4"),
        ("0,0 3,4 60,30 55,180", "A1-B1 A1-B2 A2-B2 A3-B2"),
        ("0,-300 2,140", "A1-B1 A2-B1 A3-B1"),
    ],
)
def test_a_rough_line_is_a_link_through_the_hexes_that_it_passes(place, points, hexes):
    line = f'<object name="lane" x="40" y="35"><polyline points="{points}"/></object>'
    land = place(line, 'class="Links"').map
    path = map(land.grid.find, hexes.split())
    assert set(land.links) == set(pairwise(path))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('type="link" name="lane" x="40" y="35"><polyline points="0,0 9,9"/>', "joins no two"),
        ('type="link" x="40" y="35"><polyline points="0,0 0,90"/>', "has no name"),
        ('type="link" name="lane" x="40" y="35"><polygon points="0,0 0,90 60,9"/>', "left open"),
    ],
)
def test_a_link_that_is_wrongly_drawn_says_so(place, text, words):
    with pytest.raises(PackError, match=words):
        place(f"<object {text}</object>")
