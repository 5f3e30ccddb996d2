# 5 Weather.

5 The first roll gives the weather, from the current row, and the second turns the wind:
  phase: reorganisation_2
  red: {r1: rabble at A1-B1}
  steps:
    - {dice: [9, 2], orders: [end], expect: {weather: windy, wind: NW}}
    - {dice: [8, 3], until: turn 3, expect: {weather: rain, wind: NW}}
    - {dice: [9, 8], until: turn 4, expect: {weather: storm, wind: NW}}
    - {dice: [2, 9], until: turn 5, expect: {weather: windy, wind: N}}

5 In rain, horses pay 1 more for each hex that is not road:
  start: {weather: rain}
  map: {rows: [., =, ., f, =], buildings: {A5-B1: mill}}
  red: {r1: light_cavalry at A1-B1, r2: rabble at A1-B1}
  moves:
    r1: {A2-B1: 1, A3-B1: 3, A4-B1: 6, A5-B1: 10}
    r2: {A2-B1: 1, A3-B1: 2, A4-B1: 3, A5-B1: 5}

5 Nobody shoots or charges in a storm:
  start: {weather: storm}
  red: {r1: archers at A3-B5, r2: light_cavalry at A7-B5}
  blue: {b1: rabble at A5-B5}
  refused: {shoot r1 b1: no_shooting_in_a_storm, charge r2 A5-B5: no_charging_blind}

5 In fog sight ends at 2 hexes, even from a tower, and nobody charges:
  start: {weather: fog}
  map: {buildings: {A2-B5: tower_ulgor}}
  red: {r1: archers at A3-B5, r2: light_cavalry at A7-B5, r3: archers at A2-B5}
  blue: {b1: rabble at A5-B5}
  refused: {shoot r3 b1: out of sight, charge r2 A5-B5: no_charging_blind}
  dice: [5]
  orders: [shoot r1 b1]
  says: ["scores 6,"]
