# 9 Melee. The hexes around A5-B5, clockwise from the north, are A4-B5, A4-B6, A5-B6, A6-B5, A5-B4
# and A4-B4.
setup:
  phase: melee_1

9 By default every adjacent ordered unit attacks, but only the two strongest of a hex:
  map: {buildings: {A4-B5: inn}}
  red:
    r1: rabble at A4-B5
    r2: light_infantry at A4-B5
    r3: rabble at A4-B5
    r4: slingers at A6-B5
    r5: pikemen at A5-B4, state dispersed
    r6: pikemen at A3-B5
  blue: {b1: heavy_infantry at A5-B5}
  refused:
    attack A5-B5 with r1 r2 r3: at most 2
    attack A5-B5 with r5: the_disorganised_cannot_fight
    attack A5-B5 with r6: next to
    attack A4-B4: no enemy unit
  allowed: [attack A5-B5 with r1 r3 r4]
  steps:
    - orders: [attack A5-B5]
      says: [13 against 12 makes]
      expect: {r1.has_attacked: yes, r3.has_attacked: no}

9 A unit attacks once a turn, and a hex is attacked once a phase:
  red: {r1: pikemen at A4-B5, r2: pikemen at A6-B5}
  blue: {b1: light_infantry at A5-B5, b2: rabble at A3-B5}
  dice: [3]
  orders: [attack A5-B5 with r1]
  refused:
    attack A3-B5: one_attack_a_turn
    attack A5-B5 with r2: a_hex_is_attacked_once
  steps:
    - until: melee_2
      allowed: [attack A4-B5]

9 Only the two strongest defend, by unmodified strength and the first among equals:
  map: {buildings: {A5-B5: inn}}
  red: {r1: heavy_infantry at A4-B5}
  blue:
    b1: light_infantry at A5-B5
    b2: pikemen at A5-B5, strength 6
    b3: heavy_infantry at A5-B5, state panicked
  orders: [attack A5-B5]
  says: [12 against 11 makes]

9 A dispersed defender counts half, rounded up, and a panicked one 1, before additions:
  map: {terrain: {A5-B5: wood}}
  red: {r1: heavy_infantry at A4-B5}
  blue:
    b1: javelinmen at A5-B5, state dispersed
    b2: pikemen at A5-B5, state panicked
  orders: [attack A5-B5]
  says: [12 against 7 makes]

9 The column is the highest not above the odds, unrounded:
  red:
    r1: rabble at A1-B1, strength 15
    r2: rabble at A1-B5, strength 14
    r3: rabble at A1-B9, strength 90
  blue: {b1: mercenaries at A2-B1, b2: mercenaries at A2-B5, b3: mercenaries at A2-B9}
  steps:
    - {dice: [3], orders: [attack A2-B1], says: ["odds of 3:2"]}
    - {dice: [5], orders: [attack A2-B5], says: ["odds of 1:1"]}
    - {orders: [attack A2-B9], says: ["odds of 5:1"]}

9 Below 1:3 the defenders lose nothing, so the attacker is beaten even on 10:
  red: {r1: rabble at A1-B1, r2: slingers at A1-B5}
  blue: {b1: heavy_infantry at A2-B1, b2: mercenaries at A2-B5}
  steps:
    - dice: [10]
      orders: [attack A2-B1]
      expect: {r1.strength: 3, b1.strength: 11}
      not_fired: [no_test_is_certain]
    - dice: [10, 9, 9]
      orders: [attack A2-B5]
      expect: {r2.strength: 2, b2.strength: 10, r2.state: dispersed}

9 The roll is kept within 1 and 10:
  red:
    r1: pikemen at A1-B1
    lord: commander at A1-B1, tactics 2, radius 0
    r2: pikemen at A1-B5
  blue:
    b1: pikemen at A2-B1
    b2: pikemen at A2-B5
    chief: commander at A2-B5, tactics 2, radius 0
  steps:
    - {dice: [9], orders: [attack A2-B1], says: [the roll is 10]}
    - {dice: [1], orders: [attack A2-B5], says: [the roll is 1], expect: {r2.strength: 6}}

9 A defence of 0 gives the best column:
  rules: |
    rule asleep:
        multiply defence by 0
  red: {r1: slingers at A4-B5}
  blue: {b1: heavy_infantry at A5-B5}
  dice: [10, 0, 1]
  orders: [attack A5-B5]
  expect: {b1.strength: 5}
