# 1 The turn, 3 Marching and 4 Zones. The hexes around 0505, clockwise from the north-east, are
# 0504, 0605, 0506, 0406, 0405 and 0404.
setup:
  map: {depots: {0101: red, 1205: blue}}

1 Each of three sides marches and then fights, and each is the enemy of both others:
  red: {r1: militia at 0101}
  blue: {b1: militia at 1205}
  green: {g1: militia at 0112}
  steps:
    - expect: {phase: march_1, enemy_sides(green): [red, blue]}
    - {orders: [end, end], expect: {phase: march_2, deciding: blue}}
    - {orders: [end, end, end], expect: {phase: battle_3, deciding: green}}
    - {orders: [end], expect: {turn: 2}}

3 A unit marches once a turn, passes friends and cannot stop with them:
  red: {r1: musketeers at 0101, r2: musketeers at 0201}
  steps:
    - moves: {r1: {0201: no, 0301: 2, 0401: 3, 0501: no}}
    - {orders: [move r1 0301], refused: {move r1 0401: marched}}
    - {until: turn 2, allowed: [move r1 0401]}

3 Terrain and brooks cost more, and a road costs half only from a road:
  map:
    rows: [". = = f . . ~ ."]
    depots: {0101: red}
    edges: {brook: [[0401, 0501]], bridge: [[0201, 0301]]}
  red:
    r1: hussars at 0101, movement 9
  moves: {r1: {0201: 1, 0301: 1.5, 0401: 3.5, 0501: 5.5, 0701: no, 0801: no}}

4 A unit stops in an enemy zone, and is locked there:
  map: {terrain: {0104 to 1204: lake, 0106 to 1206: lake, 0101: lake}, depots: {0105: red}}
  red: {r1: hussars at 0205}
  blue: {b1: militia at 0505}
  steps:
    - moves: {r1: [0105, 0305, 0405]}
    - {orders: [move r1 0405], until: march_2, refused: {move b1 0605: zones_lock}}
    - {until: turn 2, refused: {move r1 0305: zones_lock}}
