# 17 Fire. The hexes around A5-B5, clockwise from the north, are A4-B5, A4-B6, A5-B6, A6-B5, A5-B4
# and A4-B4. A fire that a map starts with counts as lit in an earlier turn.
setup:
  start: {skipped: [weather]}

17.1 Arson costs 3 points, once a turn, and catches on the weather's figure:
  map: {terrain: {A5-B5: field}}
  red: {r1: rabble at A4-B5, r2: rabble at A4-B5, r3: rabble at A6-B5}
  steps:
    - dice: [4]
      orders: [burn r1 A5-B5]
      expect: {hexes with fire: [], r1.moves_left: 3}
      refused: {burn r1 A5-B5: one_arson_a_turn}
    - dice: [5]
      orders: [burn r2 A5-B5]
      expect: {hexes with fire: [A5-B5]}
      refused: [burn r3 A5-B5, move r3 A5-B5]

17.1 It takes foot with 3 points, and an adjacent hex that burns and holds no friend:
  map:
    terrain: {A4-B5: wood, A3-B5: wood, A4-B6: field, A5-B6: field}
    buildings: {A5-B6: smithy, A6-B5: mill}
    barricades: [A5-B4]
  red:
    r1: rabble at A5-B5
    friend: rabble at A4-B6, movement 2
    horse: light_cavalry at A5-B5
  allowed: [burn r1 A4-B5, burn r1 A6-B5, burn r1 A5-B4]
  refused:
    burn r1 A3-B5: not next to
    burn r1 A4-B6: holds a friend
    burn r1 A5-B6: can catch fire
    burn r1 A4-B4: can catch fire
    burn friend A4-B5: costs 3
    burn horse A4-B5: only foot

17.2 It is 2 harder under an enemy, who loses 1 and retreats without a test:
  map: {buildings: {A5-B5: mill}}
  red: {r1: rabble at A4-B5, r2: rabble at A4-B5}
  blue: {b1: mercenaries at A5-B5, chief: commander at A5-B5}
  steps:
    - {dice: [6], orders: [burn r1 A5-B5], expect: {hexes with fire: []}}
    - dice: [7]
      orders: [burn r2 A5-B5]
      expect: {b1.strength: 9, b1.hex: A5-B6, b1.state: ordered, chief.hex: A5-B6}
      not_fired: [no_test_is_certain]

17.2 Units retreat into an enemy zone if need be, and with nowhere to go are eliminated:
  map: {rows: [., f, ., .]}
  red: {r1: rabble at A1-B1, r2: rabble at A4-B1}
  blue:
    b1: mercenaries at A2-B1, state dispersed
    b2: mercenaries at A2-B1
    b3: rabble at A3-B1
  dice: [7]
  orders: [burn r1 A2-B1]
  expect: {b1.hex: A3-B1, b2.status: eliminated, score(red): 11}

17.3 Fire runs downwind in the next turn, and leaves ruins a turn after it caught:
  start: {wind: S}
  map: {rows: [., f, f, f]}
  red: {r1: rabble at A1-B1}
  steps:
    - {dice: [5], orders: [burn r1 A2-B1], until: turn 2, expect: {hexes with fire: [A2-B1]}}
    - dice: [4]
      until: turn 3
      expect: {hexes with fire: [A3-B1], hexes where it is ruins: [A2-B1]}
    - dice: [3]
      until: turn 4
      expect: {hexes with fire: [], hexes where it is ruins: [A2-B1, A3-B1]}

17.3 It rolls downwind first, then to either side on 3 more in the order of neighbours:
  phase: reorganisation_1
  map: {terrain: {A4-B4 to A6-B6: wood}, fires: [A5-B5]}
  dice: [3, 7, 6]
  orders: [end]
  expect: {hexes with fire: [A4-B6]}

17.3 Fires spread by row and then column, and roll only for what can burn:
  phase: reorganisation_1
  map:
    terrain: {A1-B8 to A2-B8: wood, A4-B2 to A5-B2: wood}
    buildings: {A2-B7: smithy}
    fires: [A5-B2, A2-B8]
  dice: [1, 10]
  orders: [end]
  expect: {hexes with fire: [A4-B2]}

17.3 Ruins cost 2, defend at 1, hold two, and neither burn nor block sight:
  phase: reorganisation_1
  map: {buildings: {A5-B5: windmill}, fires: [A5-B5]}
  red: {r1: rabble at A7-B5}
  blue: {b1: light_cavalry at A4-B5, b2: rabble at A4-B5, b3: rabble at A3-B5}
  steps:
    - orders: [end]
      expect: ['sees("A4-B5", "A6-B5")', 'not flammable("A5-B5")', hexes with building is empty]
      moves: {b1: {A5-B5: 2}, b2: {A5-B5: 2}}
    - {orders: [move b1 A5-B5, move b2 A5-B5], refused: [move b3 A5-B5]}
    - {until: turn 2, orders: [move r1 A6-B5, end, attack A5-B5], says: [4 against 11 makes]}

17.3 A barricade just disappears:
  phase: reorganisation_1
  map: {terrain: {A5-B5: road}, barricades: [A5-B5], fires: [A5-B5]}
  orders: [end]
  expect: {hexes with barricade: [], hexes with fire: [], hexes where it is road: [A5-B5]}
