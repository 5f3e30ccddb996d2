setup:
  red:
    r1: heavy_infantry at A1-B12
  blue:
    n1: necromancer at A2-B3
    b1: skeleton_warriors at A7-B3

The undead cannot enter holy ground, but any other building:
  map: {buildings: {A6-B3: temple, A8-B3: monastery, A7-B4: mill}}
  phase: movement_2
  moves:
    b1: {A6-B3: no, A8-B3: no, A7-B4: 2}
    n1: {A6-B3: no}

The undead decay outside a necromancer's radius:
  blue:
    b2: skeleton_warriors at A8-B3
    b3: rabble at A9-B3
  until: turn 3
  expect: {b1.strength: 7, b2.strength: 5, b3.strength: 4}

An enemy necromancer does not keep them whole:
  red:
    r2: skeleton_warriors at A2-B6
  until: turn 2
  expect: {r2.strength: 6}

Beaten undead take no test and do not retreat:
  phase: melee_1
  red:
    r1: heavy_infantry at A8-B3
  dice: [1, 0, 9]
  orders: [attack A7-B3]
  expect: {b1.strength: 4, b1.state: ordered, b1.hex: A7-B3}

The undead take no loyalty test:
  phase: reorganisation_2
  red:
    r1: heavy_infantry at A8-B3
  blue:
    b1: skeleton_warriors at A7-B3, state panicked, loyalty 0
  orders: [end]
  expect: [b1 is present]

The undead resist arrows:
  red:
    r2: archers at A9-B3
  dice: [7]
  orders: [shoot r2 b1]
  says: [scores 6]
  expect: {b1.strength: 7}

A fallen unit leaves a grave:
  phase: melee_2
  red:
    r2: rabble at A8-B3, strength 1
  dice: [5]
  orders: [attack A8-B3]
  expect: {hexes with graves: [A8-B3]}
