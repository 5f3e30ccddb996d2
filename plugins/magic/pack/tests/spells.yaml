# Each spell is cast on a K100 of 10, which is the faces [1, 0].
setup:
  red:
    m1: mage at A2-B3
    r1: pikemen at A3-B3
  blue:
    b1: heavy_infantry at A6-B3

Fireball hurts every unit in a hex:
  blue:
    b2: rabble at A6-B3
  dice: [1, 0]
  orders: [cast m1 fireball A6-B3]
  expect: {b1.strength: 10, b2.strength: 2, b1.hex: A6-B3, b1.hex.fire: no}

Fireball sets a wood alight, and the fire drives its unit out:
  map: {terrain: {A6-B3: wood}}
  dice: [1, 0]
  orders: [cast m1 fireball A6-B3]
  expect: {b1.strength: 9, hexes with fire: [A6-B3], b1.hex.fire: no}

Fireball is not thrown at bare ground:
  map: {terrain: {A2-B5: field}}
  allowed: [cast m1 fireball A2-B5]
  refused:
    cast m1 fireball A5-B3: can catch fire

Lightning strikes one unit:
  blue:
    b2: rabble at A6-B3
  dice: [1, 0]
  orders: [cast m1 lightning b1]
  expect: {b1.strength: 10, b2.strength: 4}

Lightning is twice as strong in a storm:
  start: {weather: storm}
  dice: [1, 0]
  orders: [cast m1 lightning b1]
  expect: {b1.strength: 8}

Call weather sets the weather and the wind:
  refused:
    cast m1 call_weather clear N: a change
  dice: [1, 0]
  orders: [cast m1 call_weather storm NE]
  expect: {weather: storm, wind: NE}

Courage rallies friends near a hex, and lasts two turns:
  red:
    r1: pikemen at A3-B3, state dispersed
    r2: rabble at A4-B3, state panicked
    r3: rabble at A1-B3, state dispersed
  steps:
    - dice: [1, 0]
      orders: [cast m1 courage A3-B3]
      expect: {r1.state: ordered, r2.state: dispersed, r3.state: dispersed, r3.emboldened: no}
    - until: turn 2 melee_2
      expect: {r1.emboldened: yes}
    - until: turn 3
      expect: {r1.emboldened: no}

Stone skin adds 3 to defence for two turns:
  steps:
    - dice: [1, 0]
      orders: [cast m1 stone_skin r1]
    - until: turn 2 melee_2
      expect: {"defence(r1, Fight([b1], [r1], r1.hex, no))": 13}
    - until: turn 3
      expect: {"defence(r1, Fight([b1], [r1], r1.hex, no))": 10}

Stone skin takes 3 off a shot:
  blue:
    b2: archers at A5-B3
  steps:
    - dice: [1, 0]
      orders: [cast m1 stone_skin r1]
    - until: movement_2
    - dice: [7]
      orders: [shoot b2 r1]
      says: [scores 6]
      expect: {r1.strength: 9}

Haste gives 3 movement points this turn:
  steps:
    - dice: [1, 0]
      orders: [cast m1 haste r1, end]
      expect: {r1.moves_left: 7}
    - until: turn 2 movement_1
      expect: {r1.moves_left: 4}

Mire turns a hex into marsh for three turns:
  map: {terrain: {A5-B3: field}}
  steps:
    - dice: [1, 0]
      orders: [cast m1 mire A5-B3]
      expect: {hexes with mired: [A5-B3]}
    - until: turn 3 movement_2
      moves:
        b1: {A5-B3: 3}
    - until: turn 4
      expect: [hexes with mired is empty, count(hexes where it is field) is 1]

Mire spares buildings and ponds:
  map: {terrain: {A5-B3: pond}, buildings: {A6-B3: mill}}
  refused:
    cast m1 mire A5-B3: dry ground
    cast m1 mire A6-B3: dry ground

Dispel ends the spells in and around a hex, and no others:
  red:
    m2: mage at A2-B3
    m3: mage at A2-B3
    r2: pikemen at A1-B3
  blue:
    m4: mage at A7-B3
  steps:
    - dice: [1, 0, 1, 0, 1, 0]
      orders: [cast m1 stone_skin r1, cast m2 mire A4-B3, cast m3 stone_skin r2]
    - until: magic_2
      refused:
        cast m4 dispel A5-B3: under a lasting spell
    - dice: [1, 0]
      orders: [cast m4 dispel A3-B3]
      expect: [r1.stone_skin is 0, count(hexes where it is marsh) is 0, r2.stone_skin is 3]
