# b1 looks north, so A4-B6 is in front of it, A5-B6 on a flank and A6-B5 behind.
setup:
  blue:
    b1: light_infantry at A5-B5, facing N

An attack from the front is as usual:
  phase: melee_1
  red: {r1: light_infantry at A4-B6}
  orders: [attack A5-B5]
  says: [6 against 6]
  not_fired: [flank_attacks]

An attack on a flank is half as strong again:
  phase: melee_1
  red: {r1: light_infantry at A5-B6}
  orders: [attack A5-B5]
  says: [9 against 6]

An attack from behind is doubled, and turns the attacker:
  phase: melee_1
  red: {r1: "light_infantry at A6-B5, facing S"}
  orders: [attack A5-B5]
  says: [12 against 6]
  expect: {r1.facing: N}

Two defenders can stand back to back:
  phase: melee_1
  red: {r1: light_infantry at A6-B5}
  blue: {b2: "light_infantry at A5-B5, facing S"}
  orders: [attack A5-B5]
  says: [6 against 12]

A building has no rear:
  phase: melee_1
  map: {buildings: {A5-B5: mill}}
  red: {r1: light_infantry at A6-B5}
  orders: [attack A5-B5]
  not_fired: [flank_attacks]

A zone of control lies only ahead:
  expect: {zone(b1): [A4-B4, A4-B5, A4-B6]}

A unit faces the enemy, then its last step, and can turn:
  red: {r1: light_infantry at A1-B5}
  steps:
    - expect: {r1.facing: S}
    - orders: [move r1 A1-B6]
      expect: {r1.facing: SE}
    - orders: [face r1 NW]
      expect: {r1.facing: NW, r1.moves_left: 4}
    - orders: [move r1 A1-B7 facing S]
      expect: {r1.facing: S, r1.moves_left: 3}

A reinforcement comes on facing the enemy:
  red:
    r1: {type: pikemen, arrives: 2, entry: A12-B5}
  until: turn 2
  expect: {r1.facing: N}
