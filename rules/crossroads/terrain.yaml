# 3 Terrain.
kinds:
  terrain:
    fields:
      cost: {type: number, above: 0, never: yes, description: Movement points to enter it.}
      defence: {type: whole number, default: 0, description: Added to a defender's strength.}
      close: {type: flag, default: no, description: It hides what is behind it and hampers horse.}
  hexsides:
    fields:
      cost: {type: number, minimum: 0, never: yes, description: Movement points to cross it.}
      hindrance: {type: whole number, default: 0, description: Taken off an attack across it.}

terrain:
  meadow:
    symbol: "."
    cost: 1
    source: designed 3
    look: {colour: "#d9e2b3", ink: "#6f8445", pattern: grass}
  corn:
    extends: meadow
    symbol: c
    source: designed 3
    look: {colour: "#ecd98c", ink: "#a88a3c", pattern: furrows, over: meadow}
  road:
    symbol: "="
    cost: 1
    source: designed 3
    look: {colour: "#efdcae", ink: "#86683c", pattern: plain, linked: yes, over: meadow}
  forest:
    symbol: f
    cost: 2
    defence: 1
    close: yes
    source: designed 3
    look: {colour: "#7fa268", ink: "#3d6b43", pattern: pines, over: meadow}
  ridge:
    symbol: "^"
    cost: 2
    defence: 2
    source: designed 3
    look: {colour: "#d8bc88", ink: "#85643a", pattern: hills, over: meadow}
  village:
    symbol: v
    cost: 1
    defence: 1
    close: yes
    source: designed 3
    look: {colour: "#e3cfa8", pattern: town, over: meadow}
  fen:
    symbol: m
    cost: 3
    source: designed 3
    look: {colour: "#b5cfb6", ink: "#4b7355", pattern: reeds, over: meadow}
  lake:
    symbol: "~"
    cost: never
    source: designed 3
    look: {colour: "#84b9d6", pattern: water, over: meadow}

hexsides:
  brook:
    cost: 1
    hindrance: 1
    source: designed 3
    look: {colour: "#74b0d6", ink: "#3f7ba3", shape: stream, letters: "~"}
  bridge:
    cost: 0
    source: designed 3
    look: {colour: "#cfa66b", ink: "#4d3822", shape: bridge, over: brook, letters: "#"}

constants:
  road_cost: {value: 1/2, description: A step from road to road., source: designed 3}
