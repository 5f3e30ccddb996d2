setup:
  red:
    r1: catapult at A2-B3
  blue:
    b1: pikemen at A6-B3
    b2: rabble at A7-B3
    b3: rabble at A3-B3

A stone hits on a 6:
  dice: [6]
  orders: [bombard r1 A6-B3]
  expect: {b1.strength: 7, b2.strength: 4}

A stone overshoots on a 2:
  dice: [2, 2]
  orders: [bombard r1 A6-B3]
  expect: {b1.strength: 9, b2.strength: 2}

A catapult cannot throw at its neighbour:
  refused:
    bombard r1 A3-B3: too near
