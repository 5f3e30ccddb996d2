setup:
  red:
    r1: archers at A5-B1
  blue:
    b1: pikemen at A5-B7

A piece sees six hexes in the open:
  blue:
    b2: pikemen at A5-B8
  expect: {"spots(red, b1)": yes, "spots(red, b2)": no}

It sees farther from a hill:
  map: {terrain: {A5-B1: hill}}
  blue:
    b2: pikemen at A5-B8
  expect: {"spots(red, b2)": yes}

A wood hides what is behind it:
  map: {terrain: {A5-B3: wood}}
  expect: {"spots(red, b1)": no}

A unit in a wood is seen only from two hexes:
  map: {terrain: {A5-B3: wood, A2-B1: wood}}
  blue:
    b1: pikemen at A5-B3
    b2: pikemen at A2-B1
  expect: {"spots(red, b1)": yes, "spots(red, b2)": no}

A shot gives a unit away:
  map: {terrain: {A5-B1: wood}}
  blue:
    b1: pikemen at A5-B4
  steps:
    - expect: {"spots(blue, r1)": no}
    - orders: [shoot r1 b1]
      expect: {"spots(blue, r1)": yes}

Nobody shoots at what they have not spotted:
  map: {terrain: {A5-B4: wood}}
  blue:
    b1: pikemen at A5-B4
  refused: {shoot r1 b1: out of range}

A move stops in the zone of a unit that was hidden:
  map: {terrain: {A2-B1: wood}}
  blue:
    b1: pikemen at A2-B1
  orders: [move r1 A2-B1]
  says: [runs into b1]
  expect: {r1.hex: A3-B1, r1.moves_left: 0}
