# Mages, and the phases in which they cast.
kinds:
  units:
    fields:
      skill:
        type: whole number
        default: 0
        minimum: 0
        description: Its chance in 100 to cast an easy spell. Any piece with skill is a mage.
        source: designed
      mana:
        type: whole number
        default: 0
        minimum: 0
        description: Its mana at the start, which is also the most that it can hold.
        source: designed
      spellbook:
        type: list of spell
        optional: yes
        description: The only spells that it knows. Without one it knows all that it may.
        source: designed

variables:
  unit:
    mana:
      type: whole number
      minimum: 0
      description: What it has left to pay for spells.
      source: designed
      look: {show: corner, colour: "#3d5fc4", ink: white}
    has_cast: {type: flag, default: no, description: It has cast a spell this phase., source: designed}

units:
  mage:
    extends: commander
    name: Mage
    description: A commander who casts spells.
    tactics: 0
    authority: 5
    radius: 2
    skill: 85
    mana: 12
    source: designed
    look: {shape: mage}

phases:
  magic_1: {name: Magic, tags: [magic], player: 1, before: movement_1, source: designed}
  magic_2: {name: Magic, tags: [magic], player: 2, before: movement_2, source: designed}

constants:
  mana_regained: {value: 1, description: Mana that a mage regains each turn., source: designed}
