# 8 Commanders.
setup:
  regiments: [van, rear]

8 A commander has 10 points, moves as foot, has no zone and is outside stacking:
  map: {rows: [., m, ., ., .]}
  red: {lord: commander at A1-B1, r1: rabble at A2-B1, r2: rabble at A2-B1, r3: rabble at A3-B1}
  blue: {chief: commander at A5-B1, b1: {type: rabble, arrives: 5}}
  expect: {lord.moves_left: 10, enemy_zone(red): []}
  moves: {lord: {A2-B1: 3, A4-B1: 5, A5-B1: no}}
  steps:
    - {orders: [move lord A3-B1], allowed: [move r1 A3-B1]}

8 A commander cannot attack, and cannot be attacked or shot at:
  red: {lord: commander at A4-B5, r1: archers at A8-B5}
  blue: {b1: rabble at A5-B5, chief: commander at A9-B5}
  refused: [shoot r1 chief]
  steps:
    - {orders: [end], refused: [attack A5-B5, attack A5-B5 with lord, attack A9-B5]}

8 He helps his regiment within his radius, or the whole side if he has none, and the best counts:
  red:
    captain: commander at A1-B1, regiment van, authority 20, radius 2
    lord: commander at A1-B1, authority 5, radius 3
    near: rabble at A3-B1, regiment van
    far: rabble at A4-B1, regiment van
    other: rabble at A2-B1, regiment rear
    loose: rabble at A2-B1
    beyond: rabble at A5-B1, regiment van
  blue:
    chief: commander at A6-B1, authority 30
    b1: rabble at A12-B12
  expect:
    nerve(near, 0): 55
    faith(near): 60
    nerve(far, 0): 40
    nerve(other, 0): 40
    nerve(loose, 0): 40
    nerve(beyond, 0): 35

8 The attackers' best tactics are added to the roll, and the defenders' taken off:
  phase: melee_1
  red:
    r1: pikemen at A4-B5
    lord: commander at A3-B5, tactics 2
    squire: commander at A3-B5, tactics 1
  blue:
    b1: pikemen at A5-B5
    chief: commander at A5-B5, tactics 1
  dice: [6]
  orders: [attack A5-B5]
  says: [the roll is 7]

8 A lone commander escapes to the nearest friend on 4, even from an enemy who only passes through:
  map: {rows: [., ., ., ., ., ., ., .]}
  red: {r1: rabble at A1-B1}
  blue: {far: rabble at A8-B1, near: rabble at A6-B1, chief: commander at A2-B1}
  dice: [4]
  orders: [move r1 A3-B1]
  expect: {chief.hex: A6-B1, chief.status: present, r1.hex: A3-B1}

8 He is captured on 3:
  red: {r1: rabble at A1-B1}
  blue: {b1: rabble at A8-B1, chief: commander at A2-B1}
  dice: [3]
  orders: [move r1 A2-B1]
  expect: {chief.status: eliminated, blue.commanders_lost: 1, score(red): 0}

8 He takes no losses, stays when his unit retreats, and is overrun by the advance:
  phase: melee_1
  red: {r1: heavy_infantry at A4-B5}
  blue:
    b1: light_infantry at A5-B5
    chief: commander at A5-B5, tactics 0
  steps:
    - {dice: [5, 9, 9], orders: [attack A5-B5], expect: {b1.hex: A5-B6, chief.hex: A5-B5}}
    - {dice: [10], orders: [advance r1], expect: {chief.hex: A5-B6}}
