# Red's home is the west edge. Ponds fill column 3 but for a gap at A5-B3.
setup:
  map: {terrain: {A1-B3 to A4-B3: pond, A6-B3 to A12-B3: pond}}
  red:
    r1: heavy_infantry at A5-B8
  blue:
    b1: pikemen at A6-B8

An open gap is enough:
  orders: [end]
  expect: {r1.cut_off: no}

An enemy zone over the gap cuts a unit off:
  blue:
    b2: rabble at A5-B2
  steps:
    - orders: [end]
      expect: {r1.cut_off: yes, "nerve(r1, 0)": 55, faith(r1): 65}
    - orders: [attack A6-B8]
      says: [6 against 10]

Friends in that zone keep the line open:
  red:
    r2: pikemen at A5-B3
    r3: pikemen at A4-B2
  blue:
    b2: rabble at A5-B2
  orders: [end]
  expect: {r1.cut_off: no}

Supply returns when the way is clear:
  blue:
    b2: rabble at A5-B2
  steps:
    - orders: [end]
      says: [cut off from supply]
    - until: movement_2
    - orders: [move b2 A9-B1, end]
      says: [r1 heavy infantry is in supply again]

Carts serve the edge of a wood, but not its depths:
  map: {terrain: {A1-B6 to A3-B12: wood}}
  red:
    r2: archers at A3-B10
    r3: archers at A2-B10
  orders: [end]
  expect: {r2.cut_off: no, r3.cut_off: yes}
