# Each cast fails on a K100 of 91 or more. The third face is the roll on the wild magic table.
setup:
  red:
    m1: mage at A2-B3
    r1: pikemen at A3-B3
    r2: pikemen at A1-B8
  blue:
    b1: heavy_infantry at A6-B3
    b2: rabble at A10-B3

Backlash hurts the nearest friend:
  dice: [9, 1, 1]
  orders: [cast m1 lightning b1]
  expect: {r1.strength: 7, r2.strength: 9, b1.strength: 12}

The mage is drained:
  dice: [0, 0, 3]
  orders: [cast m1 lightning b1]
  expect: {m1.mana: 0, b1.strength: 12}

A sudden storm:
  dice: [9, 5, 5]
  orders: [cast m1 lightning b1]
  expect: {weather: storm, b1.strength: 12}

A stray fire falls on one of the nearest hexes that burn:
  map: {terrain: {A1-B3: wood, A2-B5: field, A2-B9: wood}}
  dice: [9, 5, 6, 2]
  orders: [cast m1 lightning b1]
  expect: {hexes with fire: [A2-B5]}

A stray fire with nothing to burn:
  dice: [9, 5, 6]
  orders: [cast m1 lightning b1]
  says: [nothing to burn]
  expect: [hexes with fire is empty]

A quagmire opens around the mage for two turns:
  steps:
    - dice: [9, 5, 7]
      orders: [cast m1 lightning b1]
      expect: [count(hexes where it is marsh) is 7, r1.hex is marsh]
    - until: turn 3
      expect: [count(hexes where it is marsh) is 0]

The wrong side is helped:
  dice: [9, 5, 8]
  orders: [cast m1 lightning b1]
  expect: {b1.stone_skin: 3, b2.stone_skin: 0, b1.strength: 12}

A surge makes the spell work, for all the mage's mana:
  dice: [9, 5, 9]
  orders: [cast m1 lightning b1]
  expect: {b1.strength: 10, m1.mana: 0}
