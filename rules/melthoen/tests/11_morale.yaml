# 11 Endurance, 12 Disorder and rally, 13 Loyalty. Each test of nerve takes two dice.

11 A test passes at endurance plus authority, 10 in a building, less 5 for each point lost:
  map: {buildings: {A5-B5: mill}}
  red: {r1: archers at A4-B5, r2: archers at A4-B5}
  blue:
    b1: mercenaries at A5-B5
    chief: commander at A5-B5, authority 7
  steps:
    - {dice: [9, 7, 2], orders: [shoot r1 b1], says: [(72 against 72)], expect: [b1 is ordered]}
    - {dice: [9, 7, 3], orders: [shoot r2 b1], expect: [b1 is dispersed]}

11 The figure is kept within 5 and 95:
  phase: reorganisation_1
  red:
    r1: rabble at A1-B1, state dispersed, endurance 0
    r2: rabble at A2-B1, state dispersed, endurance 0
    r3: rabble at A3-B1, state dispersed, endurance 120
    r4: rabble at A4-B1, state dispersed, endurance 120
  dice: [0, 5, 0, 6, 9, 5, 9, 6]
  orders: [rally r1, rally r2, rally r3, rally r4]
  expect: [r1 is ordered, r2 is dispersed, r3 is ordered, r4 is dispersed]

11 Each failure is a step down, and then costs 1 strength:
  red: {r1: archers at A4-B5, r2: archers at A4-B5, r3: archers at A6-B5}
  blue: {b1: mercenaries at A5-B5}
  steps:
    - {dice: [7, 9, 9], orders: [shoot r1 b1], expect: {b1.state: dispersed, b1.strength: 8}}
    - {dice: [7, 9, 9], orders: [shoot r2 b1], expect: {b1.state: panicked, b1.strength: 6}}
    - {dice: [7, 9, 9], orders: [shoot r3 b1], expect: {b1.state: panicked, b1.strength: 3}}

12 The disorganised cannot shoot, charge, burn or attack:
  map: {terrain: {A2-B5: field}}
  red:
    r1: archers at A3-B5, state dispersed
    r2: light_cavalry at A7-B5, state dispersed
    r3: pikemen at A4-B5, state dispersed
  blue: {b1: rabble at A5-B5}
  refused:
    shoot r1 b1: the_disorganised_cannot_fight
    charge r2 A5-B5: the_disorganised_cannot_fight
    burn r1 A2-B5: the_disorganised_cannot_fight
  steps:
    - {orders: [end], refused: {attack A5-B5: the_disorganised_cannot_fight}}

12 A dispersed unit has half its points, rounded down, and may leave a zone but not enter one:
  red:
    r1: mercenaries at A3-B5, state dispersed
    r2: mercenaries at A6-B5, state dispersed
  blue: {b1: rabble at A5-B5}
  expect: {r1.moves_left: 2}
  moves:
    r1: {A1-B5: 2, A4-B5: no}
    r2: {A7-B5: 2, A5-B6: no}

12 A panicked unit retreats two hexes as its own movement starts, and takes no orders:
  sides: {blue: {exit: east}}
  red: {r1: rabble at A4-B5}
  blue:
    b1: rabble at A5-B5, state panicked
  steps:
    - expect: {b1.hex: A5-B5}
    - until: movement_2
      expect: {b1.hex: A6-B7, b1.strength: 4}
      refused: {move b1 A7-B7: the_panicked_flee, leave b1: the_panicked_flee}

12 A panicked unit that cannot flee loses nothing:
  red:
    r1: rabble at A5-B5, state panicked
  blue: {b1: rabble at A4-B5, b2: rabble at A6-B5}
  expect: {r1.hex: A5-B5, r1.strength: 4}

12 One that is already as far away as it can get ends where it began:
  map: {rows: [., ., ., ., ., .]}
  red:
    r1: rabble at A1-B1, state panicked
  blue: {b1: rabble at A6-B1}
  expect: {r1.hex: A1-B1}

12 A rally recovers one step, once a turn, and failing costs nothing:
  phase: reorganisation_1
  red:
    r1: rabble at A1-B1, state panicked
    r2: rabble at A2-B1, state panicked
  dice: [3, 5, 3, 6]
  orders: [rally r1, rally r2]
  expect: {r1.state: dispersed, r2.state: panicked, r2.strength: 4}
  refused: {rally r1: one_rally_a_turn, rally r2: one_rally_a_turn}

12 Nobody rallies in an enemy zone, though it may next to an enemy whose zone does not reach:
  phase: reorganisation_1
  map: {buildings: {A6-B5: mill}}
  red:
    r1: rabble at A4-B5, state dispersed
    r2: rabble at A6-B5, state dispersed
    r3: rabble at A1-B1
  blue: {b1: rabble at A5-B5}
  refused: {rally r1: enemy zone, rally r3: in good order}
  allowed: [rally r2]

13 Only the side's disorganised units next to an enemy test, in order, and a failure surrenders:
  phase: reorganisation_1
  map: {buildings: {A6-B5: mill}}
  red:
    steady: rabble at A4-B4
    distant: rabble at A1-B1, state dispersed
    r1: rabble at A4-B5, state dispersed
    r2: rabble at A6-B5, state dispersed
  blue:
    b1: rabble at A5-B5, state dispersed
  dice: [4, 0, 4, 1]
  orders: [end]
  says: [(40 against 40), (41 against 40)]
  expect: {r1.status: present, r2.status: eliminated, b1.status: present, score(blue): 4}

13 Loyalty gains authority, loses 20 in panic, and has no bounds:
  phase: reorganisation_1
  red:
    r1: rabble at A4-B5, state panicked
    r2: foot_guard at A6-B5, state dispersed
    lord: commander at A4-B5, authority 10
  blue: {b1: rabble at A5-B5}
  dice: [3, 1, 0, 0]
  orders: [end]
  says: [(31 against 30), (100 against 105)]
  expect: {r1.status: eliminated, r2.status: present}

13 Mercenaries alone in their hex who fail by more than 30 change sides:
  phase: reorganisation_1
  red:
    bought: mercenaries at A4-B5, state dispersed
    nearly: mercenaries at A6-B5, state dispersed
    watched: mercenaries at A5-B6, state dispersed
    watcher: rabble at A5-B6
    poor: rabble at A5-B4, state dispersed
  blue: {b1: rabble at A5-B5}
  dice: [7, 6, 7, 5, 9, 9, 9, 9]
  orders: [end]
  expect:
    - bought.side is blue and bought is dispersed and bought.strength is 10
    - nearly is eliminated and watched is eliminated and poor is eliminated
    - score(blue) is 34 and score(red) is 0
  allowed: [move bought A3-B5]
