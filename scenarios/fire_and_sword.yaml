# The rulebook prints that there are four scenarios without magic. This one's story, forces and
# aims are designed. It brings in arson, wind, frenzy, loyalty and leaving the map.
scenario: fire_and_sword
title: Fire and Sword
story: >
  The prince has not paid his mercenaries since spring, and they have found friends among the hill
  tribes. They come over Windmill Hill with torches, on a dry day with the wind at their backs.
  The village militia must keep them from the thatch, and give the families time to get away by
  the north road.
requires: [melthoen]
turns: 12
map: village
start: {weather: windy, wind: NE}
regions:
  thatch:
    [inn, innkeeper_house, inn_stable, smokehouse, cornak_house, melk_house, kurth_hut,
     saczka_house, frecki_house, turih_cottage, tomski_cottage, fanri_house, journeymen, mill]
regiments:
  company: {name: The Unpaid Company, source: designed}
  tribe: {name: The hill tribe, source: designed}
  militia: {name: The militia, source: designed}
  families: {name: The families, source: designed}
sides:
  raiders:
    name: The raiders
    home: west
    units:
      - {id: r1, type: mercenaries, regiment: company, at: A11-B4}
      - {id: r2, type: mercenaries, regiment: company, at: A11-B4}
      - {id: r3, type: mercenaries, regiment: company, at: A12-B5}
      - {id: r4, type: crossbowmen, regiment: company, at: A12-B5}
      - {id: r5, type: light_cavalry, regiment: company, at: A10-B2}
      - {id: r6, type: barbarians, regiment: tribe, at: A15-B5}
      - {id: r7, type: barbarians, regiment: tribe, at: A15-B5}
      - {id: r8, type: barbarians, regiment: tribe, at: A14-B5}
      - {id: r9, type: barbarians, regiment: tribe, at: A14-B5}
      - {id: r10, type: mercenaries, regiment: tribe, at: A15-B4}
      - {id: r11, type: javelinmen, regiment: tribe, at: A16-B5}
      - {id: r12, type: slingers, regiment: tribe, at: A16-B5}
      - {id: r13, type: slingers, regiment: tribe, at: A15-B4}
      - {id: r14, type: barbarians, regiment: tribe, at: A14-B4}
      - {id: r15, type: barbarians, regiment: tribe, at: A14-B4}
      - {id: rc1, type: commander, name: Captain Gerlach, regiment: company, at: A11-B4, authority: 5}
      - {id: rc2, type: commander, name: Chief Ur-Baal, regiment: tribe, at: A15-B5, tactics: 0, authority: 15}
  villagers:
    name: The villagers
    home: east
    exit: north
    barricades: 2
    units:
      - {id: b1, type: pikemen, regiment: militia, at: A11-B14}
      - {id: b2, type: pikemen, regiment: militia, at: A11-B14}
      - {id: b3, type: heavy_infantry, regiment: militia, at: A10-B14}
      - {id: b4, type: light_infantry, regiment: militia, at: A11-B15}
      - {id: b5, type: light_infantry, regiment: militia, at: A11-B15}
      - {id: b6, type: light_infantry, regiment: militia, at: A12-B15}
      - {id: b7, type: light_infantry, regiment: militia, at: A11-B17}
      - {id: b8, type: crossbowmen, regiment: militia, at: A10-B14}
      - {id: b9, type: archers, regiment: militia, at: A10-B16}
      - {id: b10, type: javelinmen, regiment: militia, at: A12-B15}
      - {id: b11, type: rabble, name: The Melks, regiment: families, at: A15-B13}
      - {id: b12, type: rabble, name: The Kurths, regiment: families, at: A13-B14}
      - {id: b13, type: rabble, name: The Cornaks, regiment: families, at: A14-B13}
      - {id: b14, type: rabble, name: The Frecks, regiment: families, at: A10-B12}
      - {id: b15, type: light_infantry, regiment: militia, at: A11-B17}
      - {id: bc, type: commander, name: Old McFaart, at: A10-B14, authority: 20, radius: 4}
victory:
  losses: {name: Enemy strength destroyed, destroy: yes, source: designed}
  arson: {name: Houses burnt, side: raiders, burn: [thatch], points: 3, source: designed}
  homes: {name: Houses saved, side: villagers, save: [thatch], points: 1, source: designed}
  flight: {name: Families led to safety, side: villagers, lead_off: yes, points: 5, source: designed}

rules: |
  rule the_militia_stays (designed):
      "Only the families may leave the map."
      forbid leave when unit.regiment is not families
