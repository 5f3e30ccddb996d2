# A draw takes a die like a roll does: its face is the chit's place in the cup.
setup:
  regiments: [van, rear]
  red:
    r1: pikemen at A1-B1, regiment van
    r2: archers at A2-B1, regiment van
    r3: pikemen at A8-B8, regiment rear
  blue:
    b1: pikemen at A9-B8

The second player can be drawn first:
  dice: [3]
  expect: {deciding: blue, phase: chit_movement, cup: [r1, r3]}

Only the drawn regiment moves and attacks:
  dice: [1]
  steps:
    - allowed: [move r1 A1-B2, move r2 A2-B2]
      refused: [move r3 A7-B8]
    - orders: [end]
      refused: {attack A9-B8 with r3: the_others_wait}

Every chit comes once before the turn ends:
  steps:
    - dice: [2]
      expect: {chit: r3}
    - dice: [2]
      orders: [end, end, end]
      expect: {chit: b1, turn: 1}
    - orders: [end, end, end]
      expect: {chit: r1, turn: 1}
    - orders: [end, end, end]
      expect: {turn: 2, count(cup): 2}

Pieces with no regiment have a chit for foot and one for horse:
  blue:
    b2: archers at A12-B11
    b3: light_cavalry at A12-B12
  dice: [3]
  expect: {cup: [r1, r3, b3], b2.moves_left: 6, b3.moves_left: 0}

A panicked unit flees only on its own chit:
  red:
    r3: pikemen at A5-B5, regiment rear, state panicked
  steps:
    - dice: [1]
      expect: {r3.hex: A5-B5}
    - dice: [1]
      orders: [end, end, end]
      says: [flees]

A regiment that is due to arrive has a chit:
  blue:
    b2: {type: light_cavalry, entry: A1-B12}
  dice: [4]
  expect: {b2.hex: A1-B12, b2.moves_left: 12}

The other side can still react:
  mods: [opportunity_fire]
  blue:
    b2: archers at A6-B1
  dice: [1]
  orders: [move r2 A3-B1]
  allowed: [react b2]
