# The rulebook prints that there are four scenarios without magic. This one's story, forces and
# aims are designed. It brings in movement, melee, shooting and buildings.
scenario: tithe
title: The Tithe
story: >
  The harvest was thin, and Melthoen has sent the prince's collector home with an empty cart. Now
  he is back with a company of the prince's men. The grain lies in the mill, the smithy, the town
  hall and the inn, and the bell is calling the peasants in from the fields. Whoever holds it at
  dusk will eat this winter.
requires: [melthoen]
turns: 8
map: village
regiments:
  escort: {name: The collector's escort, source: designed}
  reapers: {name: The reapers, source: designed}
sides:
  prince:
    name: The prince's men
    home: east
    units:
      - {id: r1, type: heavy_infantry, regiment: escort, at: A12-B22}
      - {id: r2, type: light_infantry, regiment: escort, at: A12-B22}
      - {id: r3, type: light_infantry, regiment: escort, at: A12-B23}
      - {id: r4, type: pikemen, regiment: escort, at: A12-B21}
      - {id: r5, type: crossbowmen, regiment: escort, at: A11-B21}
      - {id: r6, type: archers, regiment: escort, at: A13-B22}
      - {id: r7, type: light_cavalry, regiment: escort, at: A12-B25}
      - {id: r8, type: light_infantry, regiment: escort, at: A11-B20}
      - {id: rc, type: commander, name: Collector Dobrogost, regiment: escort, at: A12-B22}
  peasants:
    name: The peasants
    home: west
    units:
      - {id: b1, type: pikemen, name: Scythemen, regiment: reapers, at: A11-B13}
      - {id: b2, type: rabble, regiment: reapers, at: A11-B13}
      - {id: b3, type: rabble, regiment: reapers, at: A7-B15}
      - {id: b4, type: rabble, regiment: reapers, at: A13-B12}
      - {id: b5, type: rabble, regiment: reapers, at: A8-B15}
      - {id: b6, type: rabble, regiment: reapers, at: A14-B12}
      - {id: b7, type: light_infantry, regiment: reapers, at: A11-B12}
      - {id: b8, type: light_infantry, regiment: reapers, at: A11-B12}
      - {id: b9, type: archers, regiment: reapers, at: A9-B15}
      - {id: b10, type: javelinmen, regiment: reapers, at: A12-B12}
      - {id: bc, type: commander, name: Headman Tomski, regiment: reapers, at: A11-B12, authority: 20}
victory:
  losses: {name: Enemy strength destroyed, destroy: yes, source: designed}
  granaries: {name: Granaries held, hold: [mill, smithy, town_hall, inn], points: 6, source: designed}
