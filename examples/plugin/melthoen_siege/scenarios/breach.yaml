scenario: breach
title: The Breach
story: Two catapults must drive a garrison from its tower before it sallies out to wreck them.
requires: [siege]
turns: 6
map:
  from: gatehouse
  buildings: {A3-B9: tower_morth}
sides:
  besiegers:
    home: west
    units:
      - {id: r1, type: catapult, at: A3-B2}
      - {id: r2, type: catapult, at: A4-B2}
      - {id: r3, type: pikemen, at: A4-B3}
  garrison:
    home: east
    units:
      - {id: b1, type: light_infantry, at: A3-B9}
      - {id: b2, type: light_infantry, at: A3-B9}
      - {id: b3, type: archers, at: A4-B9}
