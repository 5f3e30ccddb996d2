"""The rulebook's tables, typed a second time and held against the pack and against play."""

from fractions import Fraction

import pytest

import melthoen
from melthoen.core.packs.loading import load_content
from melthoen.core.packs.pack_reader import read_packs

MARKS = {"P": "printed", "I": "inferred", "D": "designed"}


def table(text):
    return [[cell.strip() for cell in line.split("|")] for line in text.strip().splitlines()]


# id, Polish, strength, move, arrows, bolts, endurance, loyalty, class or weapon and range
UNITS = table("""
heavy_cavalry  | Ciężka jazda    |  9 |  9 | -2 | -1 | 70 | 80 | mounted
horse_guard    | Gwardia konna   |  9 |  9 | -2 | -1 | 80 | 95 | mounted
light_cavalry  | Lekka jazda     |  6 | 12 |  0 |  0 | 55 | 70 | mounted
foot_guard     | Gwardia piesza  | 12 |  4 | -3 | -1 | 85 | 95 |
heavy_infantry | Ciężka piechota | 12 |  4 | -2 | -1 | 70 | 80 |
mercenaries    | Najemnicy       | 10 |  5 |  0 |  0 | 65 | 45 |
pikemen        | Pikinierzy      |  9 |  4 |  0 |  0 | 65 | 75 |
light_infantry | Lekka piechota  |  6 |  6 |  0 |  0 | 55 | 70 |
barbarians     | Barbarzyńcy     |  6 |  6 |  0 |  0 | 70 | 55 |
rabble         | Hołota          |  4 |  6 |  0 |  0 | 35 | 40 |
crossbowmen    | Kusznicy        |  6 |  5 |  0 |  0 | 50 | 70 | crossbow 4 bolts
javelinmen     | Oszczepnicy     |  5 |  6 |  0 |  0 | 50 | 65 | javelin 2 bolts
archers        | Łucznicy        |  4 |  6 |  0 |  0 | 45 | 70 | bow 5 arrows
slingers       | Procarze        |  3 |  6 |  0 |  0 | 40 | 60 | sling 3 arrows
""")

# id, Polish, English, capacity, bonus, material, mark
BUILDINGS = table("""
monastery        | Klasztor                  | Monastery                 | 5 | 12 | masonry | P
temple           | Świątynia (Gaheri)        | Temple of Gaheri          | 5 | 11 | masonry | I
tower_fajir      | Wieża F'Ajir              | F'Ajir Tower              | 5 | 11 | masonry | P
tower_ulgor      | Wieża Ulgor               | Ulgor Tower               | 5 | 10 | masonry | P
tower_morth      | Wieża Morth               | Morth Tower               | 5 | 10 | masonry | I
courier_post     | Poczta Kurierska          | Courier Post              | 3 |  9 | masonry | I
town_hall        | Ratusz                    | Town Hall                 | 3 |  6 | masonry | I
mcfaart_house    | Dom Mc Faarta             | McFaart's House           | 3 |  6 | masonry | P
lathos_manor     | Dwór Lathosa              | Lathos's Manor            | 3 |  6 | masonry | P
smithy           | Kuźnia                    | Smithy                    | 2 |  4 | masonry | P
windmill         | Wiatrak                   | Windmill                  | 4 |  7 | wood    | P
mill             | Młyn                      | Mill                      | 2 |  4 | wood    | P
fanri_house      | Dom Fanriego              | Fanri's House             | 2 |  4 | wood    | P
tomski_cottage   | Chata Tomskich            | Tomski Cottage            | 2 |  5 | wood    | P
kurth_hut        | Chałupa Kurtha            | Kurth's Hut               | 2 |  2 | wood    | D
stable           | Stajnia                   | Stable                    | 2 |  3 | wood    | I
innkeeper_house  | Dom karczmarza            | Innkeeper's House         | 2 |  3 | wood    | P
inn              | Karczma „Złoty Kufel”     | Golden Tankard Inn        | 3 |  4 | wood    | I
inn_stable       | Stajnia przy karczmie     | Inn Stable                | 3 |  4 | wood    | P
smokehouse       | Wędzarnia                 | Smokehouse                | 2 |  4 | wood    | P
turih_cottage    | Chata Turih               | Turih's Cottage           | 2 |  3 | wood    | I
cobbler_ruin     | Zgliszcza domu szewca     | Cobbler's Burnt House     | 2 |  2 | wood    | I
potter_ruin      | Zgliszcza domu garncarza  | Potter's Burnt House      | 2 |  2 | wood    | I
wheelwright_ruin | Zgliszcza domu kołodzieja | Wheelwright's Burnt House | 2 |  4 | wood    | I
post_journeymen  | Czeladnicy pocztowi       | Post Journeymen           | 3 |  4 | wood    | P
saczka_house     | Dom Sączki                | Sączka's House            | 2 |  4 | wood    | I
frecki_house     | Dom Frecków               | Freck House               | 2 |  2 | wood    | I
journeymen       | Czeladnicy                | Journeymen                | 2 |  3 | wood    | I
cornak_house     | Dom Cornaka               | Cornak's House            | 2 |  3 | wood    | P
farmhands_stable | Stajnia Pachołków         | Farmhands' Stable         | 2 |  4 | wood    | P
farmhands_house  | Dom Pachołków             | Farmhands' House          | 3 |  4 | wood    | P
melk_house       | Dom Melków                | Melk House                | 2 |  3 | wood    | P
healer           | Znachor                   | Healer                    | 1 |  2 | wood    | I
healer_store     | Magazyn Znachora          | Healer's Store            | 2 |  5 | wood    | P
""")

