# 5 Battle, 6 Artillery and 7 Losses and retreat. The hexes around 0505, clockwise from the
# north-east, are 0504, 0605, 0506, 0406, 0405 and 0404.
setup:
  phase: battle_1
  map: {depots: {0105: red, 1205: blue}}
  red: {r1: grenadiers at 0405}
  blue: {b1: musketeers at 0505, reserve: militia at 1205}

5 The odds are the highest column reached, and no attack is made below 1:2:
  red:
    r2: militia at 0406, strength 1
    r3: militia at 0404, strength 2
  refused: {attack b1 with r2: worse than}
  allowed: [attack b1 with r3]
  steps:
    - {dice: [2], orders: [attack b1 with r1 r2], says: ["at 3:2", stand-off]}

5 A unit attacks once, and is attacked once:
  red: {r2: musketeers at 0404}
  blue: {b2: militia at 0406}
  dice: [2]
  orders: [attack b1 with r1]
  refused: {attack b2 with r1: one_attack_a_turn, attack b1 with r2: have been attacked}

5 Ground adds to the defence, a brook takes 1 off an attacker, and horse are halved in close ground:
  map: {terrain: {0505: village}, edges: {brook: [[0405, 0505]]}}
  red: {r2: cuirassiers at 0404}
  expect: {defence(b1): 5, "attack(r1, b1)": 5, "attack(r2, b1)": 2.5}

7 An exchange costs the defender and the strongest attacker a step each:
  red: {r2: militia at 0404}
  dice: [2]
  orders: [attack b1]
  expect:
    - r1 is reduced and r1.strength is 3 and r2 is full
    - b1 is reduced and b1.strength is 2
    - score(red) is 2 and score(blue) is 2

7 A second step destroys a unit, and an attacker may advance:
  blue:
    b1: musketeers at 0505, state reduced
  dice: [1]
  orders: [attack b1, advance r1]
  expect: {b1.status: eliminated, r1.hex: 0505}

7 The defender chooses his own retreat, outside enemy zones, before anything else happens:
  map: {terrain: {0504: lake}}
  steps:
    - dice: [4]
      orders: [attack b1]
      expect: {deciding: blue, window: falling_back}
      allowed: [retreat 0605, retreat 0506]
      refused:
        retreat 0404: enemy zone
        retreat 0504: cannot enter
        retreat 0705: not next to
        end: must first
        pass: must first
    - {orders: [retreat 0506], expect: {b1.hex: 0506, deciding: red, window: following_up}}
    - {orders: [pass], expect: {r1.hex: 0405}}

7 A unit with nowhere to retreat loses a step, and a third side's zone counts:
  map: {depots: {0505: blue}}
  green: {g1: militia at 0605}
  dice: [4]
  orders: [attack b1]
  expect: {b1.hex: 0505, b1.state: reduced, score(red): 2, score(green): 0, window: nothing}

7 A rout with nowhere to retreat destroys a full unit:
  map: {depots: {0505: blue}}
  green: {g1: militia at 0605}
  dice: [6]
  orders: [attack b1]
  expect: {b1.status: eliminated, score(red): 4}

7 Repulsed attackers retreat one by one, and the last may find no room:
  map: {terrain: {0303 to 0503: lake, 0305: lake, 0306: lake}}
  red: {r2: militia at 0404}
  dice: [1]
  orders: [attack b1, retreat 0304]
  expect: {r1.hex: 0304, r2.hex: 0404, r2.state: reduced, window: nothing}

6 Guns reach 3 hexes, unless they are engaged or forest, village or ridge is in the way:
  map: {terrain: {0604: forest, 0503: ridge}}
  red:
    near: guns at 0205
    far: guns at 0105
    blind: guns at 0703
    caught: guns at 0507
  blue: {b2: militia at 0508}
  allowed: [attack b1 with near, attack b2 with caught]
  refused:
    attack b1 with far: cannot reach
    attack b1 with blind: cannot reach
    attack b1 with caught: cannot reach

6 Guns on a ridge see over other ridges:
  map: {terrain: {0205: ridge, 0305: ridge, 0705: ridge}}
  red: {high: guns at 0205, low: guns at 0805}
  allowed: [attack b1 with high]
  refused: {attack b1 with low: cannot reach}

6 Guns at range never suffer or advance, and defend at a third:
  red: {r2: guns at 0205}
  blue: {b2: guns at 0202}
  steps:
    - dice: [1]
      orders: [attack b1 with r2]
      says: [to no effect]
      expect: {r2.status: present, window: nothing, defence(b2): 1}
