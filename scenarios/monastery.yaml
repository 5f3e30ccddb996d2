# The rulebook prints that there are four scenarios without magic. This one's story, forces and
# aims are designed. It brings in regiments, commanders, towers and all the rest.
scenario: monastery
title: The Monastery
story: >
  Lord Lathos has sworn on the monastery's altar to unseat the prince, and the barons who swore
  with him are gathering their men on the hill and in the southern woods. The prince has marched
  through the night to reach Melthoen first. Between the two armies lie the stream, its bridge and
  two fords. If either takes the other's stronghold, the war is over in a day.
requires: [melthoen]
turns: 16
map: village
regiments:
  guard: {name: The prince's guard, source: designed}
  levy: {name: The town levy, source: designed}
  lances: {name: The lances, source: designed}
  household: {name: Lathos's household, source: designed}
  hirelings: {name: The hirelings, source: designed}
  barons: {name: The barons' horse, source: designed}
sides:
  prince:
    name: The prince's men
    home: west
    barricades: 2
    units:
      - {id: r1, type: foot_guard, regiment: guard, at: A11-B16}
      - {id: r2, type: foot_guard, regiment: guard, at: A11-B16}
      - {id: r3, type: heavy_infantry, regiment: guard, at: A11-B15}
      - {id: r4, type: heavy_infantry, regiment: guard, at: A11-B15}
      - {id: r5, type: pikemen, regiment: guard, at: A11-B14}
      - {id: r6, type: pikemen, regiment: guard, at: A10-B14}
      - {id: r7, type: crossbowmen, regiment: guard, at: A11-B14}
      - {id: r8, type: crossbowmen, regiment: guard, at: A12-B15}
      - {id: r9, type: light_infantry, regiment: levy, at: A6-B16}
      - {id: r10, type: light_infantry, regiment: levy, at: A6-B16}
      - {id: r11, type: light_infantry, regiment: levy, at: A5-B16}
      - {id: r12, type: light_infantry, regiment: levy, at: A5-B16}
      - {id: r13, type: pikemen, regiment: levy, at: A7-B17}
      - {id: r14, type: archers, regiment: levy, at: A7-B15}
      - {id: r15, type: light_infantry, regiment: levy, at: A7-B15}
      - {id: r16, type: javelinmen, regiment: levy, at: A4-B16}
      - {id: r17, type: slingers, regiment: levy, at: A4-B16}
      - {id: r18, type: archers, regiment: levy, at: A19-B10}
      - {id: r19, type: horse_guard, regiment: lances, at: A17-B13}
      - {id: r20, type: horse_guard, regiment: lances, at: A17-B13}
      - {id: r21, type: heavy_cavalry, regiment: lances, at: A16-B12}
      - {id: r22, type: light_cavalry, regiment: lances, at: A17-B14}
      - {id: r23, type: light_cavalry, regiment: lances, arrives: 4, entry: A6-B1}
      - {id: r24, type: heavy_cavalry, regiment: lances, arrives: 4, entry: A6-B1}
      - {id: r25, type: heavy_infantry, regiment: guard, at: A10-B14}
      - {id: rc1, type: commander, name: Prince Siemowit, at: A11-B16, authority: 20, radius: 2}
      - {id: rc2, type: commander, name: Mayor Fanri, regiment: levy, at: A6-B16, tactics: 0, authority: 15, radius: 4}
      - {id: rc3, type: commander, name: Banneret Zawisza, regiment: lances, at: A17-B13, radius: 4}
  conspirators:
    name: The conspirators
    home: east
    barricades: 2
    units:
      - {id: b1, type: foot_guard, regiment: household, at: A12-B26}
      - {id: b2, type: heavy_infantry, regiment: household, at: A12-B26}
      - {id: b3, type: heavy_infantry, regiment: household, at: A12-B27}
      - {id: b4, type: pikemen, regiment: household, at: A12-B27}
      - {id: b5, type: pikemen, regiment: household, at: A11-B26}
      - {id: b6, type: light_infantry, regiment: household, at: A11-B29}
      - {id: b7, type: light_infantry, regiment: household, at: A11-B26}
      - {id: b8, type: crossbowmen, regiment: household, at: A11-B27}
      - {id: b9, type: crossbowmen, regiment: household, at: A11-B27}
      - {id: b10, type: archers, regiment: household, at: A4-B28}
      - {id: b11, type: mercenaries, regiment: hirelings, at: A16-B24}
      - {id: b12, type: mercenaries, regiment: hirelings, at: A16-B24}
      - {id: b13, type: light_infantry, regiment: hirelings, at: A17-B24}
      - {id: b14, type: barbarians, regiment: hirelings, at: A16-B25}
      - {id: b15, type: barbarians, regiment: hirelings, at: A16-B25}
      - {id: b16, type: barbarians, regiment: hirelings, at: A17-B25}
      - {id: b17, type: javelinmen, regiment: hirelings, at: A17-B24}
      - {id: b18, type: archers, regiment: hirelings, at: A17-B25}
      - {id: b19, type: slingers, regiment: hirelings, at: A16-B26}
      - {id: b20, type: heavy_cavalry, regiment: barons, at: A6-B27}
      - {id: b21, type: heavy_cavalry, regiment: barons, at: A6-B27}
      - {id: b22, type: light_cavalry, regiment: barons, at: A6-B26}
      - {id: b23, type: light_cavalry, regiment: barons, arrives: 3, entry: A2-B34}
      - {id: b24, type: heavy_cavalry, regiment: barons, arrives: 3, entry: A2-B34}
      - {id: bc1, type: commander, name: Lord Lathos, at: A12-B26, tactics: 2, radius: 2}
      - {id: bc2, type: commander, name: Captain Gerlach, regiment: hirelings, at: A16-B24, radius: 4}
      - {id: bc3, type: commander, name: Baron Morth, regiment: barons, at: A6-B27, tactics: 0, authority: 15, radius: 4}
regions:
  strongholds: [monastery, town_hall]
victory:
  losses: {name: Enemy strength destroyed, destroy: yes, source: designed}
  crossings: {name: Crossings held, hold: [bridge_ends, mill, courier_post], points: 6, source: designed}
  keeps: {name: Strongholds held, hold: [strongholds, tower_fajir, tower_morth], points: 12, source: designed}
  leaders: {name: Commanders captured, capture: yes, points: 10, source: designed}
  triumph:
    name: The monastery and the town hall both held
    win_when: all(hex.holder is side for hex in strongholds)
    source: designed
