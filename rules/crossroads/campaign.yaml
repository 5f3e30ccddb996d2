# 8 Supply, 9 Night and 10 Victory. A scenario places the depots and the landmarks on its map.
kinds:
  landmarks:
    singular: landmark
    description: The places that the armies have come for. A scenario lists its own.
    fields:
      worth: {type: whole number, minimum: 0, description: Points for its holder each turn.}

variables:
  game:
    nights: {type: list of whole number, default: [], description: The turns that are dark.}
  hex:
    depot:
      type: side
      optional: yes
      layer: depots
      description: The side that draws its supply from here.
      look: {shape: tent}
    landmark:
      type: landmark
      optional: yes
      layer: landmarks
      description: The place that stands here.
      look: {shape: house, letters: "{worth}"}
    holder:
      type: side
      optional: yes
      layer: holders
      description: The last side with a unit at this landmark.
      look: {label: held}
  unit:
    cut_off:
      type: flag
      default: no
      description: It could not trace supply as this phase began.
      look: {show: banner, label: cut off, colour: "#2a2420", ink: "#ffb347"}
  side:
    tolls: {type: whole number, default: 0, description: Points that its landmarks have brought in.}
    steps_taken: {type: whole number, default: 0, description: Steps that it has cost its enemies.}

constants:
  supply_range: {value: 10, description: The longest supply line in hexes., source: designed 8}
  night_penalty: {value: 1, description: Taken off a battle roll at night., source: designed 9}
  step_points: {value: 2, description: Points for each step taken., source: designed 10}
