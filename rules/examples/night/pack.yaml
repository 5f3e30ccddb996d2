# Darkness. Shows a new phase, a new action, and a variable that counts down.
pack: night
version: "1.0"
title: Night
description: Night falls on turn 2. Sight is short and nerves are weak, except by torchlight.
requires: [melthoen]

phases:
  watch: {name: Watch, before: movement_1, source: designed}  # no actions, so it runs by itself

variables:
  game:
    dark:
      type: flag
      default: no
      description: It is night.
      source: designed
      look: {show: status, shape: moon}
  unit:
    torches:
      type: whole number
      default: 0
      minimum: 0
      description: How many more turns its torches burn.
      source: designed
      look: {show: corner, shape: flames, colour: orange}

constants:
  nightfall: {value: 2, description: The turn on which it gets dark., source: designed}
  night_sight: {value: 1, description: How far anyone sees into the dark., source: designed}
  night_dread: {value: 15, description: Off the endurance of a unit in the dark., source: designed}
  torch_cost: {value: 1, description: Movement points to light torches., source: designed}
  torch_turns: {value: 3, description: How long torches burn., source: designed}
