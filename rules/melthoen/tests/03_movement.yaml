# 3 Movement. Most of these maps are one column, so that there is only one way to go.

3.1 Points are spent over several orders, and are not saved up:
  red: {r1: pikemen at A1-B1}
  steps:
    - {orders: [move r1 A2-B1], expect: {r1.moves_left: 3}}
    - {orders: [move r1 A4-B1], expect: {r1.moves_left: 1}, refused: [move r1 A6-B1]}
    - {until: turn 2, expect: {r1.moves_left: 4}}

3.1 A move takes the cheapest path, unless it is steered:
  map: {terrain: {A2-B1: marsh}}
  red: {r1: rabble at A1-B1, r2: rabble at A1-B1}
  orders: [move r1 A3-B1, move r2 A3-B1 via A2-B1]
  expect: {r1.moves_left: 3, r2.moves_left: 2}

3.1 No unit enters or passes an enemy or a fire:
  map: {rows: [., ., ., ., ., ., .], fires: [A2-B1]}
  red: {r1: rabble at A4-B1}
  blue:
    b1: rabble at A6-B1, state dispersed
  moves: {r1: [A3-B1, A5-B1]}

3.1 A unit that has spent nothing may always move one legal hex, for all its points:
  map: {rows: [p, ., m, .], edges: {stream: [[A2-B1, A3-B1]]}}
  red: {r1: pikemen at A2-B1}
  steps:
    - moves: {r1: {A1-B1: no, A3-B1: 4, A4-B1: no}}
    - {orders: [move r1 A3-B1], expect: {r1.moves_left: 0}}

3.1 A unit that has moved or shot has lost that right:
  map: {rows: [., ., m, ., .], edges: {stream: [[A2-B1, A3-B1]]}}
  red: {r1: pikemen at A1-B1, r2: archers at A2-B1}
  blue: {b1: rabble at A5-B1}
  dice: [1]
  orders: [move r1 A2-B1, shoot r2 b1]
  refused: [move r1 A3-B1, move r2 A3-B1]

3.1 A unit with no movement cannot move even one hex, but it can retreat:
  red:
    r1: rabble at A5-B5, movement 0
  blue: {b1: heavy_infantry at A4-B5}
  steps:
    - refused: {move r1 A6-B5: no movement points}
    - {until: melee_2, dice: [1, 9, 9], orders: [attack A5-B5], expect: {r1.hex: A5-B4}}

3.2 A step costs the hex plus the hexside, and a ford or a bridge replaces the stream:
  map:
    rows: [., w, ., ., .]
    edges:
      stream: [[A1-B1, A2-B1], [A2-B1, A3-B1], [A3-B1, A4-B1]]
      ford: [[A2-B1, A3-B1]]
      bridge: [[A3-B1, A4-B1]]
  red:
    r1: rabble at A1-B1, movement 12
    r2: light_cavalry at A1-B1
  moves:
    r1: {A2-B1: 4, A3-B1: 6, A4-B1: 7}
    r2: {A2-B1: 6, A3-B1: 8, A4-B1: 9}

3.2 A building costs 2 on foot and 3 mounted whatever it stands on, and no horse enters a tower:
  map: {rows: [., p, =, .], buildings: {A2-B1: mill, A3-B1: tower_ulgor}}
  red: {r1: rabble at A1-B1, r2: light_cavalry at A1-B1}
  moves:
    r1: {A2-B1: 2, A3-B1: 4, A4-B1: 5}
    r2: {A2-B1: 3, A3-B1: no, A4-B1: no}

3.2 A hexside defends only if every attacker crosses one, and the lowest counts:
  phase: melee_1
  map:
    edges:
      stream: [[A5-B5, A4-B5], [A5-B9, A4-B9], [A9-B5, A8-B5]]
      ford: [[A5-B9, A6-B9]]
  red:
    r1: rabble at A4-B5
    r2: rabble at A4-B9
    r3: rabble at A6-B9
    r4: rabble at A8-B5
    r5: rabble at A10-B5
  blue: {b1: mercenaries at A5-B5, b2: mercenaries at A5-B9, b3: mercenaries at A9-B5}
  steps:
    - {orders: [attack A5-B5], says: [4 against 12 makes]}
    - {orders: [attack A5-B9], says: [8 against 11 makes]}
    - {orders: [attack A9-B5], says: [8 against 10 makes]}

3.2 A terrain that extends another follows its rules:
  start: {weather: rain}
  terrain: {highway: {extends: road}, crag: {extends: hill}}
  map: {rows: [., highway, crag, .], buildings: {A1-B1: tower_ulgor}}
  red: {r1: archers at A1-B1, r2: light_cavalry at A3-B1}
  blue:
    b1: rabble at A4-B1, state dispersed
  moves: {r2: {A2-B1: 1}}
  refused: {shoot r1 b1: out of sight}

3.6 Reinforcements arrive as their own movement phase starts, and can move at once:
  red:
    r1: rabble at A1-B1
  blue:
    b1: {type: rabble, entry: A5-B12, arrives: 2}
    b2: {type: rabble, at: A7-B12, arrives: 2}
  steps:
    - {until: turn 2, expect: {b1.status: waiting, b2.status: waiting, finished: no}}
    - until: movement_2
      expect: {b1.hex: A5-B12, b2.hex: A7-B12, b2.status: present, b1.moves_left: 6}

3.6 If the entry hex is full, burning or held by the enemy, the nearest free edge hex serves:
  map: {fires: [A6-B1]}
  red:
    r1: rabble at A3-B1
    r2: rabble at A3-B1
    r3: {type: rabble, entry: A3-B1}
    r4: {type: rabble, entry: A6-B1}
    r5: {type: rabble, entry: A10-B1}
  blue: {b1: rabble at A10-B1, b2: rabble at A9-B1}
  expect: {r3.hex: A2-B1, r4.hex: A5-B1, r5.hex: A11-B1}

3.6 Horses do not arrive in a marsh, a tower or a barricade:
  map: {rows: [m, ., ., .], buildings: {A2-B1: tower_ulgor}, barricades: [A3-B1]}
  red:
    r1: {type: light_cavalry, entry: A1-B1}
  expect: {r1.hex: A4-B1}

3.6 With no free hex they wait a turn:
  map: {rows: [., p, .], buildings: {A1-B1: healer}}
  sides: {red: {exit: north}}
  red:
    r1: rabble at A1-B1
    r2: {type: rabble, entry: A1-B1}
  blue: {b1: rabble at A3-B1}
  steps:
    - {expect: {r1.status: present, r2.status: waiting}, says: [waits]}
    - {orders: [leave r1], expect: {r2.status: waiting}}
    - {until: turn 2, expect: {r2.status: present, r2.hex: A1-B1}}

3.6 With no entry hex they come by the home edge, near their friends:
  red:
    r1: rabble at A8-B2
    r2: {type: rabble}
  expect: {r2.hex: A8-B1}

3.6 A unit leaves only by its side's exit, and only with movement left:
  sides: {red: {exit: east}}
  red: {r1: pikemen at A1-B11, r2: pikemen at A3-B8, r3: pikemen at A5-B1}
  blue: {b1: rabble at A12-B1}
  steps:
    - orders: [move r1 A1-B12, move r2 A3-B12, leave r1]
      expect: {r1.status: left, score(blue): 0}
      refused: {leave r2: no movement points, leave r3: not on the east edge}
    - {until: movement_2, refused: {leave b1: no way off the map}}
