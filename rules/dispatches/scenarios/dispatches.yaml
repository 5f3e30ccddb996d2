scenario: dispatches
title: The Bridges of the Orla
requires: [dispatches]
story: >
  The Marshal has until nightfall to cross the Orla and take the towns behind it. There are three
  bridges and two fords, and the Margrave has too few men to hold them all. From across the water
  each can count the other's campfires, but cannot tell who sits at them.
turns: 8

dispatches:
  west: {description: Order 3 blocks in columns 1 to 4.}
  middle: {description: Order 3 blocks in columns 5 to 8.}
  east: {description: Order 3 blocks in columns 9 to 12.}

# Their total is odd, so that there are no draws.
towns:
  westerby: {name: Westerby, worth: 6}
  orlamund: {name: Orlamund, worth: 7}
  eastwick: {name: Eastwick, worth: 6}

map:
  name: The Orla
  rows:
    - "w w . . ^ . . . . w w ."
    - " w . . . ^ . . w . . . ."
    - ". . . w . . . . . ^ . ."
    - " . . . . . . . . . . . w"
    - "w . . . . . . . . . . w"
    - " . . . w . . . . w . . ."
    - ". ^ . . . . . . . . . ."
    - " ^ ^ . . w . . . . . w w"
  edges:
    river: [
      [0103, 0104], [0203, 0104], [0203, 0204], [0303, 0204], [0304, 0204], [0304, 0305],
      [0304, 0405], [0505, 0405], [0505, 0406], [0505, 0506], [0605, 0506], [0605, 0606],
      [0705, 0606], [0705, 0706], [0804, 0905], [0805, 0706], [0805, 0806], [0805, 0905],
      [0904, 1005], [1004, 1005], [1004, 1104], [1004, 1105], [1103, 1104], [1203, 1104],
      [1203, 1204],
    ]
    ford: [[0404, 0405], [0904, 0905]]
  links:
    road:
      - [0608, 0707, 0606, 0705, 0604, 0703, 0602, 0701]
      - [0707 to 0407, 0306, 0305, 0204, 0203, 0202]
      - [0707 to 1007, 1006, 1105, 1104, 1103, 1102]
      - [0202, 0302, 0403 to 0903, 0902, 1002, 1102]
  regions:
    west_wing: [0101 to 0408]
    centre: [0501 to 0808]
    east_wing: [0901 to 1208]
  towns: {0202: westerby, 0703: orlamund, 1102: eastwick}
  holders: {0202: margrave, 0703: margrave, 1102: margrave}

sides:
  marshal:
    name: the Marshal
    home: south
    look: {colour: "#2f4f8f"}
    units:
      - {id: s1, type: foot, at: 0306}
      - {id: s2, type: horse, at: 0407}
      - {id: s3, type: picket, at: 0507}
      - {id: s4, type: foot, at: 0607}
      - {id: s5, type: guard, at: 0707}
      - {id: s6, type: foot, at: 0608}
      - {id: s7, type: horse, at: 1007}
  margrave:
    name: the Margrave
    home: north
    look: {colour: "#a8322d"}
    units:
      - {id: n1, type: foot, at: 0203}
      - {id: n2, type: picket, at: 0403}
      - {id: n3, type: guard, at: 0604}
      - {id: n4, type: horse, at: 0602}
      - {id: n5, type: picket, at: 0903}
      - {id: n6, type: foot, at: 1103}
