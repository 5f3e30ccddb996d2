setup:
  map:
    terrain: {A1-B2: pond}
    edges: {stream: [[A1-B1, A2-B1]]}
  red:
    r1: pikemen at A1-B1
    r2: light_cavalry at A1-B3

Snow falls, and slows everyone:
  expect: {weather: snow, r1.moves_left: 3, r2.moves_left: 11}

Under a clear sky nobody is slowed:
  start: {weather: clear}
  expect: {r1.moves_left: 4}

Rain turns to snow:
  start: {weather: rain}
  dice: [5, 5]
  until: turn 2
  expect: {weather: snow}

Foot walk over a frozen stream or pond:
  moves:
    r1: {A2-B1: 1, A1-B2: 1}

The ice may bear a horse:
  dice: [7]
  orders: [move r2 A1-B2]
  expect: {r2.strength: 6, r2.moves_left: 10}

The ice may break under a horse:
  dice: [8]
  orders: [move r2 A1-B1 via A1-B2]
  expect: {r2.hex: A1-B2, r2.strength: 5, r2.moves_left: 0}