# id, symbol, foot, mounted, defence, blocks sight, burns
TERRAIN = table("""
clear   | . | 1     | 1     | 0 | no  | no
road    | = | 1     | 1     | 0 | no  | no
field   | f | 1     | 2     | 0 | no  | yes
orchard | o | 2     | 2     | 1 | yes | yes
wood    | w | 2     | 3     | 2 | yes | yes
hill    | h | 2     | 2     | 2 | yes | no
marsh   | m | 3     | never | 0 | no  | no
pond    | p | never | never | 0 | no  | no
ruins   | r | 2     | 2     | 1 | no  | no
""")

# id, foot, mounted, defence
HEXSIDES = [("stream", 2, 3, 2), ("ford", 1, 1, 1), ("bridge", 0, 0, 1)]

# id, what follows on 1 to 10 by initial, shooting, sight, mud, charge, ignites on, spreads on
WEATHER = table("""
clear | cccccccwwf |  0   |   | 0 | yes | 5     | 4
windy | cccwwwwrrr | -1   |   | 0 | yes | 5     | 2
rain  | ccwwrrrrss | -2   |   | 1 | yes | 9     | 10
storm | wwrrrrrsss | none |   | 1 | no  | never | never
fog   | ccccfffffr | -1   | 2 | 0 | no  | 7     | 8
""")

ODDS = [Fraction(text) for text in ("1/3", "1/2", "1", "3/2", "2", "3", "4", "5")]
MELEE = table("""
4/0 | 3/0 | 3/1 | 2/1 | 2/1 | 1/2 | 1/2 | 1/3
3/0 | 3/1 | 2/1 | 2/2 | 1/2 | 1/3 | 1/3 | 0/4
3/1 | 2/1 | 1/1 | 1/2 | 1/2 | 1/3 | 0/4 | 0/5
2/1 | 1/1 | 1/2 | 1/2 | 1/3 | 0/4 | 0/5 | 0/6
1/1 | 1/2 | 1/3 | 0/3 | 0/4 | 0/5 | 0/6 | 0/7
""")

FACES = range(1, 11)


@pytest.fixture(scope="module")
def records():
    return load_content(read_packs("melthoen")).records


def mark(record, field):
    return record.sources.get(field, record["source"]).split()[0]


def after(state, faces, *orders):
    state = state.copy()
    state.force_dice(faces)
    for order in orders:
        state.apply(order)
    return state


def test_nothing_is_missing_or_added(records):
    assert list(records["units"]) == ["commander", *(row[0] for row in UNITS)]
    assert list(records["buildings"]) == [row[0] for row in BUILDINGS]
    assert (len(UNITS), len(BUILDINGS)) == (14, 34)
    assert list(records["weather"]) == [row[0] for row in WEATHER]


@pytest.mark.parametrize("row", UNITS, ids=lambda row: row[0])
def test_units(records, row):
    id, polish, *figures, note = row
    unit = records["units"][id]
    resistance, weapon = unit["resistance"], unit["weapon"]
    found = [unit["strength"], unit["movement"], resistance["arrows"], resistance["bolts"]]
    assert [*found, unit["endurance"], unit["loyalty"]] == [int(figure) for figure in figures]
    assert unit["polish"] == polish
    assert unit["class"].id == ("mounted" if note == "mounted" else "foot")
    armed = f"{weapon.id} {weapon['range']} {weapon['missile'].id}" if weapon else ""
    assert armed == note.removeprefix("mounted")
    assert mark(unit, "strength") == ("inferred" if id == "archers" else "printed")
    assert mark(unit, "resistance.bolts") == ("inferred" if id == "foot_guard" else "printed")
    assert mark(unit, "movement") == "printed"
    assert mark(unit, "endurance") == mark(unit, "loyalty") == "designed"
    assert not weapon or mark(weapon, "range") == "designed"


@pytest.mark.parametrize("row", BUILDINGS, ids=lambda row: row[0])
def test_buildings(records, row):
    id, *cells, letter = row
    building = records["buildings"][id]
    found = [str(building[field]) for field in ("polish", "name", "capacity", "defence")]
    assert [*found, building["material"].id] == cells
    assert mark(building, "defence") == MARKS[letter]
    assert building["tower"] == id.startswith("tower_")


