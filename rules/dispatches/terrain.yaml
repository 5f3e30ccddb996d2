# 4 Marching and 6 Victory: the ground, the rivers and the roads.
kinds:
  terrain:
    fields:
      cost: {type: number, above: 0, description: Movement points to enter it.}
      cover: {type: whole number, default: 0, description: Taken off the dice of an attack on it.}
  hexsides:
    fields:
      cost: {type: number, minimum: 0, never: yes, description: More points to cross it off a road.}
      cover: {type: whole number, default: 0, description: Taken off the dice of an attack across it.}
  towns:
    singular: town
    description: The places that are fought for. A scenario lists its own.
    fields:
      worth: {type: whole number, minimum: 0, description: Points for the side that holds it.}

terrain:
  field:
    symbol: "."
    cost: 2
    source: designed 4
    look: {colour: "#dfe3b8", ink: "#7b8a4c", pattern: grass}
  wood:
    symbol: w
    cost: 3
    cover: 1
    source: designed 4
    look: {colour: "#8fb073", ink: "#436b3f", pattern: trees, over: field}
  hill:
    symbol: "^"
    cost: 3
    cover: 1
    source: designed 4
    look: {colour: "#d8bc88", ink: "#85643a", pattern: hills, over: field}

hexsides:
  river:
    cost: never
    cover: 1
    source: designed 4
    look: {colour: "#74b0d6", ink: "#3f7ba3", shape: river, letters: "~"}
  ford:
    cost: 2
    cover: 1
    source: designed 4
    look: {colour: "#e6d9ae", ink: "#86683c", shape: ford, over: river, letters: ":"}

links:
  road: {description: It bridges any river that it crosses., source: designed 4}

variables:
  hex:
    town:
      type: town
      optional: yes
      layer: towns
      description: The town that stands here.
      look: {shape: hall, letters: "{worth}"}
    holder:
      type: side
      optional: yes
      layer: holders
      description: The last side to have had a block in this town.
      look: {label: held}

constants:
  road_cost: {value: 1, description: A step along a road., source: designed 4}
  step_points: {value: 2, description: Points for each step taken., source: designed 6}
