"""Roads and rails: on the map, in rules, and under the names that a pack has taken."""

import json
import random
from itertools import pairwise

import networkx
import pytest
from support import command, game_of, problems_of, rules

from melthoen import RuleError
from melthoen.core.api import Position
from melthoen.pictures.board import Board
from melthoen.pictures.svg import xy

LAND = """
scenario: land
requires: []
turns: 3
terrain: {plain: {symbol: .}}
hexsides: {river: {}, torrent: {extends: river}}
units: {foot: {}}
phases: {march: {player: 1}}
map:
  rows: [. . . . ., . . . . ., . . . . ., . . . . -]
  edges: {river: [[0201, 0301], [0202, 0302]], torrent: [[0201, 0302]]}
sides:
  red: {units: [{id: r1, type: foot, at: 0101}]}
  blue: {units: [{id: b1, type: foot, at: 0503}]}
rules: |
  action go during march:
      choose unit from my units
      choose route from routes(unit, 2)
      walk(unit, route)
"""
LINES = """
pack: lines
requires: [land]
links: {road: {}, rail: {}, highway: {extends: road}}
map:
  links:
    rail: [0101 to 0501]
    road: [[0201, 0301, 0302], [0103, 0104]]
    highway: [0302, 0303]
"""
QUICK = """
    rule by_rail:
        set step_cost to 1/2 when rail in links(origin, hex)
    action wreck during march:
        links("0301", "0201") -= rail
    action flood during march:
        links("0301", "0201") = [] for 1 turn
    action build during march:
        links("0201", "0301") += [highway, rail] for 1 turn
"""


def mod(text):
    return f"requires: [land, lines]\n{text}"


def laid(*mods):
    land = game_of(LAND, *mods).content.map
    label = land.grid.label
    return {f"{label(a)} {label(b)}": [it.id for it in its] for (a, b), its in land.links.items()}


def test_a_road_and_a_rail_share_an_edge_with_a_river():
    state = game_of(LAND, LINES).start()
    assert state.evaluate('links("0301", "0201")') == ["road", "rail"]
    assert state.evaluate('hexside("0301", "0201")') == "river"
    assert state.evaluate('links("0101", "0102")') == []
    assert state.evaluate("hexes_on(road)") == ["0201", "0301", "0302", "0103", "0303", "0104"]


@pytest.mark.parametrize(
    "path",
    [
        "[0101, 0201, 0302, 0402]",
        "[[0402, 0302], [0101, 0201, 0201, 0302]]",
        "[0101 to 0402]",
        "0402 TO 0201 to 0101",
        "{add: [R1C1, 0201 to 0402]}",
    ],
)
def test_a_path_may_be_written_in_several_ways(path):
    found = laid(f"requires: [land]\nlinks: [road]\nmap: {{links: {{road: {path}}}}}")
    assert found == {pair: ["road"] for pair in ("0101 0201", "0201 0302", "0302 0402")}