def test_phases(records):
    found = [
        (phase.id, phase["player"], mark(phase, "name")) for phase in records["phases"].values()
    ]
    assert found == [
        ("movement_1", 1, "printed"),
        ("melee_1", 1, "printed"),
        ("reorganisation_1", 1, "printed"),
        ("fire", None, "printed"),
        ("movement_2", 2, "printed"),
        ("melee_2", 2, "printed"),
        ("reorganisation_2", 2, "inferred"),
        ("weather", None, "inferred"),
    ]


def test_terrain(drill):
    rows = [" ".join("." * len(TERRAIN)), " ".join(row[1] for row in TERRAIN)]
    walkers = [("rabble", "A1-B1"), ("light_cavalry", "A1-B1")]
    state = drill({"rows": [*rows, rows[0]]}, walkers, [("rabble", "A3-B9")]).start(seed=0)
    for column, (id, _, *cells) in enumerate(TERRAIN, 1):
        north, hex, south = (f'"A{row}-B{column}"' for row in (1, 2, 3))
        formulas = [
            *(f"step_cost({unit}, {north}, {hex})" for unit in ("r1", "r2")),
            f"position_bonus(Fight([], [], {hex}, no))",
            f'if sees({north}, {south}) then "no" else "yes"',
            f'if flammable({hex}) then "yes" else "no"',
        ]
        assert [str(state.evaluate(formula)) for formula in formulas] == cells, id
        assert state.evaluate(f"cover({hex})") == int(cells[2])


@pytest.mark.parametrize(("id", "foot", "mounted", "defence"), HEXSIDES)
def test_hexsides(drill, id, foot, mounted, defence):
    map = {"rows": list("...."), "edges": {id: [["A1-B1", "A2-B1"]]}}
    walkers = [("rabble", "A1-B1"), ("light_cavalry", "A1-B1")]
    state = drill(map, walkers, [("rabble", "A4-B1")]).start(seed=0)
    assert [state.moves(unit)["A2-B1"] for unit in ("r1", "r2")] == [1 + foot, 1 + mounted]
    assert state.evaluate('position_bonus(Fight([r1], [], "A2-B1", no))') == defence


@pytest.mark.slow
@pytest.mark.parametrize("row", WEATHER, ids=lambda row: row[0])
def test_weather(drill, row):
    id, following, shooting, sight, mud, charges, ignites, spreads = row
    map = {"rows": [". .", ". .", ". .", "f .", ". .", "f .", "f ."], "fires": ["A7-B1"]}
    red = [("archers", "A3-B1"), ("light_cavalry", "A4-B2")]
    state = drill(map, red, [("rabble", "A1-B2")], weather=id).start(seed=0)

    def least_face_to_light(hex, *orders):
        lit = (f for f in FACES if hex in after(state, [f], *orders).evaluate("hexes with fire"))
        return str(next(lit, "never"))

    orders = [str(action) for action in state.legal_actions()]
    assert ("shoot r1 b1" in orders) == (shooting != "none")
    if shooting != "none":
        assert state.evaluate("aim(r1, b1)") == 4 - 2 + int(shooting)
    assert state.evaluate('sees("A1-B2", "A4-B2")') == (not sight)
    assert state.moves("r2")["A5-B2"] == 1 + int(mud)
    assert ("charge r2 A1-B2" in orders) == (charges == "yes")
    assert least_face_to_light("A4-B1", "burn r1 A4-B1") == ignites
    assert least_face_to_light("A6-B1", *["end"] * 3) == spreads
    evening = after(state, [1], *["end"] * 5)
    mornings = [after(evening, [face, face], "end") for face in FACES]
    assert "".join(morning.evaluate("weather")[0] for morning in mornings) == following
    assert [morning.evaluate("wind") for morning in mornings] == ["NW"] * 2 + ["N"] * 6 + ["NE"] * 2


def test_every_cell_of_the_melee_table_by_every_face(drill):
    columns = [1 + 3 * at for at in range(len(ODDS))]
    red = [
        ("rabble", f"A1-B{column}", {"strength": int(30 * odds)})
        for column, odds in zip(columns, ODDS, strict=True)
    ]
    blue = [("rabble", f"A2-B{column}", {"strength": 30}) for column in columns]
    map = {"rows": [" ".join("." * columns[-1])] * 2}
    state = drill(map, red, blue, phase="melee_1").start(seed=0)
    for face in FACES:
        found = []
        for at, column in enumerate(columns):
            units = after(state, [face, 0, 1], f"attack A2-B{column}").position()["units"]
            left = [units[f"{side}{at + 1}"]["strength"] for side in "rb"]
            found.append(f"{30 * ODDS[at] - left[0]}/{30 - left[1]}")
        assert found == MELEE[(face - 1) // 2]


def test_the_monastery_stands_where_the_rulebook_puts_it():
    state = melthoen.load("tithe").start(seed=0)
    assert state.evaluate("hexes where it.building is monastery") == ["A11-B29"]
    assert state.evaluate("[max(hexes.row) otherwise 0, max(hexes.column) otherwise 0]") == [22, 34]
    assert state.evaluate("count(hexes with building)") == 34
