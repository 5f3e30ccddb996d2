# 4 Barricades.
setup:
  sides: {red: {barricades: 2}}

4 Building takes all of a unit's points and one of the side's allowance:
  map: {terrain: {A2-B1: road}}
  red: {r1: rabble at A1-B1, r2: rabble at A2-B1, r3: rabble at A3-B1, r4: rabble at A1-B1}
  steps:
    - orders: [build r1]
      expect: {r1.hex.barricade: yes, r1.moves_left: 0, red.barricades: 1}
      refused: {build r4: already}
    - {orders: [build r2], refused: {build r3: no barricades left}}

4 Only ordered foot that has not moved builds, outside enemy zones, on clear ground or a road:
  map: {terrain: {A1-B3: field}, buildings: {A1-B5: mill}}
  red:
    horse: light_cavalry at A1-B1
    farmer: rabble at A1-B3
    miller: rabble at A1-B5
    shaken: rabble at A1-B7, state dispersed
    walker: rabble at A1-B9
    guard: rabble at A4-B5
  blue: {b1: rabble at A5-B5}
  orders: [move walker A2-B9]
  refused:
    build horse: only a foot unit
    build farmer: only on clear ground
    build miller: only on clear ground
    build shaken: the_disorganised_cannot_fight
    build walker: has not moved
    build guard: outside enemy zones

4 Pulling one down takes all of a unit's points, and gives nothing back:
  map: {barricades: [A1-B1, A3-B1]}
  red: {r1: rabble at A1-B1, r2: rabble at A2-B1}
  steps:
    - refused: {demolish r2: not at a barricade}
    - orders: [demolish r1, move r2 A3-B1]
      expect: {r1.hex.barricade: no, r1.moves_left: 0, red.barricades: 2}
      refused: [demolish r2]

4 A barricade gives cover 1 and adds 3 to defence:
  map: {barricades: [A5-B5]}
  red: {r1: archers at A4-B5}
  blue: {b1: rabble at A5-B5}
  steps:
    - {dice: [4], orders: [shoot r1 b1], says: ["scores 6,"]}
    - {orders: [end, attack A5-B5], says: [4 against 7 makes]}

4.3 Foot halts in a barricade, and horses cannot enter:
  map: {rows: [., ., ., .], barricades: [A3-B1]}
  red: {r1: rabble at A1-B1, r2: light_cavalry at A1-B1}
  steps:
    - moves: {r1: [A2-B1, A3-B1], r2: [A2-B1]}
    - {orders: [move r1 A3-B1], expect: {r1.moves_left: 0}}
    - {until: turn 2, moves: {r1: {A4-B1: 1}}}
