import re
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest

from melthoen import pictures
from melthoen.core.api import Position
from melthoen.core.packs.loading import load_content
from melthoen.core.packs.pack_reader import read_map
from melthoen.pictures import colours, counters, hexsides, links, marks
from melthoen.pictures.board import Board
from melthoen.pictures.lines import chains
from melthoen.pictures.scenery import SCENERY
from melthoen.pictures.svg import width_of
from melthoen.pictures.symbols import SYMBOLS
from melthoen.pictures.textures import TEXTURES

SVG = "{http://www.w3.org/2000/svg}"
NASTY = "</script><img src=x onerror=alert(1)>"
BARE_MOD = """
terrain:
  lava: {cost: 3}
  thicket: {extends: wood}
hexsides: {rampart: {cost: 2}}
units:
  golem: {strength: 7, movement: 2, endurance: 1, loyalty: 1}
  old_pikes: {extends: pikemen}
buildings: {shrine: {capacity: 1, defence: 5, material: masonry}}
variables:
  hex: {smoke: {type: whole number, default: 0, layer: smokes}}
  unit: {facing: {type: direction, default: NE}}
map:
  grid: {tops: pointy}
  terrain: {A1-B1: lava, A1-B2: thicket}
  edges: {rampart: [[A3-B1, A3-B2]]}
  buildings: {A1-B5: shrine}
  smokes: {A3-B1: 2}
sides:
  third:
    home: north
    units: [{id: t1, type: golem, at: A3-B3}, {id: t2, type: old_pikes, at: A3-B4}]
"""


def parsed(fragment):
    return ElementTree.fromstring(f'<g xmlns:xlink="x">{fragment}</g>')


def words(fragment):
    return [text.text for text in parsed(fragment).iterfind(".//{*}text")]


def slots(picture):
    groups = ElementTree.fromstring(picture).iter(f"{SVG}g")
    return {g.get("id"): list(map(ElementTree.tostring, g)) for g in groups if g.get("id")}


def test_the_village_names_every_building_in_full():
    village = load_content(read_map("village"))
    board, snapshot = Board(village), Position.as_written(village)
    boxes = []
    for hex, building in village.map.layers["building"].items():
        lines, size = marks.name_lines(building.name, 78)
        assert " ".join(lines) == building.name
        assert size > 9
        assert set(lines) < set(words(board.marks(snapshot, hex)))
        boxes.append((board.layout.centres[hex], max(map(width_of, lines)) * size))
    for (a, wide), (b, other) in combinations(boxes, 2):
        assert abs(a.imag - b.imag) > 24 or abs(a.real - b.real) > (wide + other) / 2


def test_a_counter_shows_its_id_strength_and_state(duel):
    content = duel()
    archers, leader, pikemen, waiting = Position.as_written(content).pieces
    board = Board(content)
    assert words(board.counter(archers)) == ["r1", "4"]
    assert words(board.counter(leader)) == ["r2"]
    assert words(board.counter(pikemen)) == ["b1", "9", "panicked"]
    assert re.findall('data-piece="(.*?)"', board.picture()) == ["r1", "r2", "b1"]
    assert waiting.hex is None


def test_a_mod_with_no_look_still_shows(duel):
    content = duel(BARE_MOD)
    board, snapshot = Board(content), Position.as_written(content)
    terrain = content.records["terrain"]
    assert len({board.looks.land(terrain[id]).colour for id in ("lava", "thicket", "wood")}) == 3
    assert {"La", "Th", "Lava", "Rampart", "Smoke", "Third"} <= set(words(board.picture()))
    assert board.looks.land(content.records["hexsides"]["rampart"]).colour in board.lines(snapshot)
    assert words(board.marks(snapshot, 10)) == ["S2"]
    assert words(board.marks(snapshot, 4)) == ["+5", "shrine", "shrine"]
    golem, old_pikes = snapshot.pieces[-2:]
    assert words(board.counter(golem)) == ["t1", "Go", "7"]
    assert "OP" in words(board.counter(old_pikes))
    assert "rotate(-60)" in board.counter(golem)
    turned = replace(golem, variables={**golem.variables, "facing": 2})
    assert "rotate(60)" in board.counter(turned)


def test_sides_differ_without_colour(duel):
    sides = Board(duel(BARE_MOD)).looks.sides
    assert len({counters.band(replace(side, ink="#000000")) for side in sides}) == 3
    assert abs(colours.lightness(sides[0].colour) - colours.lightness(sides[1].colour)) > 0.35


def test_users_words_stay_inert(duel):
    bad = f"""'"/>{NASTY}'"""
    look = ", ".join(f"{key}: {bad}" for key in ("colour", "ink", "art", "shape", "pattern"))
    own = f"{{name: '{NASTY}', look: {{{look}, letters: '<\"&'}}}}"
    content = duel(
        f"units: {{pikemen: {own}}}\nterrain: {{wood: {own}}}\nhexsides: {{stream: {own}}}\n"
        f"buildings: {{mill: {own}}}\nsides: {{red: {own}}}\nstates: {{panicked: {own}}}\n"
        f"""title: "\\e[2J\\uffff{NASTY}"\n"""
    )
    content.map.grid.labels = '"><b>{row}&{column}'
    picture = Board(content).picture()
    elements = list(ElementTree.fromstring(picture).iter())
    drawn = {"svg", "g", "path", "text", "title", "defs", "use"}
    assert {element.tag.removeprefix(SVG) for element in elements} == drawn
    assert not any("alert" in value for element in elements for value in element.attrib.values())
    assert any(f"b1 {NASTY}" in (element.text or "") for element in elements)
    assert "</script" not in picture


