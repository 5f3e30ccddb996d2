"""Ways in which a mod can make `step_cost` read where pieces stand, as lines of a rule."""

OF_ENEMIES = {
    "in a zone": "add 1 to step_cost when hex in enemy_zone(unit.side)",
    "out of a zone": "add 1 to step_cost when origin in enemy_zone(unit.side)",
    "beside": "add 1 to step_cost when any(neighbours(hex).units where it.side is not unit.side)",
    "near": "add 1 to step_cost when any(enemy_units(unit.side) where distance(it, hex) <= 2)",
    "near an area": "add 1 to step_cost when distance(hex, enemy_hexes(unit.side)) < 3",
    "how many": "add count(enemy_units(unit.side) where hex in zone(it)) to step_cost",
    "engaged": "add 1 to step_cost when unit is engaged",
}
OF_FRIENDS = {
    "crowded": "add 1 to step_cost when hex.units is not empty",
    "led": """add 1 to step_cost when (
          not any(unit.side.pieces where not it.fights and distance(it, unit) <= 3))""",
}
"""Each move can change the routes of the mover's friends, which then have to be found again."""


def mod_with(line: str) -> str:
    return f"rules: |\n  rule pieces_in_the_way:\n      {line}\n"
