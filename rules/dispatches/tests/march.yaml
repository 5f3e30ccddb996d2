# 4 Marching, on a map of one row.
setup:
  start: {deck: {couriers: 20}}

4 Woods and hills cost 3, a ford 2 more, and a river cannot be waded:
  map:
    rows: [". w . . . . ^"]
    edges: {ford: [[0301, 0401]], river: [[0501, 0601]]}
  red: {r1: horse at 0101, r2: horse at 0601}
  orders: [play couriers]
  moves:
    r1: {0201: 3, 0301: 5, 0401: no}
    r2: {0701: 3, 0501: no}
  expect: {'step_cost(r1, "0301", "0401")': 4}

4 A road costs 1 point, through a wood and over a river:
  map:
    rows: [". w . . . . ."]
    edges: {river: [[0301, 0401]]}
    links: {road: [0101 to 0701]}
  red: {r1: foot at 0101}
  orders: [play couriers]
  moves: {r1: {0201: 1, 0401: 3, 0501: 4, 0601: no}}

4 A block passes a friend, and stops next to an enemy:
  map: {rows: [". . . . . . ."]}
  red: {r1: horse at 0101, r2: foot at 0201}
  blue: {b1: picket at 0501}
  orders: [play couriers]
  moves: {r1: [0301, 0401]}