def test_a_mod_adds_and_takes_up_links():
    edit = "rail: {remove: [0301 to 0501]}, highway: [0104, 0103], none: [0103, 0104]"
    assert laid(LINES, mod(f"map: {{links: {{{edit}}}}}")) == {
        "0101 0201": ["rail"],
        "0201 0301": ["road", "rail"],
        "0301 0302": ["road"],
        "0302 0303": ["highway"],
        "0103 0104": ["highway"],
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("map: {links: {rail: [0101, 0104]}}", 'write "0101 to 0104"'),
        ("map: {links: {rail: [0101, 0303]}}", "next to 0101 lie"),
        ("map: {links: {rail: [0101 to 0303]}}", "name the hexes at which the path turns"),
        ("map: {links: {rail: [0101]}}", "at least two hexes"),
        ("map: {links: {rail: [[0101, 0102], 0103]}}", "at least two hexes"),
        ("map: {links: {rail: [0101, 0909]}}", 'there is no hex "0909"'),
        ("map: {links: {rail: 0101 0102}}", "write it as a list: [0101, 0102]"),
        ("map: {links: {rail: [[0101, [0102]]]}}", "a hex is expected here"),
        ("map: {links: {rail: {from: 0101}}}", 'has no key "from"'),
        ("map: {links: {rial: [0101, 0102]}}", 'did you mean "rail"'),
        ("map: {links: {river: [0101, 0102]}}", 'list it under "edges"'),
        ("map: {links: {rail: {remove: [0101, 0102]}}}", 'no "rail" between 0101 and 0102'),
        ("map: {links: [0101, 0102]}", "must be a mapping"),
        ("map: {edges: {rail: [[0101, 0102]]}}", "is a link, not a hexside"),
        ("map: {rail: [0101, 0102]}", 'indent it under "links:"'),
        (rules("value x = link(r1, b1)"), 'did you mean "links"'),
        (rules("value x = links(r1, b1) is rail"), "any(links(r1, b1) where it is rail)"),
        (rules("value x = reachable(r1, hexes, rail)"), "along: rail"),
        (rules("value x = reachable(r1, along: rail)"), '"hexes"'),
        (rules("value x = reachable(r1, hexes, alone: rail)"), 'did you mean "along"'),
        (rules("value x = reachable(r1, hexes, along: river)"), "a link is needed"),
        (rules("value x = reachable(r1, hexes, not_across: rail)"), "a hexside is needed"),
        (rules("value x = reachable(r1, hexes, each_step: 3)"), "is needed here"),
    ],
)
def test_a_slip_gets_one_error_with_its_fix(text, words):
    (problem,) = [it for it in problems_of(LAND, LINES, mod(text)) if it.severity == "error"]
    assert words in str(problem)
    assert problem.span.source.name == "mod2.yaml"


@pytest.mark.parametrize(
    "text", ["map: {links: {road: [0101, 0102]}}", rules("value x = any(links(r1, b1))")]
)
def test_a_game_with_no_links_says_how_to_declare_them(text):
    (problem,) = problems_of(LAND, f"requires: [land]\n{text}")
    assert "links: {road: {}}" in str(problem)


def test_routes_saves_odds_and_pictures_follow_a_changed_link():
    game = game_of(LAND, LINES, mod(rules(QUICK)))
    state, board = game.start(), Board(game.content)
    before = state.snapshot()
    assert state.moves("r1")["0501"] == 2
    assert state.odds("wreck").outcomes[0].changes == {"links": {"0201 0301": ["road"]}}
    state.apply("wreck")
    assert "go r1 0501" not in map(str, state.legal_actions())
    assert list(board.changes(before, state.snapshot())) == ["lines"]
    restored = game.restore(json.loads(json.dumps(state.to_json())))
    assert (restored.hash, restored.moves("r1")) == (state.hash, state.moves("r1"))
    assert state.hash != game.start().hash


@pytest.mark.parametrize(
    ("orders", "meanwhile", "afterwards"),
    [
        (["flood"], [], ["road", "rail"]),
        (["build"], ["road", "rail", "highway"], ["road", "rail"]),
        (["flood", "build"], ["rail", "highway"], ["road", "rail"]),
        (["flood", "wreck"], [], ["road"]),
    ],
)
def test_a_change_of_links_can_last_some_turns(orders, meanwhile, afterwards):
    game = game_of(LAND, LINES, mod(rules(QUICK)))
    state = game.start()
    for order in orders:
        state.apply(order)
    state = game.restore(json.loads(json.dumps(state.to_json())))
    assert state.evaluate('links("0201", "0301")') == meanwhile
    state.apply("end")
    assert state.evaluate('links("0301", "0201")') == afterwards


def test_only_neighbours_can_be_linked():
    text = rules("action leap during march:\n  links(r1, b1) += rail")
    with pytest.raises(RuleError, match="are not neighbours"):
        game_of(LAND, LINES, mod(text)).start().apply("leap")


def test_a_kept_supply_area_is_cut_with_the_rail():
    supply = '    value supplied(side) = reachable("0101", hexes, along: rail)\n'
    state = game_of(LAND, LINES, mod(rules(QUICK + supply))).start()
    assert len(state.evaluate("supplied(red)")) == 5
    state.apply("wreck")
    assert state.evaluate("supplied(red)") == ["0101", "0201"]


