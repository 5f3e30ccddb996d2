pack: siege
version: "1.0"
title: Siege engines
description: Catapults, which throw over woods and walls and sometimes overshoot.
requires: [melthoen]

kinds:
  engines:
    singular: engine
    description: Machines that throw stones.
    fields:
      shortest: {type: whole number, minimum: 1, description: The nearest that it can throw.}
      longest: {type: whole number, minimum: 1, description: The farthest that it can throw.}
      damage: {type: whole number, minimum: 0, description: Lost by each unit in the hex hit.}
  units:
    fields:
      engine: {type: engine, optional: yes, description: The machine that it works.}

engines:
  mangonel: {shortest: 3, longest: 7, damage: 2, source: designed}

units:
  catapult:
    name: Catapult
    strength: 3
    movement: 2
    endurance: 50
    loyalty: 70
    engine: mangonel
    source: designed
    look: {shape: artillery}
