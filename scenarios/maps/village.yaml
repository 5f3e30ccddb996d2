# The village of Melthoen. The rulebook prints the names of its buildings and that the monastery
# is at A11-B29. Everything else here is designed: the size, the land, the stream and the roads,
# and where the other 33 buildings stand.
name: The village of Melthoen
description: >
  A village south-east of the ruined ducal town of Erherburg. Its roads meet between the town hall
  and the inn, and a tower watches each of three approaches. A stream with a bridge and two fords
  parts the houses from the monastery on its hill.

# . clear   = road   f field   o orchard   w wood   h hill   m marsh   p pond
# A is the row and B the column. Even columns sit half a hex lower.
rows:
  #                    1 1 1 1 1 1 1 1 1 1 2 2 2 2 2 2 2 2 2 2 3 3 3 3 3
  # B1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9 0 1 2 3 4
  - "w w w w w . . . w w w w w . = . . w w . m m . . w w w w w w . . h ."  # A1
  - "w w w w . . . . . w w w w . = . . w . . m m . . . w w w w . . h h ="  # A2
  - "w w . . . h h . . . w w . . = = . . . m . . . . . . w h h . . = = ."  # A3
  - ". . . h h h h . . o o . . f f = f f . . . . . . . . h h h = = . . w"  # A4
  - ". . . h h . . . o o o . f f f = f f . = = = . . f . . = = . . w w w"  # A5
  - "= = . h . . . . o . . o . f f = . = = . . . = = . = = . f f . . w w"  # A6
  - ". . = = . . . . o . . o o . = . = . o . . m . f = . f f f f . . . w"  # A7
  - ". f f . = = . . . = o o o . = . o o o . m m . f = . f f f . . . . ."  # A8
  - "f f f f . . = = . = . . . . = . o o . . m . f f = . o o h h . . . ."  # A9
  - "f f f f f . . . = = . . . . = . . o . . . . . . = . o h h h h . . ."  # A10
  - ". f f f f f . f . . = = = = = = . . . . . . . . = . . h h h h o . ."  # A11
  - ". . f f . f f f . . . = . . . . = = = = = = = = = = = = = = . . . o"  # A12
  - ". . . . . . f f . . . = . . . o . . . . . . . = . . o o o . = = . ."  # A13
  - ". . . . h h h . . f . = . . o p p . . . . . . = . . o o . f f . = ="  # A14
  - "w . . h h h h . f f . = . . o p p m . . . . f = = = . . f f f f . ."  # A15
  - "w w . . h h . f f f . = . . o . m m . m . = = . w w = . f f f f f ."  # A16
  - "w w w . . . . f f = = . = = . . . m . = = . . w w w . . . f f . . ."  # A17
  - "w w w w . . . . = . . . . f = = = = = . . . w w w w w . w w . . . ."  # A18
  - "w w w . . . . = = h . . f f f . . . m m . . w w w w w w w w . . h h"  # A19
  - "w w . . . . = . h h . . f f f f . m m m . . . w w w w w w . . h h h"  # A20
  - "w w w . w . = . . h . . f f f . m m m m . . . . w w w w . . h h h h"  # A21
  - "w w w w w . = . . . w w . . . m m m m m m . . . . w w . . . . h h w"  # A22

edges:
  stream: [  # from north to south
    [A1-B22, A1-B23], [A1-B22, A2-B23], [A2-B22, A2-B23], [A2-B22, A3-B23],
    [A2-B22, A3-B22], [A3-B21, A3-B22], [A3-B21, A4-B21], [A3-B20, A4-B21],
    [A4-B20, A4-B21], [A4-B20, A5-B21], [A5-B20, A6-B21], [A6-B20, A6-B21],
    [A7-B21, A6-B21], [A7-B21, A6-B22], [A7-B21, A7-B22], [A8-B21, A7-B22],
    [A8-B21, A8-B22], [A9-B21, A8-B22], [A9-B21, A9-B22], [A9-B21, A10-B21],
    [A9-B20, A10-B21], [A10-B20, A10-B21], [A10-B20, A11-B21], [A11-B20, A11-B21],
    [A11-B20, A12-B21], [A12-B20, A13-B21], [A13-B20, A13-B21], [A13-B20, A14-B21],
    [A14-B20, A14-B21], [A14-B20, A15-B21], [A14-B20, A15-B20], [A15-B19, A15-B20],
    [A16-B19, A15-B20], [A16-B19, A16-B20], [A16-B19, A17-B19], [A16-B18, A17-B19],
    [A17-B18, A17-B19], [A17-B18, A18-B19], [A18-B18, A19-B19], [A19-B18, A19-B19],
    [A19-B18, A20-B19], [A19-B18, A20-B18], [A20-B17, A20-B18], [A21-B17, A20-B18],
    [A21-B17, A21-B18], [A22-B17, A21-B18], [A22-B17, A22-B18],
    ]
  ford: [[A5-B20, A5-B21], [A18-B18, A18-B19]]
  bridge: [[A12-B20, A12-B21]]

buildings:
  # East of the stream
  A11-B29: monastery
  A11-B23: courier_post
  A11-B24: post_journeymen
  A13-B23: stable
  A17-B27: healer
  A17-B28: healer_store
  # The towers on the approaches
  A6-B4: tower_ulgor
  A4-B28: tower_fajir
  A19-B10: tower_morth
  # North of the high street
  A10-B14: town_hall
  A9-B13: temple
  A10-B11: saczka_house
  A10-B12: frecki_house
  A8-B14: turih_cottage
  A8-B16: tomski_cottage
  A9-B16: fanri_house
  A10-B16: mcfaart_house
  A10-B17: journeymen
  A11-B17: smithy
  A11-B20: mill
  # South of the high street
  A12-B13: inn
  A12-B14: innkeeper_house
  A13-B13: inn_stable
  A13-B14: smokehouse
  A14-B13: cornak_house
  A15-B13: melk_house
  A12-B10: wheelwright_ruin
  A12-B11: cobbler_ruin
  A13-B11: potter_ruin
  A14-B11: kurth_hut
  # Out in the fields
  A6-B11: lathos_manor
  A7-B10: farmhands_house
  A7-B11: farmhands_stable
  A14-B6: windmill

regions:
  village_centre: [A8-B10 to A15-B17]
  village_square: [A11-B12 to A11-B15]
  bridge_ends: [A12-B20, A12-B21]
  north_ford: [A5-B20, A5-B21]
  south_ford: [A18-B18, A18-B19]
  monastery_hill: [A9-B28 to A11-B31]
