# 2 Blocks, 5 Battle and 6 Victory.
setup:
  start: {deck: {couriers: 20}}
  red: {r1: foot at 0405, r2: guard at 0404}
  blue: {b1: foot at 0505, b2: picket at 1212}

2 A block is known from when it fights until it next marches:
  steps:
    - expect:
        - spots(red, b1) and not identifies(red, b1)
    - dice: [blank, blank, blank, blank, blank, blank]
      orders: [play couriers, attack r1 b1, end]
      expect:
        - identifies(red, b1) and identifies(blue, r1) and not identifies(blue, r2)
    - orders: [play couriers, march b1 0605]
      expect:
        - not identifies(red, b1)

5 Foot hit with swords, and the defender strikes back with the steps that it has left:
  dice: [sword, sword, crown, sword]
  orders: [play couriers, attack r1 b1]
  expect: {b1.steps: 1, r1.steps: 2, score(red): 4, score(blue): 2}

5 The guard hit with crowns too, and a destroyed block does not strike back:
  dice: [sword, crown, crown, sword]
  orders: [play couriers, attack r2 b1]
  expect: {b1.status: eliminated, r2.steps: 4, score(red): 6}

5 A wood, a town and a river each take a die from an attack, which keeps one:
  towns: {mill: {worth: 3}}
  map: {terrain: {0505: wood}, towns: {1212: mill}, edges: {river: [[0405, 0505], [0406, 0505]]}}
  red: {r3: picket at 0406}
  expect:
    - attack_dice(r2, b1) is 3 and attack_dice(r2, b2) is 3
    - attack_dice(r1, b1) is 1 and attack_dice(r3, b1) is 1

6 A town scores for the last side to have had a block in it:
  turns: 1
  towns: {mill: {worth: 3}}
  map: {towns: {0304: mill}, holders: {0304: blue}}
  steps:
    - expect: {score(blue): 3}
    - orders: [play couriers, march r2 0204, end, play couriers, end]
      expect: {score(red): 3, score(blue): 0, winner: red}

6 A side with no blocks left has lost:
  blue: {b2: picket at 0305}
  dice: [sword, sword, sword, blank, sword, blank, blank]
  orders: [play couriers, attack r2 b1, attack r1 b2]
  expect: {finished: yes, winner: red}
