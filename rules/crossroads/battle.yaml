# 5 Battle: the odds table and what its results mean.
kinds:
  results:
    singular: result
    description: How an attack can end.
    fields:
      attacker_steps: {type: whole number, default: 0, description: Lost by the strongest attacker.}
      defender_steps: {type: whole number, default: 0, description: Lost by the defender.}
      attackers_retreat: {type: flag, default: no, description: Those next to the defender retreat.}
      defender_retreats: {type: flag, default: no, description: The defender retreats.}

results:
  AL: {name: a bloody repulse, attacker_steps: 1, attackers_retreat: yes, source: designed 5}
  AR: {name: a repulse, attackers_retreat: yes, source: designed 5}
  ST: {name: a stand-off, source: designed 5}
  EX: {name: an exchange, attacker_steps: 1, defender_steps: 1, source: designed 5}
  DR: {name: a retreat, defender_retreats: yes, source: designed 5}
  DL: {name: a rout, defender_steps: 1, defender_retreats: yes, source: designed 5}

tables:
  battle_table:
    name: Battle
    description: The result of an attack, by the roll and the odds.
    source: designed 5
    type: result
    columns: [1:2, 1:1, 3:2, 2:1, 3:1, 4:1]
    rows:
      1:     [AL,  AL,  AR,  AR,  EX,  EX]
      2:     [AL,  AR,  ST,  EX,  DR,  DR]
      3:     [AR,  ST,  EX,  DR,  DR,  DL]
      4:     [AR,  EX,  DR,  DR,  DL,  DL]
      5:     [ST,  DR,  DR,  DL,  DL,  DL]
      6:     [DR,  DR,  DL,  DL,  DL,  DL]

constants:
  worst_odds: {value: 1/2, description: No attack is made at less., source: designed 5}
