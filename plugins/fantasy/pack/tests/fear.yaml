# Pikemen have an endurance of 65, so they pass a test of fear on 55 or less.
setup:
  red:
    r1: pikemen at A3-B3
  blue:
    b1: skeleton_warriors at A4-B3
    n1: necromancer at A7-B3

A unit that masters its fear attacks:
  phase: melee_1
  dice: [5, 5, 5]
  orders: [attack A4-B3]
  expect: {b1.strength: 6, r1.strength: 8}

A unit that fails stays out, and cannot try again:
  phase: melee_1
  dice: [5, 6]
  orders: [attack A4-B3]
  expect: {b1.strength: 7, r1.strength: 9, r1.state: ordered}
  refused:
    attack A4-B3 with r1: one_attack_a_turn

The others attack without it:
  phase: melee_1
  red:
    r2: pikemen at A5-B3
  dice: [5, 6, 5, 5, 5]
  orders: [attack A4-B3]
  says: [9 against 7]
  expect: {r1.strength: 9, r2.strength: 8}

Nobody fears the living:
  phase: melee_1
  blue:
    b1: light_infantry at A4-B3
  dice: [1]
  orders: [attack A4-B3]
  not_fired: [fear_of_attacking]

Cavalry that fail do not ride:
  red:
    r2: heavy_cavalry at A7-B6
  blue:
    b2: skeleton_warriors at A10-B6
  dice: [6, 1]
  orders: [charge r2 A10-B6]
  expect: {r2.hex: A7-B6, r2.moves_left: 0, b2.strength: 7}

Cavalry that pass test fear only once:
  red:
    r2: heavy_cavalry at A7-B6
  blue:
    b2: skeleton_warriors at A10-B6
  dice: [6, 0, 1, 0, 9]
  orders: [charge r2 A10-B6]
  expect: {r2.hex: A9-B6, b2.strength: 3}

A unit tests when the undead first come next to it, and not again:
  phase: movement_2
  blue:
    b1: skeleton_warriors at A6-B3
    b2: skeleton_warriors at A6-B3
  steps:
    - dice: [5, 6]
      orders: [move b1 A4-B3]
      expect: {r1.state: dispersed, b1.moves_left: 0}
    - orders: [move b2 A4-B3]
      expect: {r1.state: dispersed}

A unit that passes at that first meeting stands firm:
  phase: movement_2
  blue:
    b1: skeleton_warriors at A6-B3
  dice: [5, 5]
  orders: [move b1 A4-B3]
  expect: {r1.state: ordered, r1.has_met_the_dead: yes}

Courage shields from fear:
  red:
    m1: mage at A1-B3, radius 0
  steps:
    - dice: [1, 0]
      orders: [cast m1 courage A3-B3]
    - until: melee_1
    - dice: [9]
      orders: [attack A4-B3]
      expect: {b1.strength: 4}

There is no fear on holy ground:
  map: {buildings: {A3-B3: temple}}
  phase: melee_1
  dice: [9]
  orders: [attack A4-B3]
  expect: {b1.strength: 4}

Nor when the undead come to its door:
  map: {buildings: {A3-B3: monastery}}
  phase: movement_2
  blue:
    b1: skeleton_warriors at A6-B3
  orders: [move b1 A4-B3]
  expect: [r1 is not afraid, r1 is ordered, r1.has_met_the_dead]
