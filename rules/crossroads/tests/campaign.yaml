# 8 Supply, 9 Night and 10 Victory.
setup:
  map: {depots: {0105: red, 1205: blue}}

8 A supply line is at most 10 hexes, and a unit that is cut off is halved:
  red: {r1: musketeers at 1105, r2: musketeers at 1204}
  expect:
    - not r1.cut_off and r2.cut_off
    - allowance(r2) is 2 and defence(r2) is 2 and attack(r2, r1) is 2

8 It crosses no lake and no enemy zone, unless a friend stands there:
  map: {terrain: {0301 to 0304: lake, 0306 to 0312: lake}}
  red: {r1: musketeers at 0805, r2: hussars at 0405}
  blue: {b1: militia at 0204}
  steps:
    - expect: [r1.cut_off]
    - {orders: [move r2 0305], until: turn 2, expect: [not r1.cut_off], says: [back in supply]}

8 A defender that has just been surrounded is cut off in that battle:
  red: {r1: hussars at 0305, r2: hussars at 0705}
  blue: {b1: musketeers at 0505}
  orders: [move r1 0405, move r2 0605, end]
  expect: {defence(b1): 2}

9 At night units slip out of zones, and none marches into one:
  start: {nights: [1]}
  red: {r1: hussars at 0405, r2: hussars at 0304}
  blue: {b1: militia at 0505}
  allowed: [move r1 0305]
  refused: [move r1 0404, move r2 0404]
  steps:
    - {until: turn 2, says: [Day breaks], refused: [move r1 0305], allowed: [move r2 0404]}

9 At night guns are blind, the roll is 1 less, and a winner may still advance:
  start: {nights: [1]}
  phase: battle_1
  red: {r1: grenadiers at 0405, r2: guns at 0305}
  blue: {b1: musketeers at 0505}
  refused: {attack b1 with r2: cannot reach}
  dice: [6]
  orders: [attack b1, retreat 0605]
  expect: {b1.state: full}
  steps:
    - {orders: [advance r1], expect: {r1.hex: 0505}}

9 A reduced unit regains its step by resting at night, in supply and outside enemy zones:
  start: {nights: [1]}
  red:
    r1: grenadiers at 0205, state reduced
    r2: grenadiers at 0405, state reduced
    r3: grenadiers at 1212, state reduced
    r4: grenadiers at 0101, state reduced
  blue: {b1: militia at 0505}
  refused: {rest r2: enemy zone, rest r3: cut off}
  steps:
    - expect: {r1.strength: 3}
    - {orders: [rest r1], expect: {r1.state: full, r1.strength: 6}, refused: [move r1 0105]}
    - {until: turn 2, refused: {rest r4: only at night}}

10 A landmark pays its last holder each turn, while it can trace supply:
  turns: 3
  landmarks: {inn: {worth: 3}}
  map: {landmarks: {0605: inn}}
  red: {r1: hussars at 0105}
  blue: {b1: hussars at 0112}
  steps:
    - {orders: [move r1 0705], until: turn 2, expect: {score(red): 3}}
    - until: march_2
      orders: [move b1 0209]
    - {until: turn 3 march_2, expect: {score(red): 6}}
    - {orders: [move b1 0106], until: end, expect: {score(red): 6, winner: red}}

10 An army with no units is out, and the other two fight on:
  phase: battle_1
  red: {r1: grenadiers at 0405}
  blue: {b1: guns at 0505}
  green: {g1: militia at 1212}
  dice: [6]
  orders: [attack b1]
  expect: {has_lost(blue): yes, finished: no}
