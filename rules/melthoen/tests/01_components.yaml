# 1 Components and 2 The turn. The hexes around A5-B5, clockwise from the north, are A4-B5, A4-B6,
# A5-B6, A6-B5, A5-B4 and A4-B4.

1.1 A unit of strength 10 in a +4 building defends at 14:
  phase: melee_1
  map: {buildings: {A5-B5: mill}}
  red: {r1: heavy_infantry at A4-B5}
  blue: {b1: mercenaries at A5-B5}
  orders: [attack A5-B5]
  says: [12 against 14 makes]

1.1 The bonus counts once for the hex, and the building replaces the terrain:
  phase: melee_1
  map: {terrain: {A5-B5: hill}, buildings: {A5-B5: mill}}
  red: {r1: heavy_infantry at A4-B5}
  blue: {b1: mercenaries at A5-B5, b2: mercenaries at A5-B5}
  orders: [attack A5-B5]
  says: [12 against 24 makes]

1.3 K100 reads 3 and 5 as 35, 0 and 8 as 8, and 0 and 0 as 100:
  phase: reorganisation_1
  red:
    r1: rabble at A1-B1, state dispersed
    r2: rabble at A2-B1, state dispersed
    r3: rabble at A3-B1, state dispersed
  steps:
    - {dice: [3, 5], orders: [rally r1], says: [(35 against 35)], expect: [r1 is ordered]}
    - {dice: [0, 8], orders: [rally r2], says: [(8 against 35)], expect: [r2 is ordered]}
    - {dice: [0, 0], orders: [rally r3], says: [(100 against 35)], expect: [r3 is dispersed]}

1.3 A lone 0 reads as 10:
  red: {r1: archers at A1-B5}
  blue: {b1: pikemen at A6-B5}
  dice: [0]
  orders: [shoot r1 b1]
  says: [scores 9]

1.5 Losses come off strength, and at 0 a unit is eliminated:
  red: {r1: archers at A4-B5, r2: archers at A4-B5}
  blue:
    b1: rabble at A5-B5, strength 2
    b2: rabble at A12-B12
    b3: rabble at A12-B12, strength 0
  steps:
    - expect: [b3 is eliminated]
    - {dice: [4], orders: [shoot r1 b1], expect: {b1.strength: 1, b1.status: present}}
    - {dice: [10], orders: [shoot r2 b1], expect: {b1.strength: 0, b1.status: eliminated}}
    - expect: {score(red): 2}

1.6 Charged pikemen defend at 9 x 3 + 1 = 28:
  red: {r1: heavy_cavalry at A2-B5}
  blue: {b1: pikemen at A5-B5}
  dice: [0, 1]
  orders: [charge r1 A5-B5]
  says: [18 against 28 makes]

1.6 Pikemen who are not charged add only 1, and nothing when they attack:
  phase: melee_1
  red: {r1: pikemen at A4-B5}
  blue: {b1: pikemen at A5-B5}
  orders: [attack A5-B5]
  says: [9 against 10 makes]

1.6 A type that extends pikemen has their rules, applied after its disorder:
  units: {halberdiers: {extends: pikemen}}
  red: {r1: heavy_cavalry at A2-B5}
  blue:
    b1: halberdiers at A5-B5, state dispersed
  dice: [0, 1]
  orders: [charge r1 A5-B5]
  says: [18 against 16 makes]

2 The phases come in order, and fire and weather run by themselves:
  red: {r1: rabble at A1-B1}
  blue: {b1: rabble at A12-B12}
  steps:
    - {expect: {phase: movement_1, deciding: red}, refused: [move b1 A11-B12]}
    - {orders: [end], expect: {phase: melee_1, deciding: red}, refused: [move r1 A2-B1]}
    - {orders: [end], expect: {phase: reorganisation_1, deciding: red}}
    - {orders: [end], expect: {phase: movement_2, deciding: blue}, refused: [move r1 A2-B1]}
    - {orders: [end], expect: {phase: melee_2, deciding: blue}}
    - {orders: [end], expect: {phase: reorganisation_2, deciding: blue}}
    - {dice: [8, 5], orders: [end], expect: {phase: movement_1, turn: 2, weather: windy}}

2 A phase that the players agree to skip is left out:
  start: {skipped: [melee_1, weather]}
  red: {r1: rabble at A1-B1}
  steps:
    - {orders: [end], expect: {phase: reorganisation_1}}
    - {until: turn 2, not_fired: [the_weather_changes]}

2 Each turn a unit may shoot, burn, attack and rally again:
  start: {skipped: [weather]}
  map: {terrain: {A3-B5: field}}
  red:
    r1: archers at A4-B5, strength 9
    r2: rabble at A1-B1, state dispersed
  blue:
    b1: rabble at A5-B5, strength 9
  steps:
    - dice: [1, 1, 5, 9, 9]
      orders: [shoot r1 b1, burn r1 A3-B5, end, attack A5-B5, end, rally r2]
    - {until: turn 2, allowed: [shoot r1 b1, burn r1 A3-B5]}
    - {orders: [end], allowed: [attack A5-B5]}
    - {orders: [end], allowed: [rally r2]}
