# What every game has. This pack loads first, always.
pack: engine
version: "1.0"
title: The engine
requires: []

grid: {tops: flat, shifted: even, labels: "{column:02}{row:02}"}

kinds:
  units:
    singular: unit
    description: The types of piece.
    fields:
      fights:
        type: flag
        default: yes
        description: Whether it counts among `units`. Every piece counts among `pieces`.
  terrain:
    singular: terrain
    description: What fills a hex.
    fields:
      symbol: {type: text, optional: yes, description: Its sign in a map's rows.}
  hexsides:
    singular: hexside
    description: What lies between two hexes. A map lists them under `edges`.
  phases:
    singular: phase
    description: The parts of a turn, in order.
    fields:
      tags: {type: list of text, default: [], description: Names that it shares with other phases.}
      player:
        type: whole number
        optional: yes
        minimum: 1
        description: Which side acts, by its place in the scenario.
      once: {type: flag, default: no, description: Played only before turn 1.}
      before: {type: phase, optional: yes, description: Slips it in just before that phase.}
      after: {type: phase, optional: yes, description: Slips it in just after that phase.}
  dice:
    singular: die
    description: What `roll` can roll.
    fields:
      sides: {type: whole number, minimum: 1, maximum: 1000, description: The faces of one die.}
      count:
        type: whole number
        default: 1
        minimum: 1
        maximum: 100
        description: How many are rolled and added up.
      digits:
        type: flag
        default: no
        description: Read them as the digits of one number instead, all zeros being the highest.
  borders:
    singular: border
    description: The four edges of the map.
  statuses:
    singular: status
    description: Whether a piece is on the map.
  sides:
    singular: side
    description: The players. The first is player 1.
    fields:
      home: {type: border, optional: yes, description: Its own edge of the map.}
      team: {type: text, optional: yes, description: Sides with the same team are allies.}

borders:
  north: {name: north}
  east: {name: east}
  south: {name: south}
  west: {name: west}

statuses:
  waiting: {description: It has not come on to the map yet.}
  present: {description: It is on the map.}
  left: {description: It has left the map.}
  eliminated: {description: It has been destroyed.}
