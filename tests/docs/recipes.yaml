# Rule tests for the cookbook: each recipe does what the page says.
Longbows:
  mods: [longbows.yaml]
  red: {r1: archers at A1-B1}
  blue: {b1: rabble at A7-B1}
  allowed: [shoot r1 b1]
  expect: {r1.strength: 5, capacity(r1): 1}

A bloodier table:
  mods: [bloody.yaml]
  expect: {"melee_table[5, 1].attacker": 2, "melee_table[5, 2].attacker": 1}

Horse archers come on and shoot:
  mods: [horse_archers.yaml]
  blue: {b1: rabble at A4-B1}
  allowed: [shoot h1 b1]

Vineyards bar horses:
  scenario: tithe
  mods: [vineyards.yaml]
  moves:
    r7: {A10-B23: no, A10-B22: yes}
    r3: {A10-B23: yes}

A pit lames a horse:
  scenario: tithe
  mods: [pits.yaml]
  orders: [move r7 A12-B19 via A12-B20]
  expect: {r7.hex: A12-B20, r7.strength: 4, r7.hex.pit: no}

High ground:
  mods: [high_ground.yaml]
  phase: melee_1
  map: {terrain: {A1-B1: hill}}
  red: {r1: rabble at A1-B1}
  blue: {b1: rabble at A2-B1}
  orders: [attack A2-B1]
  says: [6 against 4]

Plain pikes:
  mods: [plain_pikes.yaml]
  red: {r1: heavy_cavalry at A1-B1}
  blue: {b1: pikemen at A4-B1}
  dice: [1, 1]
  orders: [charge r1 A4-B1]
  says: [18 against 18]

Chivalry:
  mods: [chivalry.yaml]
  start: {weather: fog}
  map: {terrain: {A4-B1: field}}
  red: {r1: horse_guard at A1-B1, r2: rabble at A5-B1}
  blue: {b1: pikemen at A4-B1}
  allowed: [charge r1 A4-B1]
  refused: {burn r2 A4-B1: no_burning_the_living}

Quivers run out:
  mods: [quivers.yaml]
  red: {r1: "archers at A1-B1, volleys 1"}
  blue: {b1: pikemen at A4-B1}
  dice: [1, 1, 5]
  orders: [shoot r1 b1]
  until: turn 2
  refused: {shoot r1 b1: arrows_run_out}

Bracing lasts through the enemy's melee:
  mods: [bracing.yaml]
  red: {r1: rabble at A1-B1}
  blue: {b1: rabble at A2-B1}
  steps:
    - orders: [brace r1]
      until: melee_2
    - dice: [7]
      orders: [attack A1-B1]
      says: [4 against 6]
    - until: turn 2
      expect: {r1.braced: no}

Fire arrows:
  mods: [fire_arrows.yaml]
  map: {terrain: {A4-B1: field}}
  red: {r1: archers at A1-B1}
  blue: {b1: pikemen at A4-B1}
  dice: [1, 10]
  orders: [shoot r1 b1 flaming]
  expect: {hexes with fire: [A4-B1]}

Skirmishers evade:
  mods: [skirmishers.yaml]
  red: {r1: pikemen at A1-B1}
  blue: {b1: archers at A4-B1}
  orders: [move r1 A3-B1, evade A5-B1]
  expect: {b1.hex: A5-B1}

The healer mends:
  mods: [healing.yaml]
  map: {buildings: {A1-B1: healer}}
  red: {r1: pikemen at A1-B1}
  rules: |
    rule hurt:
        on start of game:
            wound(r1, 3)
  until: turn 2
  expect: {r1.strength: 7}

Deployment comes once:
  mods: [deployment.yaml]
  red: {r1: pikemen at A1-B1}
  blue: {b1: pikemen at A9-B9}
  steps:
    - orders: [deploy b1 A7-B9]
      refused: {deploy b1 A6-B9: has deployed}
    - orders: [end, deploy r1 A3-B1, end]
      expect: {turn: 1, phase: movement_1, r1.hex: A3-B1}

An army breaks:
  mods: [rout.yaml]
  red: {r1: archers at A1-B1}
  blue: {b1: slingers at A2-B1}
  dice: [7, 1, 1]
  orders: [shoot r1 b1]
  expect: {winner: red, b1.strength: 1}

The light may last:
  mods: [rout.yaml]
  turns: 1
  dice: [1, 5, 6, 1, 5, 5]
  until: end
  expect: {turn: 2}

A card calls two units:
  mods: [command_cards.yaml]
  start: {deck: {probe: 9}}
  red: {r1: pikemen at A1-B1, r2: pikemen at A3-B1, r3: pikemen at A5-B1}
  blue: {b1: rabble at A12-B12}
  steps:
    - refused: {end: play a card first}
    - orders: [play probe, call r1, call r2]
      expect: {window: nothing, red.hand: [probe, probe]}
      allowed: [move r1 A1-B2, end]
      refused: {move r3 A5-B2: has no orders}
