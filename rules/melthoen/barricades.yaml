# 4 Barricades. Only part of the heading survives, with a passage on halting.
variables:
  hex:
    barricade: {type: flag, default: no, layer: barricades, description: A barricade stands here.}
  side:
    barricades: {type: whole number, default: 0, minimum: 0, description: How many more it may build.}

constants:
  barricade_defence: {value: 3, description: What a barricade adds to defence., source: designed 4}
  barricade_cover: {value: 1, description: The cover that a barricade gives., source: designed 4}
