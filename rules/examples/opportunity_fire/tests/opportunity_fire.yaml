# r1 walks down column 5 towards the archers. A5-B5 is the first hex within 3 of them.
setup:
  red:
    r1: light_infantry at A3-B5
  blue:
    b1: archers at A8-B5

A mover halts, is shot at, and goes on:
  steps:
    - orders: [move r1 A6-B5]
      expect: {r1.hex: A5-B5, window: opportunity, deciding: blue}
    - dice: [7]
      orders: [react b1]
      expect: {r1.strength: 5, deciding: red}
      fired: [hasty_shots]
    - orders: [move r1 A6-B5]
      expect: {r1.hex: A6-B5, window: nothing, r1.moves_left: 3}

A watcher may hold its fire for the next mover, and then has had its shot:
  red:
    r2: light_infantry at A4-B5
    r3: light_infantry at A4-B5
  steps:
    - orders: [move r1 A5-B5, pass, move r2 A5-B5]
      expect: {window: opportunity}
    - dice: [1]
      orders: [react b1, move r3 A6-B5]
      expect: {r3.hex: A6-B5, window: nothing}

A watcher must see the mover:
  map: {terrain: {A7-B5: wood}}
  orders: [move r1 A6-B5]
  expect: {r1.hex: A6-B5, window: nothing}

A charge is too quick:
  red:
    r1: heavy_cavalry at A4-B5
  dice: [1, 1]
  orders: [charge r1 A8-B5]
  says: [Melee at A8-B5]

Reacting does not use up the ordinary shot:
  dice: [1]
  orders: [move r1 A5-B5, react b1]
  until: movement_2
  allowed: [shoot b1 r1]
