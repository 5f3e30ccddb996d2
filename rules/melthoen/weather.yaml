# 5 Weather. That there is weather and a wind rose is printed; every figure is ours.
kinds:
  weather:
    singular: weather
    description: The states of the sky.
    fields:
      next: {type: table of weather, description: The weather that follows it by K10.}
      shooting: {type: whole number, default: 0, description: Added to the score of every shot.}
      allows_shooting: {type: flag, default: yes, description: Whether anyone can shoot.}
      sight: {type: whole number, optional: yes, minimum: 0, description: How far anyone sees.}
      mud: {type: number, default: 0, description: Extra cost to mounted units off the road.}
      allows_charges: {type: flag, default: yes, description: Whether cavalry can charge.}
      ignites_on: {type: number, never: yes, description: The least K10 roll that lights a fire.}
      spreads_on: {type: number, never: yes, description: The least K10 roll that spreads one.}

variables:
  game:
    weather: {type: weather, default: clear, description: The weather now.}
    wind: {type: direction, default: N, description: Where the wind blows to.}

weather:
  clear:
    next: {1-7: clear, 8-9: windy, 10: fog}
    ignites_on: 5
    spreads_on: 4
    source: designed 5
  windy:
    next: {1-3: clear, 4-7: windy, 8-10: rain}
    shooting: -1
    ignites_on: 5
    spreads_on: 2
    source: designed 5
  rain:
    next: {1-2: clear, 3-4: windy, 5-8: rain, 9-10: storm}
    shooting: -2
    mud: 1
    ignites_on: 9
    spreads_on: 10
    source: designed 5
  storm:
    next: {1-2: windy, 3-7: rain, 8-10: storm}
    allows_shooting: no
    mud: 1
    allows_charges: no
    ignites_on: never
    spreads_on: never
    source: designed 5
  fog:
    next: {1-4: clear, 5-9: fog, 10: rain}
    shooting: -1
    sight: 2
    allows_charges: no
    ignites_on: 7
    spreads_on: 8
    source: designed 5

tables:
  wind_shift:
    description: How many hexsides the wind turns clockwise, by K10.
    source: designed 5
    rows: {1-2: -1, 3-8: 0, 9-10: 1}
