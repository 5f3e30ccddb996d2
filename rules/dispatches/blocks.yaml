# 2 Blocks and 5 Battle.
kinds:
  units:
    fields:
      steps: {type: whole number, minimum: 1, description: The hits that it takes to destroy it.}
      movement: {type: whole number, minimum: 1, description: Movement points for a march.}
      hits_on: {type: list of symbol, default: [sword], description: The faces with which it hits.}
  symbols:
    singular: symbol
    description: What a face of the battle die shows.

variables:
  unit:
    steps: {type: whole number, minimum: 0, description: It rolls one die for each.}
    face_up:
      type: flag
      default: no
      secret: no
      description: It has fought, and has not marched since.
      look: {show: corner, label: face up, letters: "!", colour: white}
  side:
    steps_taken: {type: whole number, default: 0, description: Steps that it has cost the enemy.}

units:
  guard: {steps: 4, movement: 4, hits_on: [sword, crown], source: designed 2, look: {shape: crown}}
  foot: {steps: 3, movement: 4, source: designed 2, look: {shape: musket}}
  horse: {steps: 2, movement: 6, hits_on: [sword, crown], source: designed 2, look: {shape: cavalry}}
  picket:
    description: A few men and many campfires, to be taken for an army.
    steps: 1
    movement: 4
    source: designed 2
    look: {shape: moon}

symbols:
  sword: {source: designed 5}
  crown: {source: designed 5}
  blank: {source: designed 5}

dice:
  battle_die:
    description: Two swords, a crown and three blanks.
    faces: {sword: 2, crown: 1, blank: 3}
    source: designed 5
