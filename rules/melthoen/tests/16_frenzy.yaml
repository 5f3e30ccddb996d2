# 16 Frenzy.
setup:
  phase: melee_1
  red: {r1: barbarians at A4-B5}
  blue: {b1: mercenaries at A5-B5}

16 Barbarians double in a frenzied attack, and end it dispersed:
  red: {r2: rabble at A6-B5}
  dice: [3]
  orders: [attack A5-B5 frenzied]
  says: [16 against 10 makes]
  expect: {r1.state: dispersed, r2.state: ordered}

16 An ordinary attack does not use the frenzy up:
  dice: [7]
  orders: [attack A5-B5]
  says: [6 against 10 makes]
  expect: {r1.state: ordered, r1.frenzy_spent: no}

16 A frenzied unit that is beaten and fails its test is dispersed, not panicked:
  dice: [1, 9, 9]
  orders: [attack A5-B5 frenzied]
  expect: {r1.state: dispersed}

16 A frenzied unit cannot advance:
  blue:
    b1: {strength: 2}
    b2: rabble at A12-B12
  dice: [10]
  orders: [attack A5-B5 frenzied]
  expect: {b1.status: eliminated, window: nothing}

16 Each unit has one frenzy in a game:
  map: {buildings: {A4-B5: mill}}
  red: {r2: barbarians at A6-B5}
  steps:
    - {dice: [5, 0, 1], orders: [attack A5-B5 with r1 frenzied, end, rally r1]}
    - {until: turn 2 melee_1, refused: {attack A5-B5 with r1 frenzied: frenzy}}
    - dice: [3]
      orders: [attack A5-B5 frenzied]
      says: [17 against 9 makes]
      expect: {r1.state: ordered, r2.state: dispersed}
