# 9 Melee, 10 Losses and 14 Charge: the figures.
tables:
  melee_table:
    name: Melee
    description: Strength lost by the attacker and the defender, by the roll and the odds.
    source: designed 9
    parts: [attacker, defender]
    columns: [1:3, 1:2, 1:1, 3:2, 2:1, 3:1, 4:1, 5:1]
    rows:
      1-2:   [4/0, 3/0, 3/1, 2/1, 2/1, 1/2, 1/2, 1/3]
      3-4:   [3/0, 3/1, 2/1, 2/2, 1/2, 1/3, 1/3, 0/4]
      5-6:   [3/1, 2/1, 1/1, 1/2, 1/2, 1/3, 0/4, 0/5]
      7-8:   [2/1, 1/1, 1/2, 1/2, 1/3, 0/4, 0/5, 0/6]
      9-10:  [1/1, 1/2, 1/3, 0/3, 0/4, 0/5, 0/6, 0/7]

constants:
  front_rank: {value: 2, description: How many units of one hex add their strength., source: designed 9}
  hopeless_odds: {value: 1/3, description: Below these odds defenders lose nothing., source: designed 9}
  cornered_loss: {value: 2, description: Lost by a unit that cannot retreat., source: designed 10}
  shortest_charge: {value: 2, description: The nearest target of a charge., source: designed 14}
  longest_charge: {value: 4, description: The farthest target of a charge., source: designed 14}
  charge_nerve: {value: 20, description: Added to endurance to start a charge., source: designed 14}

variables:
  game:
    attacked: {type: area, default: [], description: Hexes attacked or charged in this phase.}
  unit:
    frenzy_spent: {type: flag, default: no, description: It has made its one frenzied attack.}
    in_frenzy: {type: flag, default: no, description: It is making that attack now.}
