# Facing. Shows a new variable on every piece, and rules that keep it up to date.
pack: flanks
version: "1.0"
title: Flanks
description: Units face one way, and are weak from the side and weaker from behind.
requires: [melthoen]

variables:
  unit:
    # A direction is drawn as an arrow. A scenario may give it: {type: pikemen, facing: NE}
    facing: {type: direction, optional: yes, description: Where it looks., source: designed}

constants:
  flank_factor: {value: 1.5, description: Multiplies an attack on a flank., source: designed}
  rear_factor: {value: 2, description: Multiplies an attack from behind., source: designed}
  turning_cost: {value: 1, description: Movement points to turn on the spot., source: designed}