@pytest.mark.parametrize("seed", range(3))
def test_path_queries_equal_a_search_of_the_allowed_steps(seed):
    chance, grid = random.Random(seed), game_of(LAND).content.map.grid
    pairs = [(grid.label(a), grid.label(b)) for a in grid.hexes for b in grid.neighbours[a]]
    road, highway, torrent = (chance.sample(pairs, 14) for _ in range(3))
    layers = {"links": {"road": road, "highway": highway}, "edges": {"torrent": torrent}}
    text = "requires: [land]\nlinks: {road: {}, highway: {extends: road}}\n"
    state = game_of(LAND, f"{text}map: {json.dumps(layers)}").start()
    linked = {frozenset(pair) for pair in road + highway}
    wet = {frozenset(p) for p in [*torrent, ("0201", "0301"), ("0202", "0302"), ("0201", "0302")]}
    bridged = "hexside(origin, hex) is nothing or any(links(origin, hex))"
    for options, allows in {
        "along: road": lambda pair: frozenset(pair) in linked,
        "not_across: [river]": lambda pair: frozenset(pair) not in wet,
        "along: [road], not_across: river": lambda pair: frozenset(pair) in linked - wet,
        f"each_step: {bridged}": lambda pair: frozenset(pair) not in wet - linked,
        "each_step: hex.row >= origin.row": lambda pair: pair[1][2:] >= pair[0][2:],
    }.items():
        graph = networkx.DiGraph(pair for pair in pairs if allows(pair) and pair[1] != "0303")
        graph.add_node("0202")
        steps = networkx.single_source_shortest_path_length(graph, "0202")
        given = f'hexes - "0303", {options}'
        assert set(state.evaluate(f'reachable("0202", {given})')) == set(steps)
        near = set(state.evaluate(f'reachable("0202", {given}, at_most: 2)'))
        assert near == {hex for hex in steps if steps[hex] <= 2}
        lengths = state.evaluate(f'(path_length("0202", goal, {given}) for goal in hexes)')
        assert lengths == [steps.get(grid.label(hex), "never") for hex in grid.hexes]
        within = state.evaluate(f'hexes where path_exists("0202", it, {given}, at_most: 2)')
        assert set(within) == near


@pytest.mark.parametrize(
    ("text", "formula", "result"),
    [
        (rules("value links(a: Hex, b: Hex) = 7\nvalue hexes_on(unit) = 1"), "links(r1, b1)", 7),
        ("kinds: {links: {singular: chain}}\nlinks: [gold]", "all links", ["gold"]),
        ("kinds: {chains: {singular: link}}\nchains: [gold]", "all chains", ["gold"]),
        ("kinds: {chains: {singular: link}}\nlinks: [road]", "all links", ["road"]),
        ("variables: {game: {links: {type: number, default: 2}}}", "links", 2),
        (rules("type Link(size: Number)"), "Link(3).size", 3),
        (
            "variables: {hex: {link: {type: flag, default: no, layer: links}}}\n"
            "map: {links: [0101]}",
            "hexes with link",
            ["0101"],
        ),
    ],
)
def test_a_pack_keeps_the_names_that_it_has_taken(text, formula, result):
    text = f"requires: [land]\n{text}"
    assert all("is never used" in problem.message for problem in problems_of(LAND, text))
    assert game_of(LAND, text).start().evaluate(formula) == result


def test_every_command_that_shows_a_map_shows_its_links(tmp_path):
    land, lines = tmp_path / "land.yaml", tmp_path / "lines.yaml"
    land.write_text(LAND)
    lines.write_text(LINES)
    both = land, "--mod", lines
    assert command("map", *both, "--json").json["links"] == {"road": 3, "rail": 4, "highway": 1}
    assert "! rail" in command("map", *both, "--text").out
    assert "0101" in command("show", "map.links", land, "--mod", lines).out
    assert "map.links.rail" in command("diff", *both).out
    assert command("docs", *both, "--out", tmp_path / "book.md").status == 0
    assert "**highway**" in (tmp_path / "book.md").read_text("utf-8")


def test_a_link_is_drawn_through_the_middle_of_each_hexside_that_it_crosses():
    game = game_of(LAND, "requires: [land]\nlinks: [road]\nmap: {links: {road: [0101 to 0401]}}")
    board = Board(game.content)
    drawn = board.lines(Position.as_written(game.content))
    for a, b in pairwise(board.layout.centres[hex] for hex in range(4)):
        assert xy((a + b) / 2) in drawn
    assert ">Road<" in board.picture()
