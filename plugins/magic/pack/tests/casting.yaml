# A K100 takes two faces: [1, 0] is 10 and [9, 5] is 95. The mage's skill is 85.
setup:
  red:
    m1: mage at A2-B3
    r1: pikemen at A3-B3
  blue:
    b1: heavy_infantry at A6-B3

A spell works on a roll of skill less difficulty:
  dice: [7, 5]
  orders: [cast m1 lightning b1]
  expect: {b1.strength: 10, m1.mana: 9}

A higher roll fails, and the mana is spent all the same:
  dice: [7, 6]
  orders: [cast m1 lightning b1]
  expect: {b1.strength: 12, m1.mana: 9}

A failure of 90 does not run wild:
  dice: [9, 0]
  orders: [cast m1 lightning b1]
  says: [fails to cast]
  expect: {m1.mana: 9, r1.strength: 9}

A roll of 91 or more that succeeds does not run wild:
  red:
    m1: mage at A2-B3, skill 105
  dice: [9, 5]
  orders: [cast m1 lightning b1]
  expect: {b1.strength: 10, m1.mana: 9}

A mage casts one spell a phase:
  dice: [1, 0]
  orders: [cast m1 haste r1]
  refused:
    cast m1 stone_skin r1: one_spell_a_phase

Each of two mages casts his own:
  red:
    m2: mage at A2-B3
  dice: [1, 0]
  orders: [cast m1 haste r1]
  allowed: [cast m2 stone_skin r1]

Mana returns by 1 a turn, up to the starting figure:
  steps:
    - dice: [1, 0]
      orders: [cast m1 stone_skin r1]
      expect: {m1.mana: 10}
    - until: turn 2
      expect: {m1.mana: 11}
      allowed: [cast m1 haste r1]
    - until: turn 5
      expect: {m1.mana: 12}

A spell must be paid for:
  red:
    m1: mage at A2-B3, mana 2
  refused:
    cast m1 lightning b1: costs 3 mana

A spell has a range:
  blue:
    b2: rabble at A8-B3
    b3: rabble at A9-B3
  allowed: [cast m1 lightning b2]
  refused:
    cast m1 lightning b3: out of range
    cast m1 fireball A8-B3: out of range

A harmful spell needs sight, and a helpful one does not:
  map: {terrain: {A4-B3: wood}}
  red:
    r2: pikemen at A5-B3
  allowed: [cast m1 stone_skin r2]
  refused:
    cast m1 lightning b1: out of sight

A spell is cast on the right side:
  refused:
    cast m1 lightning r1: is cast on an enemy unit
    cast m1 haste b1: is cast on a unit of the mage's side
    cast r1 haste r1: not a mage

A spellbook limits what a mage knows:
  red:
    m1: {type: mage, at: A2-B3, spellbook: [haste]}
  allowed: [cast m1 haste r1]
  refused:
    cast m1 lightning b1: does not know

Magic comes before each side's movement:
  blue:
    m2: mage at A7-B3
  steps:
    - expect: {phase: magic_1}
    - orders: [end]
      expect: {phase: movement_1}
    - until: magic_2
      expect: {deciding: blue}
    - orders: [end]
      expect: {phase: movement_2}

A side with no mage has no magic phase:
  until: reorganisation_1
  steps:
    - orders: [end]
      expect: {phase: movement_2}

A mage who is given no hex starts with his side:
  red:
    m2: {type: mage}
    m3: {type: mage, arrives: 2}
  expect: [m2.hex is m1.hex, m2 is present, m3 is waiting]

A mage's own mana is his limit, whatever his type has:
  red:
    m1: mage at A2-B3, mana 20
  steps:
    - dice: [1, 0]
      orders: [cast m1 haste r1]
    - until: turn 3
      expect: {m1.mana: 20}
