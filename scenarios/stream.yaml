# The rulebook prints this scenario's title, that it uses magic and the skeleton army, and that its
# events are hard to predict. Its story, forces and aims are designed.
scenario: stream
title: Skirmish at the Stream
story: >
  For three nights lights have moved in the ruins of Erherburg. Now the dead of the old town have
  walked through Melthoen, and its people have fled to the monastery. One picket holds the mill,
  and the prince's men are hurrying down to the stream with the court mage. Whoever has the
  bridge, the mill and the courier post at the end has the road to the monastery.
requires: [fantasy]
turns: 12
map:
  from: village
  graves: {A11-B18: 1, A13-B19: 1, A14-B22: 1}
spells: {dispel: {cost: 1}, mire: {cost: 1}}  # at the usual 2, neither is often worth casting here
start: {weather: windy, wind: SE}
sides:
  prince:
    name: The prince's men
    home: east
    look: {colour: "#2f5fa8"}
    units:
      - {id: r1, type: heavy_infantry, at: A12-B25}
      - {id: r2, type: pikemen, at: A12-B24}
      - {id: r3, type: pikemen, at: A12-B26}
      - {id: r4, type: light_infantry, at: A11-B20}
      - {id: r5, type: light_infantry, at: A13-B26}
      - {id: r6, type: light_infantry, at: A11-B26, strength: 7}
      - {id: r7, type: mercenaries, at: A12-B26}
      - {id: r8, type: crossbowmen, at: A11-B24}
      - {id: r9, type: crossbowmen, at: A13-B25}
      - {id: r10, type: archers, at: A11-B25}
      - {id: r11, type: heavy_cavalry, at: A12-B29}
      - {id: r12, type: light_cavalry, at: A13-B30}
      - {id: r13, type: slingers, at: A12-B24}
      - {id: rc, type: commander, name: Captain Radomir, at: A12-B25}
      - {id: m1, type: mage, name: Master Oswin, at: A12-B25, mana: 16}
  dead:
    name: The dead of Erherburg
    home: west
    look: {colour: "#d9d4c4", ink: "#2a2420"}
    units:
      - {id: b1, type: skeleton_warriors, at: A12-B17}
      - {id: b2, type: skeleton_warriors, at: A12-B17}
      - {id: b3, type: skeleton_warriors, at: A11-B16}
      - {id: b4, type: skeleton_warriors, at: A11-B16}
      - {id: b5, type: skeleton_warriors, at: A12-B16}
      - {id: b6, type: skeleton_warriors, at: A12-B16}
      - {id: b7, type: skeleton_warriors, at: A11-B15}
      - {id: b8, type: skeleton_warriors, at: A13-B17}
      - {id: b9, type: skeleton_archers, at: A11-B15}
      - {id: b10, type: skeleton_archers, at: A12-B15}
      - {id: b11, type: skeleton_archers, at: A12-B15}
      - {id: b12, type: skeleton_riders, at: A11-B13}
      - {id: b13, type: skeleton_riders, at: A11-B13}
      - {id: n1, type: necromancer, name: Vorgath the Pale, at: A11-B16, mana: 16}
victory:
  losses: {destroy: yes}
  crossing: {hold: [bridge_ends, mill, courier_post], points: 6}
  leaders: {capture: yes, points: 10}
