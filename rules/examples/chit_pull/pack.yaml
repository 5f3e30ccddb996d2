# Regiments act in drawn order. Shows a cup to draw from, and rules that steer the turn.
pack: chit_pull
version: "1.0"
title: Chit pull
description: Regiments are drawn from a cup one at a time, and each moves, fights and rallies.
requires: [melthoen]

# Actions and rules find a phase by its tag, so these need nothing more than the base game's tags.
phases:
  draw: {name: Draw, before: weather, source: designed}
  chit_movement: {name: Movement, tags: [movement, drawn], after: draw, source: designed}
  chit_melee: {name: Melee, tags: [melee, drawn], after: chit_movement, source: designed}
  chit_rally: {name: Reorganisation, tags: [reorganisation, drawn], after: chit_melee, source: designed}
  fire: {after: chit_rally}

variables:
  game:
    # A chit is one piece of a regiment, and stands for all of it.
    cup: {type: list of unit, default: [], description: The chits not yet drawn., source: designed}
    chit: {type: unit, optional: yes, description: The chit last drawn., source: designed}
