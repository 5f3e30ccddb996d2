# 1 The turn and 3 Dispatches.
setup:
  map:
    regions: {west_wing: [0101 to 0412], centre: [0501 to 0812], east_wing: [0901 to 1212]}
    links: {road: [0101 to 1201]}
  red: {r1: foot at 0101, r2: foot at 0303, r3: foot at 0305, r4: foot at 0307, r5: foot at 0606}
  blue: {b1: foot at 0706}

3 Each side is dealt three dispatches:
  expect: {count(red.hand): 3, count(blue.hand): 3, count(deck): 14}

3 A side must play one dispatch, and only one, before its blocks act:
  sides: {red: {hand: [west, middle, east]}}
  steps:
    - refused:
        end: a_dispatch_must_be_played
        march r1 0201: play a dispatch first
        attack r5 b1: play a dispatch first
        play assault: not among
    - orders: [play east]
      expect: {red.hand: [west, middle], discards: [east]}
      refused: {play west: has played a dispatch}
    - orders: [end]
      expect: {count(red.hand): 3, red.dispatch: nothing, deciding: blue}

3 A wing's dispatch orders three blocks there, and no others:
  sides: {red: {hand: [west, west, west]}}
  steps:
    - orders: [play west]
      refused: {march r5 0605: does not reach, attack r5 b1: does not reach}
    - orders: [march r1 0102, march r2 0203, march r3 0205]
      refused: {march r4 0207: no orders left}

3 One order is a march and then an attack, even out of the wing:
  sides: {red: {hand: [west, west, west]}}
  blue: {b2: guard at 0603}
  dice: [blank, blank, blank, blank, blank, blank, blank]
  orders: [play west, march r2 0503, attack r2 b2]
  expect: {red.orders_given: 1}
  refused: {march r2 0403: has had its order, attack r2 b2: has attacked}

3 A forced march reaches only blocks on a road, and takes them farther:
  sides: {red: {hand: [forced_march, west, west]}}
  orders: [play forced_march]
  allowed: [march r1 0701]
  refused: [march r1 0801, march r2 0203]

3 An assault reaches only blocks next to the enemy, and adds a die:
  sides: {red: {hand: [assault, west, west]}}
  orders: [play assault]
  expect: {"attack_dice(r5, b1)": 4}
  refused: {march r1 0201: does not reach}

3 The discards are shuffled back when the deck runs out:
  start: {deck: []}
  sides: {red: {hand: [west, middle, east]}, blue: {hand: [west, west, west]}}
  orders: [play east, end]
  expect: {red.hand: [west, middle, east], count(discards): 0}