def test_own_art_replaces_the_shape(duel):
    content = duel("units: {archers: {look: {art: 'M10,90 L50,10 L90,90 Z', ink: '#0f0'}}}")
    drawn = Board(content).counter(Position.as_written(content).pieces[0])
    assert '<path d="M10,90 L50,10 L90,90 Z" fill="#00ff00"' in drawn


def test_changes_turn_one_picture_into_the_other(duel):
    content = duel()
    board, before = Board(content, "a-"), Position.as_written(content)
    terrain = list(before.terrain)
    terrain[2] = terrain[9] = content.records["terrain"]["ruins"]
    first, *others = before.pieces
    after = Position(
        terrain,
        {},
        {"fire": {3: True}, "holder": {0: 0}, "lit_on_turn": {1: 4}},
        [replace(first, hex=0), *others],
    )
    changes = board.changes(before, after)
    old, new = slots(board.picture(before)), slots(board.picture(after))
    assert changes.keys() == {id for id in old if old[id] != new[id]}
    assert {"a-lines", "a-ground-3", "a-marks-0", "a-marks-14", "a-stack-6"} < changes.keys()
    assert all(f">{drawn}</g>" in board.picture(after) for drawn in changes.values())
    assert board.changes(after, after) == {}


@pytest.mark.parametrize("count", range(1, 13))
def test_a_stack_hides_no_counter(duel, count):
    archers, leader, *_ = Position.as_written(duel()).pieces
    spots = counters.places([archers] * count + [leader] * 2)
    for (a, scale), (b, _) in combinations(spots[:count], 2):
        assert max(abs((a - b).real), abs((a - b).imag)) > 0.85 * 50 * scale
    assert all(abs(at) < 40 for at, _ in spots)
    assert len(set(spots)) == count + 2


def test_a_road_is_one_line_from_edge_to_edge(duel):
    content = duel()
    board = Board(content)
    course = parsed(board.lines(Position.as_written(content)))[0].get("d")
    xs = [float(x) for x in re.findall(r"([\d.]+),", course)]
    assert course.count("M") == 1
    assert min(xs) < board.layout.centres[5].real - 20 < board.layout.centres[9].real + 20 < max(xs)


def test_a_river_runs_on_under_a_bridge_hex(duel):
    content = duel(
        "terrain:\n  river: {cost: 1, look: {pattern: river, linked: yes, colour: '#0000ff'}}\n"
        "  span: {cost: 1, look: {linked: yes, over: river}}\n"
        "map: {terrain: {A1-B3: river, A2-B3: span, A3-B3: river}}"
    )
    drawn = parsed(Board(content).lines(Position.as_written(content)))
    (course,) = (line.get("d") for line in drawn if line.get("stroke") == "#0000ff")
    assert course.count("M") == 1


def test_chains_stop_at_forks_and_close_loops():
    links = [(1, 2), (2, 3), (3, 4), (3, 5), (7, 8), (8, 9), (9, 7)]
    assert sorted(chains(links)) == [[1, 2, 3], [3, 4], [3, 5], [7, 9, 8, 7]]


def test_every_ready_made_picture_is_its_own(duel):
    sections = {
        "terrain": [f"pattern: {name}" for name in TEXTURES if name != "river"],
        "hexsides": [f"shape: {name}" for name in hexsides.SHAPES],
        "buildings": [f"shape: {name}" for name in (*SCENERY, *SYMBOLS) if name != "artillery"],
    }
    needs = {"buildings": "capacity: 1, defence: 1, material: wood"}
    content = duel(
        "\n".join(
            f"{section}:\n"
            + "\n".join(
                f"  x{n}: {{name: X, {needs.get(section, 'cost: 1')}, look: {{ink: tan, {look}}}}}"
                for n, look in enumerate(looks)
            )
            for section, looks in sections.items()
        )
    )
    board, start = Board(content), Position.as_written(content)
    new = {s: list(content.records[s].values())[-len(looks) :] for s, looks in sections.items()}
    drawn = [board.lines(replace(start, hexsides={(0, 1): it})) for it in new["hexsides"]]
    drawn += [
        board.marks(replace(start, hex_variables={"building": {0: it}}), 0)
        for it in new["buildings"]
    ]
    textures = slots(board.picture())
    drawn += [str(textures[f"texture-{it.index}-1"]) for it in new["terrain"]]
    assert len(set(drawn)) == sum(map(len, sections.values()))


def test_the_renderer_asks_for_no_id_of_the_game():
    village = load_content(read_map("village"))
    own = [*village.variables["hex"], *village.records["terrain"], *village.records["units"]]
    ready_made = {*TEXTURES, *SYMBOLS, *links.SHAPES}
    source = "".join(
        path.read_text("utf-8") for path in Path(pictures.__file__).parent.glob("*.py")
    )
    assert [id for id in own if f'"{id}"' in source and id not in ready_made] == []
