setup:
  constants: {nightfall: 1}
  red:
    r1: archers at A5-B3
    r2: light_cavalry at A2-B5
  blue:
    b1: pikemen at A5-B5

Night falls on its turn:
  constants: {nightfall: 2}
  steps:
    - allowed: [shoot r1 b1, charge r2 A5-B5]
      refused: {light r1: not dark yet}
    - until: turn 2
      says: [Night falls]

The dark hides a unit, and daunts it:
  refused:
    shoot r1 b1: out of sight
    charge r2 A5-B5: darkness_hides
  expect: {"nerve(b1, 0)": 50}

Torches steady a unit, and show it:
  blue:
    b1: pikemen at A5-B5, torches 3
  allowed: [shoot r1 b1, charge r2 A5-B5]
  expect: {"nerve(b1, 0)": 65}

A fire lights the hexes next to it:
  map: {fires: [A6-B5]}
  allowed: [shoot r1 b1]

Torches burn for three turns:
  steps:
    - orders: [light r1]
      expect: {r1.moves_left: 5}
    - until: turn 3
      expect: [r1.hex is not unlit]
    - until: turn 4
      expect: [r1.hex is unlit]
