# 18 Victory.
setup:
  turns: 1
  red: {r1: archers at A3-B5}
  blue: {b1: mercenaries at A6-B5}

18 With no aims, a side scores what its opponent has lost:
  dice: [6]
  orders: [shoot r1 b1]
  until: end
  expect: {score(red): 1, score(blue): 0, winner: red, turn: 1}

18 Equal points are a draw:
  until: end
  expect: {finished: yes, winner: nothing}

18 Aims replace that, and one with a side is only that side's:
  victory:
    - {side: blue, destroy: yes, points: 3}
    - {side: red, count: count(side.units), points: 5}
  steps:
    - {dice: [6], orders: [shoot r1 b1], expect: {score(red): 5, score(blue): 0}}
    - {until: movement_2, orders: [move b1 A4-B5, end]}
    - {dice: [1, 0, 1], orders: [attack A3-B5], expect: {score(blue): 3}}

18 A place is held by the last side to have a unit there, even in passing:
  map: {buildings: {A2-B5: mill}}
  victory: [{hold: [mill, A6-B5], points: 4}]
  blue: {chief: commander at A2-B7}
  steps:
    - expect: {score(red): 0, score(blue): 4}
    - {orders: [move r1 A1-B4 via A2-B5], expect: {score(red): 4}}
    - until: movement_2
      orders: [move b1 A7-B5, move chief A2-B5]
      expect: {score(red): 4, score(blue): 4}

18 A building counts as burnt from when it catches, and otherwise as saved:
  turns: 3
  start: {skipped: [weather]}
  map: {buildings: {A2-B5: mill, A9-B9: inn}}
  victory:
    - {side: red, burn: [mill, inn], points: 2}
    - {side: blue, save: [mill, inn], points: 3}
  steps:
    - expect: {score(red): 0, score(blue): 6}
    - {dice: [5], orders: [burn r1 A2-B5], expect: {score(red): 2, score(blue): 3}}
    - {until: turn 3, expect: {score(red): 2, score(blue): 3, hexes with fire: []}}

18 Commanders captured and units led off score, and a side that led its units off has not lost:
  sides: {red: {exit: north}}
  victory: [{capture: yes, points: 7}, {lead_off: yes, points: 2}]
  red: {lord: commander at A1-B1}
  blue: {chief: commander at A1-B5}
  steps:
    - {dice: [1], orders: [move r1 A1-B5], expect: {score(red): 7}}
    - {orders: [leave lord, leave r1], expect: {score(red): 9, finished: no}}
    - {until: end, expect: {winner: red}}

18 Sudden death ends the game at once, whatever the points:
  victory:
    - {side: red, win_when: any(side.units where it.hex.row is 1)}
    - {side: blue, hold: [A6-B5], points: 50}
  orders: [move r1 A1-B5]
  expect: {winner: red, phase: movement_1}

18 A side with no units left loses, though its commander lives and it leads on points:
  victory: [{side: blue, hold: [A6-B5], points: 50}]
  blue:
    b1: {strength: 1}
    chief: commander at A12-B12
  dice: [10]
  orders: [shoot r1 b1]
  expect: {winner: red, phase: movement_1}

18 It has not lost while there are units to come:
  turns: 3
  blue:
    b1: {strength: 1}
    b2: {type: rabble, arrives: 2}
  dice: [10]
  orders: [shoot r1 b1]
  expect: {b1.status: eliminated, finished: no}
