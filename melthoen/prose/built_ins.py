"""Words for the language's own names. `{a}`, `{b}` and `{c}` are a call's arguments, in order."""

from melthoen.core.api import marked

NAMES = {
    "turn": marked("the turn's number"),
    "turns": marked("the number of turns"),
    "phase": marked("the phase"),
    "directions": marked("the six directions"),
    "my side": marked("your side"),
    "my units": marked("your units"),
    "my pieces": marked("your pieces"),
    "enemy sides": marked("the enemy sides"),
    "enemy units": marked("the enemy units"),
    "enemy pieces": marked("the enemy pieces"),
}
PLURALS = {
    "units": marked("units on the map"),
    "pieces": marked("pieces on the map"),
    "hexes": marked("hexes"),
    "sides": marked("sides"),
    "unit_types": marked("types of unit"),
}
"""Without an article, so that they can be counted."""

MEMBERS = {
    ("hex", "units"): marked("units in {a}"),
    ("hex", "pieces"): marked("pieces in {a}"),
    ("side", "units"): marked("units that {a} has on the map"),
    ("side", "pieces"): marked("pieces that {a} has on the map"),
    ("side", "waiting"): marked("pieces of {a} that have yet to come on"),
    ("side", "left"): marked("pieces of {a} that have left the map"),
    ("side", "eliminated"): marked("eliminated pieces of {a}"),
}
PARTS = {
    "id": marked("id"),
    "hex": marked("hex"),
    "status": marked("status"),
    "side": marked("side"),
    "type": marked("type"),
    "terrain": marked("terrain"),
    "row": marked("row"),
    "column": marked("column"),
}

FUNCTIONS = {
    ("sum", 1): marked("the sum of {a}"),
    ("min", 1): marked("the lowest of {a}"),
    ("max", 1): marked("the highest of {a}"),
    ("min", 2): marked("the lower of {a} and {b}"),
    ("max", 2): marked("the higher of {a} and {b}"),
    ("first", 1): marked("the first of {a}"),
    ("first", 2): marked("the first {b} of {a}"),
    ("last", 1): marked("the last of {a}"),
    ("distinct", 1): marked("{a}, each only once"),
    ("occurrences", 2): marked("the number of times that {b} is among {a}"),
    ("groups", 2): marked("every group of {b} from {a}"),
    ("groups", 3): marked("every group of {b} to {c} from {a}"),
    ("round_down", 1): marked("{a}, rounded down"),
    ("round_up", 1): marked("{a}, rounded up"),
    ("abs", 1): marked("{a}, without its sign"),
    ("remainder", 2): marked("what is left of {a} after dividing by {b}"),
    ("numbers", 2): marked("the numbers from {a} to {b}"),
    ("row", 2): marked("the row of {a} for {b}"),
    ("column", 2): marked("the column of {a} for {b}"),
    ("distance", 2): marked("the distance from {a} to {b}"),
    ("hexside", 2): marked("the hexside feature between {a} and {b}"),
    ("neighbour", 2): marked("the hex next to {a} towards {b}"),
    ("distance_to_border", 2): marked("the distance from {a} to the map's edge at {b}"),
    ("direction", 2): marked("the direction from {a} to {b}"),
    ("turned", 2): marked("{a}, turned clockwise by {b}"),
    ("angle", 2): marked("the number of hexsides between {a} and {b}"),
    ("ray", 3): marked("the straight row of {c} hexes from {a} towards {b}"),
    ("routes", 2): marked("the routes that {a} can take for {b}"),
    ("path_length", 3): marked("the length of the shortest path from {a} to {b} through {c}"),
    ("links", 2): marked("the links between {a} and {b}"),
    ("player", 1): marked("player {a}"),
    ("lasting", 1): marked("the number of lasting changes to {a}"),
}
HEXES = {
    ("neighbours", 1): marked("hexes next to {a}"),
    ("area", 1): marked("hexes of {a}"),
    ("overlap", 2): marked("hexes that are in both {a} and {b}"),
    ("within", 2): marked("hexes no farther from {a} than {b}"),
    ("around", 2): marked("hexes no farther from {a} than {b}"),
    ("ring", 2): marked("hexes exactly {b} from {a}"),
    ("border_hexes", 1): marked("hexes along the map's edge at {a}"),
    ("line", 2): marked("hexes between {a} and {b}"),
    ("reachable", 2): marked("hexes that can be reached from {a} through {b}"),
    ("hexes_on", 1): marked("hexes on {a}"),
}
"""Those that give hexes, without an article."""
OPTIONS = {
    "along": marked("along"),
    "at_most": marked("most steps"),
    "not_across": marked("not across"),
    "each_step": marked("each step"),
}
TESTS = {
    ("in_line", 2): (
        marked("{a} and {b} lie on one straight row"),
        marked("{a} and {b} do not lie on one straight row"),
    ),
    ("path_exists", 3): (
        marked("a path leads from {a} to {b} through {c}"),
        marked("no path leads from {a} to {b} through {c}"),
    ),
    ("room_to_stay", 1): (marked("{a} has room to stay"), marked("{a} has no room to stay")),
}
"""When each holds, and when it does not."""

ENGINE_VALUES = {
    "enemy_sides": marked("enemies of {a}"),
    "enemy_units": marked("units of the enemies of {a}"),
    "enemy_pieces": marked("pieces of the enemies of {a}"),
    "enemy_hexes": marked("hexes that hold an enemy unit of {a}"),
    "barred": marked("hexes that {a} cannot enter"),
    "halting": marked("hexes where {a} must halt"),
}
ENGINE_TESTS = {
    "can_step": (marked("{a} could step into {b}"), marked("{a} could not step into {b}")),
    "has_room": (marked("{b} has room for {a}"), marked("{b} has no room for {a}")),
    "hostile": (marked("{a} and {b} are enemies"), marked("{a} and {b} are not enemies")),
}
ENGINE_PROCEDURES = {
    "place": marked("Put {a} in {b}."),
    "eliminate": marked("Eliminate {a}."),
    "withdraw": marked("Take {a} off the map, as having left."),
    "hold_back": marked("Take {a} off the map, to wait."),
    "walk": marked("Move {a} along {b}, a hex at a time."),
    "halt": marked("End the move of {a}."),
    "create": marked("Put a new piece of the type {a} for {b} in {c}."),
    "expire": marked("End the lasting changes to {a}."),
}
