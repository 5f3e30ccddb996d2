# 6 Stacking and zones of control. The hexes around A5-B5, clockwise from the north, are A4-B5,
# A4-B6, A5-B6, A6-B5, A5-B4 and A4-B4.

6 Two units may end a move in a hex, and others pass through it:
  map: {rows: [., ., ., .]}
  red: {r1: rabble at A1-B1, r2: rabble at A2-B1, r3: rabble at A2-B1, r4: rabble at A3-B1}
  moves: {r1: {A2-B1: no, A3-B1: 2, A4-B1: 3}}

6 A building holds as many as its capacity:
  map: {buildings: {A2-B1: healer, A1-B2: inn}}
  red:
    r1: rabble at A1-B1
    r2: rabble at A1-B1
    r3: rabble at A2-B1
    r4: rabble at A1-B2
    r5: rabble at A1-B2
  refused: [move r1 A2-B1]
  steps:
    - {orders: [move r1 A1-B2], refused: [move r2 A1-B2]}

6 An ordered unit controls its six neighbours, and a disorganised one none:
  blue:
    b1: rabble at A5-B5
    b2: rabble at A9-B9, state dispersed
    b3: rabble at A2-B9, state panicked
  expect:
    enemy_zone(red): [A4-B5, A4-B6, A5-B6, A6-B5, A5-B4, A4-B4]

6 A zone stops at a building and a stream, but not at a ford or a bridge:
  map:
    buildings: {A4-B5: mill, A5-B5: inn}
    edges: {stream: [[A5-B5, A4-B6]], ford: [[A5-B5, A5-B6]], bridge: [[A5-B5, A6-B5]]}
  blue: {b1: rabble at A5-B5}
  expect:
    enemy_zone(red): [A5-B6, A6-B5, A5-B4, A4-B4]

6 A unit in a tower controls nothing, but it can attack and be attacked:
  map: {buildings: {A5-B5: tower_ulgor}}
  red: {r1: rabble at A3-B5}
  blue: {b1: rabble at A5-B5}
  steps:
    - {orders: [move r1 A4-B5], expect: {r1.moves_left: 5, enemy_zone(red): []}}
    - {orders: [end], allowed: [attack A5-B5]}
    - {until: melee_2, allowed: [attack A4-B5]}

6 Entering an enemy zone forfeits the rest, friends there or not:
  red: {r1: archers at A3-B5, r2: rabble at A4-B5}
  blue: {b1: rabble at A5-B5}
  refused: [move r1 A3-B6 via A4-B5]
  steps:
    - {orders: [move r1 A4-B5], expect: {r1.moves_left: 0}, refused: [shoot r1 b1]}

6 Leaving a zone costs 1 more, and never leads straight into another:
  red: {r1: rabble at A4-B5}
  blue: {b1: rabble at A5-B5}
  moves: {r1: {A3-B5: 2, A2-B5: 3, A4-B6: 3}}
  steps:
    - {orders: [move r1 A4-B6], expect: {r1.moves_left: 0}}

6 The one-hex move leaves a zone, but does not go from zone to zone:
  red:
    r1: rabble at A4-B5, movement 1
  blue: {b1: rabble at A5-B5}
  moves: {r1: [A3-B4, A3-B5, A3-B6]}
