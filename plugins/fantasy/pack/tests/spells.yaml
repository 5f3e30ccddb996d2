# Each spell is cast on a K100 of 10, which is the faces [1, 0].
setup:
  map: {graves: {A4-B3: 1}}
  red:
    n1: necromancer at A2-B3
    r1: skeleton_warriors at A1-B1
  blue:
    b1: pikemen at A12-B12

Raise dead makes skeletons where a unit fell, once:
  refused:
    cast n1 raise_dead A3-B3: where a unit fell
  dice: [1, 0]
  orders: [cast n1 raise_dead A4-B3]
  expect:
    - count(red.units where it is skeleton_warriors and it.hex is "A4-B3" and it.strength is 4) is 1
    - hexes with graves is empty

From a full hex they rise beside it:
  red:
    r2: skeleton_warriors at A4-B3
    r3: skeleton_warriors at A4-B3
  dice: [1, 0]
  orders: [cast n1 raise_dead A4-B3]
  expect: [count(r2.hex.units) is 2, 'count(units where it.hex is "A3-B3") is 1']

With no room there or beside it, it cannot be cast:
  map: {terrain: {A3-B2 to A4-B2: pond, A3-B4 to A4-B4: pond, A3-B3: pond, A5-B3: pond}}
  blue:
    b2: pikemen at A4-B3
  refused:
    cast n1 raise_dead A4-B3: with room

Nobody is raised from holy ground:
  map: {buildings: {A4-B3: temple}}
  refused:
    cast n1 raise_dead A4-B3: off holy ground

Terror tests the living in a cone at -20:
  blue:
    b2: pikemen at A4-B3
    b3: pikemen at A5-B4
    b4: pikemen at A2-B5
    b5: skeleton_warriors at A5-B3
  dice: [1, 0, 4, 6, 4, 5]
  orders: [cast n1 terror S]
  expect: {b2.state: dispersed, b3.state: ordered, b4.state: ordered, b5.state: ordered}

Terror does not reach holy ground:
  map: {buildings: {A4-B3: temple}}
  blue:
    b2: pikemen at A4-B3
  refused:
    cast n1 terror S: can be afraid

Banish destroys much of an undead unit, and only the living know it:
  red:
    m1: mage at A2-B3
  blue:
    b2: skeleton_warriors at A4-B3
    b3: pikemen at A4-B3
  refused:
    cast n1 banish b2: does not know
    cast m1 banish b3: an undead unit
    cast m1 terror S: does not know
    cast m1 raise_dead A4-B3: does not know
  dice: [1, 0]
  orders: [cast m1 banish b2]
  expect: {b2.strength: 3}

Wild magic raises the dead for the other side:
  dice: [9, 5, 10]
  orders: [cast n1 haste r1]
  expect: [count(blue.units where it is skeleton_warriors and it.hex is "A4-B3") is 1]

With no grave near, they rise beside the mage and do not capture him:
  map: {graves: {A4-B3: 0}}
  dice: [9, 5, 10]
  orders: [cast n1 haste r1]
  expect: [n1 is present, "count(blue.units where distance(it, n1) is 1) is 1"]

With no room for them, nobody is erased:
  map: {terrain: {A3-B2 to A4-B2: pond, A3-B4 to A4-B4: pond, A3-B3: pond, A5-B3: pond}}
  red:
    r2: skeleton_warriors at A4-B3
    r3: skeleton_warriors at A4-B3
  dice: [9, 5, 10]
  orders: [cast n1 haste r1]
  says: [no room to rise]
  expect: [count(r2.hex.units) is 2, count(blue.units) is 1]
