# 14 Charge. The dice are two for the test of nerve, the melee roll, and two for each later test.
setup:
  red: {r1: heavy_cavalry at A1-B5}
  blue: {b1: mercenaries at A5-B5}

14 A charge tests at +20, rides up, and fights at once, alone and doubled:
  red: {r2: heavy_infantry at A6-B5}
  steps:
    - dice: [9, 0, 3]
      orders: [charge r1 A5-B5]
      says: [(90 against 90), 18 against 10 makes]
      expect: {r1.hex: A4-B5, r1.moves_left: 0, r1.strength: 7, b1.strength: 8}
    - orders: [end]
      refused: {attack A5-B5 with r1: one_attack_a_turn}
      allowed: [attack A5-B5 with r2]

14 A failed test only ends the unit's movement:
  red: {r2: heavy_cavalry at A7-B5}
  blue:
    b2: rabble at A1-B6, state dispersed
  steps:
    - dice: [9, 1]
      orders: [charge r1 A5-B5]
      says: [(91 against 90)]
      expect: {r1.hex: A1-B5, r1.moves_left: 0, r1.state: ordered}
      allowed: [charge r2 A5-B5]
    - {orders: [end], allowed: [attack A1-B6 with r1]}

14 A hex is charged once a phase:
  red: {r2: heavy_cavalry at A7-B5}
  dice: [0, 1, 3]
  orders: [charge r1 A5-B5]
  refused: {charge r2 A5-B5: a_hex_is_attacked_once}

14 The target is 2 to 4 hexes away along a straight row:
  map: {buildings: {A5-B4: stable}}
  red:
    two: light_cavalry at A4-B7
    one: light_cavalry at A5-B4
    five: light_cavalry at A10-B5
    askew: light_cavalry at A5-B7
  allowed: [charge r1 A5-B5, charge two A5-B5]
  refused:
    charge one A5-B5: too near
    charge five A5-B5: within 4 hexes
    charge askew A5-B5: straight row

14 Only mounted units outside enemy zones charge:
  red: {r2: rabble at A7-B5}
  blue: {b2: rabble at A1-B6}
  refused: {charge r1 A5-B5: no_charge_from_a_zone, charge r2 A5-B5: only mounted}

14 The way is clear, road or field, with no unit, barricade or fire:
  map: {terrain: {A2-B5: road, A3-B5: field, A4-B6: hill}, barricades: [A5-B6], fires: [A6-B5]}
  red:
    uphill: light_cavalry at A4-B7
    barred: light_cavalry at A6-B7
    smoked: light_cavalry at A7-B5
    behind: light_cavalry at A6-B3
    friend: rabble at A5-B4
  allowed: [charge r1 A5-B5]
  refused:
    charge uphill A5-B5: not open
    charge barred A5-B5: not open
    charge smoked A5-B5: not open
    charge behind A5-B5: not open

14 Only the last hex may be in an enemy zone:
  red: {r2: heavy_cavalry at A9-B5}
  blue: {b2: rabble at A2-B6, b3: rabble at A5-B6}
  refused: {charge r1 A5-B5: zones_stop_charges}
  allowed: [charge r2 A5-B5]

14 No stream or ford may be in the way, the target's included, but a bridge may:
  map:
    edges: {stream: [[A1-B5, A2-B5]], ford: [[A5-B5, A4-B6]], bridge: [[A5-B5, A6-B5]]}
  red: {r2: heavy_cavalry at A4-B7, r3: heavy_cavalry at A7-B5}
  refused: {charge r1 A5-B5: a stream or a ford, charge r2 A5-B5: a stream or a ford}
  steps:
    - {dice: [0, 1], orders: [charge r3 A5-B5], says: [18 against 11 makes]}

14 The target is clear, road, field or hill, with no barricade:
  map:
    terrain: {A5-B5: hill, A5-B1: wood, A5-B3: marsh}
    buildings: {A5-B7: mill}
    barricades: [A5-B9]
  red:
    r2: light_cavalry at A2-B1
    r3: light_cavalry at A2-B3
    r4: light_cavalry at A2-B7
    r5: light_cavalry at A2-B9
  blue: {b2: rabble at A5-B1, b3: rabble at A5-B3, b4: rabble at A5-B7, b5: rabble at A5-B9}
  allowed: [charge r1 A5-B5]
  refused:
    charge r2 A5-B1: nobody can be charged
    charge r3 A5-B3: nobody can be charged
    charge r4 A5-B7: nobody can be charged
    charge r5 A5-B9: nobody can be charged

14 A unit may move first, and needs the points for the ride, mud and all:
  start: {weather: rain}
  map: {terrain: {A6-B5: field}}
  red:
    r1: {movement: 5}
    r2: heavy_cavalry at A10-B5
    r3: heavy_cavalry at A11-B5, movement 10
  orders: [move r2 A9-B5, move r3 A9-B5]
  refused: {charge r1 A5-B5: costs 6 movement points, charge r3 A5-B5: a_charge_is_paid_for}
  allowed: [charge r2 A5-B5]

14 A charge that empties the hex may advance, and then moves no more:
  blue:
    b1: {strength: 3}
    b2: rabble at A12-B12
  dice: [0, 1, 10]
  orders: [charge r1 A5-B5, advance r1]
  expect: {r1.hex: A5-B5, r1.moves_left: 0, phase: movement_1}
