# 3 Dispatches. A scenario says where the three wings are.
kinds:
  dispatches:
    singular: dispatch
    description: The cards by which an army is ordered.
    fields:
      orders: {type: whole number, minimum: 1, description: How many blocks it can order.}
      reaches: {type: code, takes: "(unit) gives Flag", description: Which blocks those may be.}
      haste: {type: whole number, default: 0, description: Added to their movement.}
      fury: {type: whole number, default: 0, description: Added to the dice with which they attack.}

regions:
  west_wing: {description: The western third of the field., source: designed 3}
  centre: {description: The middle of the field., source: designed 3}
  east_wing: {description: The eastern third of the field., source: designed 3}

dispatches:
  west:
    name: West Wing
    description: Order 3 blocks in the west.
    orders: 3
    reaches: unit.hex in west_wing
    source: designed 3
    look: {letters: W, colour: "#cfe0b4"}
  middle:
    name: Centre
    description: Order 3 blocks in the centre.
    orders: 3
    reaches: unit.hex in centre
    source: designed 3
    look: {letters: C, colour: "#efdfa8"}
  east:
    name: East Wing
    description: Order 3 blocks in the east.
    orders: 3
    reaches: unit.hex in east_wing
    source: designed 3
    look: {letters: E, colour: "#c3d9e8"}
  couriers:
    name: Couriers
    description: Order any 2 blocks.
    orders: 2
    reaches: "yes"
    source: designed 3
    look: {shape: cavalry}
  forced_march:
    name: Forced March
    description: Order 3 blocks on roads, each with 2 more movement points.
    orders: 3
    reaches: unit.hex in hexes_on(road)
    haste: 2
    source: designed 3
    look: {shape: arrow}
  assault:
    name: Assault
    description: Order 2 blocks next to the enemy. Each attacks with 1 more die.
    orders: 2
    reaches: unit is engaged
    fury: 1
    source: designed 3
    look: {shape: swords, colour: "#ecc3b4"}

variables:
  game:
    deck:
      type: list of dispatch
      default: {west: 4, middle: 4, east: 4, couriers: 4, forced_march: 2, assault: 2}
      secret: yes
      description: The dispatches that are still to be drawn.
    discards: {type: list of dispatch, default: [], description: Those that have been played.}
  side:
    hand: {type: list of dispatch, default: [], secret: yes, description: The dispatches it holds.}
    dispatch:
      type: dispatch
      optional: yes
      description: The one that it has played in this phase.
      look: {show: status}
    orders_given:
      type: whole number
      default: 0
      description: How many blocks it has ordered with that.
      look: {show: status}
  unit:
    ordered:
      type: flag
      default: no
      secret: no
      description: It has marched or attacked in this phase.
      look: {show: corner, letters: "✓", colour: gold}
    has_attacked: {type: flag, default: no, secret: no, description: It has attacked in this phase.}

constants:
  hand_size: {value: 3, description: The dispatches that a side holds., source: designed 3}
