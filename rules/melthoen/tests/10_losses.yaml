# 10 Losses and retreat. The hexes around A5-B5, clockwise from the north, are A4-B5, A4-B6, A5-B6,
# A6-B5, A5-B4 and A4-B4. The dice of an attack are the melee roll and then two for each test.
setup:
  phase: melee_1
  red: {r1: heavy_infantry at A4-B5}

10 Losses fall a point at a time on the strongest, the first among equals:
  map: {buildings: {A5-B5: inn}}
  red:
    r1: {strength: 70}
  blue:
    b1: rabble at A5-B5
    b2: rabble at A5-B5, strength 6
    b3: rabble at A5-B5
  dice: [3, 0, 1, 0, 1, 0, 1]
  orders: [attack A5-B5]
  expect: {b1.strength: 3, b2.strength: 3, b3.strength: 4}
  says: [(1 against 40), (1 against 30), (1 against 45)]

10 The excess lapses, and the destroyed do not test:
  blue:
    b1: rabble at A5-B5, strength 2
    b2: rabble at A12-B12
  dice: [10]
  orders: [attack A5-B5]
  expect: {b1.status: eliminated, score(red): 2}
  not_fired: [no_test_is_certain]

10 With equal figures nobody tests:
  blue: {b1: mercenaries at A5-B5}
  dice: [5]
  orders: [attack A5-B5]
  expect: {r1.strength: 11, b1.strength: 9}
  not_fired: [no_test_is_certain]

10 Every beaten attacker tests, in the order of the scenario, and none retreats:
  red:
    r1: {at: A6-B5}
    r2: rabble at A4-B5
  blue: {b1: heavy_infantry at A5-B5}
  dice: [1, 5, 6, 3, 5]
  orders: [attack A5-B5 with r2 r1]
  says: [(56 against 55), (35 against 35)]
  expect: {r1.strength: 9, r1.state: dispersed, r1.hex: A6-B5, r2.state: ordered}

10 Among equal attackers the first listed takes the loss, wherever it stands:
  red:
    r1: {at: A5-B4}
    r2: heavy_infantry at A4-B5
  blue: {b1: heavy_infantry at A5-B5}
  dice: [5, 0, 1]
  orders: [attack A5-B5]
  expect: {r1.strength: 11, r2.strength: 12}

10 A beaten defender stays if it passes, and retreats if it fails:
  red:
    r1: {strength: 24}
  blue: {b1: light_infantry at A5-B5, b2: light_infantry at A5-B5}
  dice: [5, 5, 0, 5, 1]
  orders: [attack A5-B5]
  expect: {b1.hex: A5-B5, b1.state: ordered, b2.hex: A5-B6, b2.state: dispersed, window: nothing}

10 In a building it retreats only if it is panicked after the test:
  map: {buildings: {A5-B5: mill}}
  red:
    r1: {strength: 26}
  blue:
    b1: light_infantry at A5-B5
    b2: light_infantry at A5-B5, state dispersed
  dice: [5, 9, 9, 9, 9]
  orders: [attack A5-B5]
  expect: {b1.hex: A5-B5, b1.state: dispersed, b2.hex: A5-B6, b2.state: panicked}

10 Each unit tests and retreats before the next, and needs room:
  red:
    r1: {strength: 24}
  blue: {b1: light_infantry at A5-B5, b2: light_infantry at A5-B5, b3: rabble at A5-B6}
  dice: [5, 9, 9, 9, 9]
  orders: [attack A5-B5]
  expect: {b1.hex: A5-B6, b2.hex: A6-B5}

10 A retreat never enters an enemy zone, friends there or not:
  red: {r2: rabble at A7-B5, r3: rabble at A6-B7}
  blue: {b1: light_infantry at A5-B5, b2: rabble at A5-B6}
  dice: [5, 9, 9]
  orders: [attack A5-B5]
  expect: {b1.hex: A5-B4}

10 It goes farthest from the nearest enemy, ordered or not, before it goes homeward:
  red:
    r2: rabble at A6-B7, state dispersed
  blue: {b1: light_infantry at A5-B5}
  dice: [5, 9, 9]
  orders: [attack A5-B5]
  expect: {b1.hex: A6-B5}

10 Among equals it goes nearest to its home edge:
  sides: {blue: {home: west}}
  blue: {b1: light_infantry at A5-B5}
  dice: [5, 9, 9]
  orders: [attack A5-B5]
  expect: {b1.hex: A5-B4}

10 And then to the first neighbour:
  sides: {blue: {home: north}}
  blue: {b1: light_infantry at A5-B5}
  dice: [5, 9, 9]
  orders: [attack A5-B5]
  expect: {b1.hex: A5-B6}

10 With nowhere to go it stays and loses 2 more, without another test:
  map: {terrain: {A5-B6: marsh}, fires: [A6-B5], barricades: [A5-B4]}
  blue: {b1: light_cavalry at A5-B5}
  dice: [5, 9, 9]
  orders: [attack A5-B5]
  expect: {b1.hex: A5-B5, b1.strength: 2, b1.state: dispersed}

10 One attacker may advance into the emptied hex, if it can enter it:
  map: {terrain: {A5-B5: marsh}}
  red: {r2: light_cavalry at A4-B4, r3: rabble at A4-B6, r4: rabble at A6-B5}
  blue: {b1: slingers at A5-B5, b2: rabble at A12-B12}
  steps:
    - dice: [10]
      orders: [attack A5-B5 with r1 r2 r3]
      expect: {window: pursuit}
      refused: [advance r2, advance r4]
    - {orders: [advance r3], expect: {r3.hex: A5-B5}, refused: [advance r1]}

10 The advance is at once or never:
  red: {r2: heavy_infantry at A4-B9}
  blue: {b1: slingers at A5-B5, b2: slingers at A5-B9, b3: rabble at A12-B12}
  steps:
    - {dice: [10], orders: [attack A5-B5, pass], refused: [advance r1]}
    - {dice: [10], orders: [attack A5-B9, end], expect: {r2.hex: A4-B9, phase: reorganisation_1}}
