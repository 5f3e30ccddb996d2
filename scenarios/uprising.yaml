# The rulebook prints that there are four scenarios without magic. This one's story, forces and
# aims are designed. It brings in barricades, charges, pikes and reinforcements.
scenario: uprising
title: The Uprising
story: >
  The collector's men hanged the miller, and by morning the whole valley is under arms. Carts are
  already overturned at the east end of the high street, and the insurgents mean to block the rest
  of it and seize the town hall. The prince's garrison stands to beyond the bridge. Riders have
  gone for his cavalry, who will come down the north road.
requires: [melthoen]
turns: 12
map:
  from: village
  barricades: [A12-B18, A12-B19]
regions:
  high_street: [A11-B14 to A11-B16, A12-B17 to A12-B20]
regiments:
  guilds: {name: The guild companies, source: designed}
  valley: {name: The men of the valley, source: designed}
  garrison: {name: The garrison, source: designed}
  banner: {name: The prince's banner, source: designed}
sides:
  insurgents:
    name: The insurgents
    home: west
    barricades: 4
    units:
      - {id: r1, type: pikemen, regiment: guilds, at: A11-B13}
      - {id: r2, type: pikemen, regiment: guilds, at: A11-B13}
      - {id: r3, type: pikemen, regiment: guilds, at: A11-B12}
      - {id: r4, type: light_infantry, regiment: guilds, at: A11-B12}
      - {id: r5, type: light_infantry, regiment: guilds, at: A12-B12}
      - {id: r6, type: crossbowmen, regiment: guilds, at: A11-B11}
      - {id: r7, type: archers, regiment: guilds, at: A12-B12}
      - {id: r8, type: light_infantry, regiment: valley, at: A13-B12}
      - {id: r9, type: light_infantry, regiment: valley, at: A13-B12}
      - {id: r10, type: slingers, regiment: valley, at: A14-B12}
      - {id: r11, type: javelinmen, regiment: valley, at: A14-B12}
      - {id: r12, type: light_infantry, regiment: valley, arrives: 2, entry: A22-B7}
      - {id: r13, type: rabble, regiment: valley, arrives: 2, entry: A22-B7}
      - {id: r14, type: light_cavalry, regiment: valley, arrives: 2, entry: A6-B1}
      - {id: rc1, type: commander, name: Guildmaster Cornak, regiment: guilds, at: A11-B13, authority: 15}
      - {id: rc2, type: commander, name: Jagna the miller's widow, regiment: valley, at: A13-B12, tactics: 0, authority: 25}
  prince:
    name: The prince's men
    home: east
    units:
      - {id: b1, type: heavy_infantry, regiment: garrison, at: A12-B23}
      - {id: b2, type: pikemen, regiment: garrison, at: A12-B23}
      - {id: b3, type: light_infantry, regiment: garrison, at: A12-B24}
      - {id: b4, type: light_infantry, regiment: garrison, at: A12-B24}
      - {id: b5, type: light_infantry, regiment: garrison, at: A13-B23}
      - {id: b6, type: crossbowmen, regiment: garrison, at: A11-B23}
      - {id: b7, type: archers, regiment: garrison, at: A11-B24}
      - {id: b8, type: pikemen, regiment: garrison, at: A13-B24}
      - {id: b9, type: heavy_cavalry, regiment: banner, arrives: 3, entry: A1-B15}
      - {id: b10, type: heavy_cavalry, regiment: banner, arrives: 3, entry: A1-B15}
      - {id: b11, type: light_cavalry, regiment: banner, arrives: 2, entry: A1-B15}
      - {id: b12, type: light_cavalry, regiment: banner, arrives: 2, entry: A1-B15}
      - {id: b13, type: horse_guard, regiment: banner, arrives: 3, entry: A1-B15}
      - {id: bc1, type: commander, name: Castellan Wit, regiment: garrison, at: A12-B23}
      - {id: bc2, type: commander, name: Banneret Zawisza, regiment: banner, arrives: 3, entry: A1-B15}
victory:
  losses: {name: Enemy strength destroyed, destroy: yes, source: designed}
  seats: {name: Seats of power held, hold: [town_hall, smithy, mill], points: 8, source: designed}
  blocked:
    name: Barricades on the high street
    side: insurgents
    count: count(overlap(high_street, hexes with barricade))
    points: 6
    source: designed
  leaders: {name: Commanders captured, capture: yes, points: 8, source: designed}
