# 15 Shooting and sight.
setup:
  blue: {b1: mercenaries at A6-B5}

15 A shot costs 3 points, once a turn, and the unit may still move and attack:
  red: {r1: archers at A3-B5}
  steps:
    - dice: [1]
      orders: [shoot r1 b1]
      expect: {r1.moves_left: 3}
      refused: {shoot r1 b1: one_shot_a_turn}
    - {orders: [move r1 A5-B5, end], allowed: [attack A6-B5]}

15 It needs a weapon and 3 points, and may be made from an enemy zone:
  red: {r1: archers at A4-B1, r2: archers at A4-B9, r3: archers at A5-B5, r4: rabble at A4-B5}
  orders: [move r1 A4-B4, move r2 A4-B5]
  allowed: [shoot r1 b1, shoot r3 b1]
  refused: {shoot r2 b1: costs 3, shoot r4 b1: nothing to shoot with, shoot r1 r3: enemy}

15 Range is the weapon's, and 1 more from a tower:
  map: {buildings: {A10-B5: tower_ulgor, A11-B5: tower_morth}}
  red:
    r1: slingers at A3-B5
    r2: slingers at A2-B5
    r3: slingers at A10-B5
    r4: slingers at A11-B5
  allowed: [shoot r1 b1, shoot r3 b1]
  refused: {shoot r2 b1: out of range, shoot r4 b1: out of range}

15 The score counts strength up to 4, distance, cover, weather and resistance:
  start: {weather: rain}
  map: {terrain: {A8-B5: orchard}}
  red:
    r1: crossbowmen at A10-B5
    r2: archers at A10-B5, strength 2
  blue: {b2: foot_guard at A8-B5}
  steps:
    - {dice: [9], orders: [shoot r1 b2], says: [scores 7], expect: {b2.strength: 11}}
    - {dice: [9], orders: [shoot r2 b2], says: ["scores 3,"], expect: {b2.strength: 11}}

15 Cover is 2 in a wooden building and 3 in masonry, whatever its bonus:
  map: {terrain: {A1-B3: wood}, buildings: {A1-B1: windmill, A1-B3: smithy}}
  expect: {cover("A1-B1"): 2, cover("A1-B3"): 3}

15 The loss is 0 up to 6, 1 from 7, 2 from 10 and 3 from 13, and from 2 the target tests:
  red:
    r1: archers at A5-B5
    r2: archers at A5-B5
    r3: archers at A7-B5
    r4: archers at A7-B5
    r5: archers at A6-B6
    r6: archers at A6-B6
  blue:
    b1: {strength: 20}
    b2: rabble at A6-B5
  steps:
    - {dice: [3], orders: [shoot r1 b1], expect: {b1.strength: 20}}
    - {dice: [4], orders: [shoot r2 b1], expect: {b1.strength: 19}}
    - {dice: [6], orders: [shoot r3 b1], expect: {b1.strength: 18}, not_fired: [no_test_is_certain]}
    - {dice: [7, 5, 5], orders: [shoot r4 b1], expect: {b1.strength: 16, b1.state: ordered}}
    - {dice: [9, 5, 5], orders: [shoot r5 b1], expect: {b1.strength: 14, b1.state: ordered}}
    - dice: [10, 5, 1]
      orders: [shoot r6 b1]
      expect: {b1.strength: 11, b1.state: dispersed, b1.hex: A6-B5, b2.strength: 4}

15 Ground and fire between block sight, but units and the two ends do not:
  map:
    terrain: {A3-B5: wood, A6-B5: wood, A7-B5: orchard}
    buildings: {A5-B6: mill}
    fires: [A6-B4]
  red:
    r1: archers at A3-B5
    screen: rabble at A4-B5
    r2: archers at A8-B5
    r3: archers at A5-B7
    r4: archers at A7-B3
  allowed: [shoot r1 b1]
  refused: {shoot r2 b1: out of sight, shoot r3 b1: out of sight, shoot r4 b1: out of sight}

15 Along a hexside both hexes must block:
  map: {terrain: {A5-B6: wood, A5-B4: wood, A6-B4: hill}}
  red: {r1: archers at A6-B7, r2: archers at A6-B3}
  allowed: [shoot r1 b1]
  refused: {shoot r2 b1: out of sight}

15 To or from a tower only hills and fire block:
  map:
    terrain: {A5-B1: wood, A7-B1: hill}
    buildings: {A6-B1: tower_ulgor, A4-B1: mill}
    fires: [A6-B2]
  expect:
    - sees("A6-B1", "A3-B1") and sees("A3-B1", "A6-B1")
    - not sees("A6-B1", "A8-B1") and not sees("A8-B1", "A6-B1")
    - not sees("A6-B1", "A7-B3")
