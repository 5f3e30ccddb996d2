# 8 Commanders and 1.5 regiments. That both exist is printed; how they work is ours.
kinds:
  regiments:
    singular: regiment
    description: Bodies of units that share a commander. A scenario lists its own.
  units:
    fields:
      regiment: {type: regiment, optional: yes, description: The regiment that it belongs to.}
      tactics:
        type: whole number
        default: 0
        minimum: 0
        maximum: 2
        description: What a commander adds to the melee roll.
      authority:
        type: whole number
        default: 0
        minimum: 0
        maximum: 30
        description: What a commander adds to endurance and loyalty.
      radius: {type: whole number, default: 0, minimum: 0, description: How far a commander helps.}

units:
  commander:
    name: Commander
    description: A leader with a name and coefficients. He has no strength and no zone.
    fights: no
    strength: 0
    movement: 10
    endurance: 100
    loyalty: 100
    tactics: 1
    authority: 10
    radius: 3
    source: designed 8

constants:
  escape_roll: {value: 4, description: The least K10 roll for a commander to escape., source: designed 8}
