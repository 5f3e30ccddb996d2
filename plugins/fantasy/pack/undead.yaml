# The skeleton army, and the figures for fear, decay and holy ground.
kinds:
  units:
    fields:
      undead:
        type: flag
        default: no
        description: It never tests, spreads fear, shuns holy ground and decays without a master.
        source: designed
  buildings:
    fields:
      holy:
        type: flag
        default: no
        description: Nobody is afraid in it, and the undead cannot enter.
        source: designed

buildings:
  monastery: {holy: yes, source: {holy: designed}}
  temple: {holy: yes, source: {holy: designed}}

units:
  skeleton_warriors:
    name: Skeleton warriors
    undead: yes
    strength: 7
    movement: 5
    resistance: {arrows: -3, bolts: -1}
    endurance: 100
    loyalty: 100
    source: designed
    look: {shape: skeleton}
  skeleton_archers:
    extends: skeleton_warriors
    name: Skeleton archers
    strength: 4
    weapon: bow
    source: designed
    look: {shape: bow}
  skeleton_riders:
    extends: skeleton_warriors
    name: Skeleton riders
    strength: 6
    movement: 9
    class: mounted
    source: designed
    look: {shape: cavalry}
  necromancer:
    extends: mage
    name: Necromancer
    description: A mage who holds the dead together within his radius.
    undead: yes
    authority: 0
    radius: 5
    source: designed
    look: {shape: necromancer}

variables:
  unit:
    has_met_the_dead:
      type: flag
      default: no
      description: The undead have come next to it before.
      source: designed
  hex:
    graves:
      type: whole number
      default: 0
      minimum: 0
      layer: graves
      description: How many units have fallen here and not been raised.
      source: designed
      look: {shape: cross, colour: "#5b5560", letters: "t"}

constants:
  fear_penalty: {value: 10, description: Off endurance in a test of fear., source: designed}
  decay: {value: 1, description: Lost each turn by undead with no necromancer near., source: designed}
