# 11 Endurance, 12 Disorder and 13 Loyalty: the states and the figures.
kinds:
  states:
    singular: state
    description: How well a unit holds together.

states:
  ordered: {source: printed 2}
  dispersed: {source: printed 2}
  panicked: {source: printed 2}

variables:
  unit:
    state: {type: state, default: ordered, description: How well it holds together.}
    has_rallied: {type: flag, default: no, description: It has tried to rally this turn.}

constants:
  shelter_bonus: {value: 10, description: Added to endurance in a building., source: designed 11}
  shock_per_loss: {value: 5, description: Off endurance for each point just lost., source: designed 11}
  flight_hexes: {value: 2, description: How far a panicked unit runs each turn., source: designed 12}
  panic_disloyalty: {value: 20, description: Off the loyalty of a panicked unit., source: designed 13}
  treachery_margin:
    value: 30
    description: Mercenaries who fail loyalty by more than this change sides.
    source: designed 13
