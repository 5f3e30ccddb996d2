# A search: the hunters see two hexes, and nobody sees into a wood.
scenario: hunt
requires: []
turns: 14
phases:
  red_turn: {player: 1, tags: [play]}
  blue_turn: {player: 2, tags: [play]}
variables:
  game:
    alarms: {type: whole number, default: 0}
  unit:
    moved: {type: flag, default: no}
    struck: {type: flag, default: no}
terrain:
  field: {symbol: "."}
  wood: {symbol: w}
units:
  hunter: {}
  stag: {}
  snare: {}
map:
  rows:
    - ". . w . . . . . . . . ."
    - ". . . . . . . . . . . ."
    - ". . . . . . . . . . . ."
    - ". . . . . . . . . . . ."
    - ". . . . . . . . . . . ."
    - ". . . . . . . . . . . ."
sides:
  red:
    units:
      - {id: r1, type: hunter, at: "0101"}
      - {id: r2, type: hunter, at: "0106"}
  blue:
    units:
      - {id: b1, type: stag, at: "1105"}
rules: |
  rule sight:
      set spots to no when distance(unit, side.units.hex) > 2 or unit.hex is wood

  rule rest:
      on end of play:
          for unit in my units:
              unit.moved = no
              unit.struck = no

  rule alarm:
      on meet:
          alarms += 1

  action move during play:
      choose unit from my units where not unit.moved
      choose route from routes(unit, 3)
      unit.moved = yes
      say "{unit} runs from {unit.hex} to {route.hex}"
      walk(unit, route)

  action leap during play:
      choose unit from my units where not unit.moved
      choose hex from ring(unit, 2) where hex.pieces is empty
      unit.moved = yes
      place(unit, hex)

  action strike during play:
      choose unit from my units where unit is hunter and not unit.struck
      choose target from enemy units where distance(unit, target) is 1
      unit.struck = yes
      eliminate(target)

  action set_snare during play:
      require count(my units) < 2
      choose hex from around(my units, 1) where hex.pieces is empty
      create(snare, my side, hex)

  rule quarry:
      add 10 * count(blue.eliminated) to score when side is red
