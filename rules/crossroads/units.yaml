# 2 Units. A counter has a full face and a reduced one; a battery has only the first.
kinds:
  states:
    singular: state
    description: Which face of a counter is up.
  units:
    fields:
      strength: {type: whole number, minimum: 1, description: Its strength when full.}
      reduced_strength:
        type: whole number
        optional: yes
        minimum: 1
        description: Its strength after one step is lost. Without it, one step destroys it.
      movement: {type: whole number, minimum: 0, description: Movement points each turn.}
      range: {type: whole number, default: 1, minimum: 1, description: How far it attacks.}
      horse: {type: flag, default: no, description: Whether it is cavalry.}

variables:
  unit:
    strength: {type: whole number, minimum: 0, description: What it counts for in battle.}
    state: {type: state, default: full, description: Which face is up.}
    has_marched: {type: flag, default: no, description: It has moved or rested this turn.}
    has_fought: {type: flag, default: no, description: It has attacked this turn.}
    was_attacked: {type: flag, default: no, description: It has been attacked in this phase.}

states:
  full: {source: designed 2, look: {colour: white}}
  reduced: {source: designed 2, look: {colour: "#f5d565"}}

units:
  grenadiers:
    {strength: 6, reduced_strength: 3, movement: 3, source: designed 2, look: {shape: infantry}}
  musketeers:
    {strength: 4, reduced_strength: 2, movement: 3, source: designed 2, look: {shape: musket}}
  militia:
    {strength: 3, reduced_strength: 1, movement: 4, source: designed 2, look: {shape: pitchfork}}
  cuirassiers:
    strength: 5
    reduced_strength: 3
    movement: 5
    horse: yes
    source: designed 2
    look: {shape: knight}
  hussars:
    strength: 3
    reduced_strength: 2
    movement: 6
    horse: yes
    source: designed 2
    look: {shape: cavalry}
  guns: {strength: 3, movement: 3, range: 3, source: designed 2, look: {shape: cannon}}
