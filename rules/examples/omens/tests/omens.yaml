# A draw takes a die like a roll does: its face is the card's place in the deck.
setup:
  red:
    r1: pikemen at A5-B3
  blue:
    b1: pikemen at A5-B5
    b2: pikemen at A12-B12

A card that happens at once lasts a turn:
  start: {deck: [eagle, comet, ravens, ravens]}
  steps:
    - dice: [1, 1]
      expect: {"nerve(r1, 0)": 75, "nerve(b1, 0)": 55, deck: [ravens, ravens]}
    - until: turn 2
      expect: {"nerve(r1, 0)": 65, "nerve(b1, 0)": 65}

Foul water and a grey dawn:
  start: {deck: [grey_dawn, foul_water]}
  dice: [1, 2]
  expect: {weather: fog, b1.strength: 9, b2.strength: 8}

A kept card is played once, on a unit that it suits:
  start: {deck: [ravens, comet]}
  steps:
    - dice: [1]
      refused:
        invoke ravens b2: does not suit
        invoke holy_relic r1: does not have that card
    - dice: [9, 9]
      orders: [invoke ravens b1]
      expect: [b1 is dispersed, red.portents is empty]

A relic rallies, and stragglers make good a loss:
  phase: movement_2
  sides:
    blue: {portents: [holy_relic, stragglers]}
  blue:
    b1: pikemen at A5-B5, state dispersed
  rules: |
    rule b1_is_hurt:
        on start of game:
            wound(b1, 2)
  steps:
    - refused: [invoke stragglers b2, invoke holy_relic b2]
    - orders: [invoke holy_relic b1, invoke stragglers b1]
      expect: {b1.state: ordered, b1.strength: 8, score(red): 1}

The deck is made of every card that nobody keeps:
  sides:
    red: {portents: [ravens, ravens, holy_relic]}
  dice: [1]
  expect:
    deck: [comet, foul_water, grey_dawn, holy_relic, stragglers, stragglers]
    count(red.portents): 3
