# The cards. Another mod adds one by writing a record like these; the rules need no change.
omens:
  eagle:
    name: An eagle overhead
    description: Your units have 10 more endurance for a turn.
    source: designed
    happens: side.spirits += 10 for 1 turn
  comet:
    name: A comet
    description: Your units have 10 less endurance for a turn.
    source: designed
    happens: side.spirits -= 10 for 1 turn
  foul_water:
    name: Foul water
    description: One of your units, at random, loses 1 strength.
    source: designed
    happens: |
      let unit = pick from side.units
      if unit exists:
          wound(unit, 1)
  grey_dawn:
    name: A grey dawn
    description: Fog comes down.
    source: designed
    happens: weather = fog
  holy_relic:
    name: A holy relic
    description: A disorganised unit of yours recovers a step.
    source: designed
    copies: 2
    suits: unit.side is side and unit is disorganised
    effect: recover(unit)
  ravens:
    name: Ravens
    description: An enemy unit within 3 hexes of yours tests its endurance, at 10 less.
    source: designed
    copies: 2
    suits: hostile(side, unit.side) and distance(unit, side.units) <= 3
    effect: |
      if not passes_endurance(unit, -10):
          disorder(unit)
  stragglers:
    name: Stragglers return
    description: A unit of yours that has lost strength regains 1.
    source: designed
    copies: 2
    suits: unit.side is side and unit.strength < unit.type.strength
    effect: |
      unit.strength += 1
      unit.side.strength_lost -= 1
