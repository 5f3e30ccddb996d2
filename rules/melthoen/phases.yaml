# 2 The turn: eight phases in a fixed order.
phases:
  movement_1: {name: Movement, tags: [movement], player: 1, source: printed 2}
  melee_1: {name: Melee, tags: [melee], player: 1, source: printed 2}
  reorganisation_1: {name: Reorganisation, tags: [reorganisation], player: 1, source: printed 2}
  fire: {name: Fire, source: printed 2}
  movement_2: {name: Movement, tags: [movement], player: 2, source: printed 2}
  melee_2: {name: Melee, tags: [melee], player: 2, source: printed 2}
  reorganisation_2: {name: Reorganisation, tags: [reorganisation], player: 2, source: inferred 2}
  weather: {name: Weather, source: inferred 2}

variables:
  game:
    skipped:
      type: list of phase
      default: []
      description: Phases that both players agree to leave out. A scenario sets it under `start`.
