# The rulebook prints that there are four scenarios without magic. This one's story, forces and
# aims are designed.
scenario: tithe
title: The Tithe
requires: [melthoen]
turns: 8
map: village
sides:
  prince:
    name: The prince's men
    home: east
    units:
      - {id: r1, type: heavy_infantry, at: A12-B22}
      - {id: r2, type: light_infantry, at: A12-B22}
      - {id: r3, type: light_infantry, at: A12-B23}
      - {id: r4, type: pikemen, at: A12-B21}
      - {id: r5, type: crossbowmen, at: A11-B21}
      - {id: r6, type: archers, at: A13-B22}
      - {id: r7, type: light_cavalry, at: A12-B24}
      - {id: rc, type: commander, at: A12-B22}
  peasants:
    name: The peasants
    home: west
    units:
      - {id: b1, type: rabble, at: A11-B17}
      - {id: b2, type: rabble, at: A11-B17}
      - {id: b3, type: rabble, at: A11-B14}
      - {id: b4, type: rabble, at: A12-B13}
      - {id: b5, type: rabble, at: A10-B14}
      - {id: b6, type: rabble, at: A13-B15}
      - {id: b7, type: light_infantry, at: A11-B15}
      - {id: b8, type: light_infantry, at: A12-B15}
      - {id: b9, type: archers, at: A10-B16}
      - {id: b10, type: javelinmen, at: A12-B14}
      - {id: bc, type: commander, at: A11-B14}
victory:
  losses: {destroy: yes}
  granaries: {hold: [town_hall, inn, mill], points: 6}
