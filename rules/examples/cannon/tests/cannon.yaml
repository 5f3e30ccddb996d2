# The monastery is masonry, with a bonus of 12. It stands 4 hexes from the gun.
setup:
  map: {buildings: {A5-B5: monastery}}
  red:
    gun: cannon at A1-B5
  blue:
    b1: pikemen at A5-B5

A side with no gun is given one, behind its line:
  expect:
    count(red.units): 1
    count(blue.units where it is cannon): 1
    distance(gun, blue.units where it is cannon): 5

A hit breaches masonry and hurts those inside:
  dice: [5]
  orders: [bombard gun A5-B5]
  expect: {b1.hex.breaches: 1, b1.strength: 8, building_bonus(b1): 9}
  refused: {shoot gun b1: has shot this turn}

The odds are the table's:
  odds:
    bombard gun A5-B5: {b1: 0.7}

Four breaches bring masonry down:
  steps:
    - dice: [10]
      orders: [bombard gun A5-B5]
    - dice: [1, 5]
      until: turn 2
    - dice: [10, 1, 1]
      orders: [bombard gun A5-B5]
      expect: [b1.hex is ruins, b1.hex has no building, b1.strength is 5]

A gun that has moved cannot fire:
  orders: [move gun A2-B5]
  refused: {bombard gun A5-B5: has moved}

A gun spares its friends:
  map: {buildings: {A1-B3: mill}}
  red:
    r2: pikemen at A1-B3
  refused:
    bombard gun A1-B3: holds a friend
    bombard r2 A5-B5: is not a cannon

Nobody bombards in a storm:
  start: {weather: storm}
  refused: {bombard gun A5-B5: gunners_need_calm}
