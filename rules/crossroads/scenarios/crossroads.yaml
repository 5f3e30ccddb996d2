scenario: crossroads
title: The Tolls of Threeways
requires: [crossroads]
story: >
  The last Count of Threeways has died and left three wills. Each gives the toll house, where the
  salt road meets the road from the mountains, to a different neighbour. The Elector marches from
  the west with his grenadiers, the League of Towns from the east with hired muskets, and the Hetman
  rides down from the north. The lawyers arrive tomorrow evening, and will find for whoever has
  collected the most by then.
turns: 8
start: {nights: [4, 5]}

landmarks:
  toll_house: {name: Toll House, worth: 3, look: {shape: hall}}
  abbey: {name: St Odile, worth: 1, look: {shape: abbey}}
  windmill: {name: Windmill, worth: 1, look: {shape: windmill}}
  salt_works: {name: Salt Works, worth: 1, look: {shape: forge}}

map:
  name: Threeways
  rows:
    - "f f f ^ ^ . = . ^ f f f f"
    - " f f . ^ . = . . . f f ~ ~"
    - "f . . . . . = c c . m ~ ~"
    - " . . f . . . = c . m m . ."
    - ". f f v . c = . . ^ . . ."
    - " . . . . c = . . ^ . . f ."
    - ". c c . . . = = . . . f f"
    - " c c . v = = . = = . c c ."
    - "= = = = . . . . . v = c ."
    - " . . . f . . v . f . = = ="
    - "^ ^ . f f m ~ m f f . . ."
  edges:
    brook: [
      [0106, 0107], [0106, 0206], [0106, 0207], [0205, 0206], [0304, 0404], [0304, 0405],
      [0305, 0206], [0305, 0306], [0305, 0405], [0403, 0404], [0503, 0404], [0503, 0504],
      [0603, 0504], [0603, 0604], [0703, 0604], [0703, 0704], [0803, 0704], [0803, 0804],
      [0903, 0804], [0904, 0804], [0904, 0905], [0904, 1005], [0904, 1004], [1003, 1004],
    ]
    bridge: [[0703, 0704]]
  landmarks: {0707: toll_house, 0405: abbey, 1005: windmill, 0710: salt_works}
  depots: {0109: elector, 1310: league, 0701: hetman}

sides:
  elector:
    name: the Elector
    home: west
    look: {colour: "#2f4f8f"}
    units:
      - {id: e1, type: grenadiers, at: 0309}
      - {id: e2, type: musketeers, at: 0209}
      - {id: e3, type: musketeers, at: 0208}
      - {id: e4, type: cuirassiers, at: 0107}
      - {id: e5, type: guns, at: 0109}
  league:
    name: the League
    home: east
    look: {colour: "#f1ead8"}
    units:
      - {id: l1, type: musketeers, at: 1109}
      - {id: l2, type: musketeers, at: 1110}
      - {id: l3, type: musketeers, at: 1208}
      - {id: l4, type: cuirassiers, at: 1309}
      - {id: l5, type: guns, at: 1210}
      - {id: l6, type: musketeers, at: 1310}
  hetman:
    name: the Hetman
    home: north
    look: {colour: "#a8322d"}
    units:
      - {id: h1, type: cuirassiers, at: 0602}
      - {id: h2, type: musketeers, at: 0502}
      - {id: h3, type: hussars, at: 0802}
      - {id: h4, type: grenadiers, at: 0702}
      - {id: h5, type: musketeers, at: 0601}
      - {id: h6, type: guns, at: 0701}
