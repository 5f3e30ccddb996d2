# 17 Fire: the figures. Those that depend on the weather are in weather.yaml.
variables:
  hex:
    fire: {type: flag, default: no, layer: fires, description: It is burning.}
    lit_on_turn: {type: whole number, default: 0, description: The turn in which it caught fire.}
  unit:
    has_kindled: {type: flag, default: no, description: It has tried to light a fire this turn.}

constants:
  arson_cost: {value: 3, description: Movement points to try to light a fire., source: designed 17.1}
  guarded_penalty: {value: 2, description: How much harder it is under an enemy., source: designed 17.1}
  burn_loss: {value: 1, description: Lost by a unit whose hex catches fire., source: designed 17.2}
  crosswind_penalty: {value: 3, description: How much harder fire spreads aslant., source: designed 17.3}
