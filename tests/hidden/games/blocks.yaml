# Blocks: everybody sees where they stand, but not what they are until they fight.
scenario: blocks
requires: []
turns: 6
report: {strength: steps}
dice:
  D6: {sides: 6}
phases:
  red_turn: {player: 1, tags: [play]}
  blue_turn: {player: 2, tags: [play]}
kinds:
  units:
    fields:
      steps: whole number
variables:
  unit:
    steps: {type: whole number, minimum: 0}
    face_up: {type: flag, default: no}
    done: {type: flag, default: no}
    assaulted: {type: flag, default: no}
terrain:
  field: {symbol: "."}
units:
  guard: {steps: 4}
  levy: {steps: 2}
  dummy: {steps: 1}
map:
  rows: [". . . . .", ". . . . .", ". . . . .", ". . . . ."]
sides:
  red:
    units:
      - {id: r1, type: guard, at: "0202"}
      - {id: r2, type: levy, at: "0203"}
      - {id: r3, type: dummy, at: "0101"}
  blue:
    units:
      - {id: b1, type: levy, at: "0303"}
      - {id: b2, type: guard, at: "0502"}
      - {id: b3, type: dummy, at: "0504"}
rules: |
  rule blocks_stand_upright:
      set identifies to no when unit is present and not unit.face_up
      set has_room to no
      on end of play:
          for unit in units:
              unit.face_up = no
              unit.done = no
              unit.assaulted = no

  action move during play:
      choose unit from my units where not unit.done
      choose route from routes(unit, 2)
      unit.done = yes
      say "{unit} marches to {route.hex} with {unit.steps} steps"
      walk(unit, route)

  action assault during play:
      choose unit from my units where not unit.done and unit is not dummy
      choose target from enemy units where distance(unit, target) is 1
      require not target.assaulted else "{target} has been assaulted"
      unit.done = yes
      target.assaulted = yes
      unit.face_up = yes
      target.face_up = yes
      say "{unit} assaults {target}, which has {target.steps} steps"
      if target is dummy or roll D6 + unit.steps - target.steps >= 3:
          target.steps -= 1
      if target.steps is 0:
          eliminate(target)

  action raid during play:
      choose unit from my units where not unit.done
      choose target from enemy units where distance(unit, target) is 1
      require not target.assaulted else "{target} has been assaulted"
      target.assaulted = yes
      say "{unit} raids {target}, which has {target.steps} steps"

  rule steps_score:
      add sum(side.units.steps) to score
