# Siege guns. Shows a new unit, a new action with a table, and a marker on the map.
pack: cannon
version: "1.0"
title: Cannon
description: Each side gets a gun, which shoots far and batters buildings down, even masonry.
requires: [melthoen]

weapons:
  roundshot: {range: 7, missile: bolts, source: designed}

units:
  cannon:
    name: Cannon
    description: A gun and its crew. Slow, and nearly helpless in a melee.
    strength: 3
    movement: 3
    weapon: roundshot
    endurance: 50
    loyalty: 70
    source: designed
    look: {shape: cannon}

# A mod may add a field to a kind of the base game.
kinds:
  materials:
    fields:
      stoutness:
        type: whole number
        default: 2
        minimum: 1
        description: How many breaches bring such a building down.
        source: designed

materials:
  masonry: {stoutness: 4}

variables:
  hex:
    breaches:
      type: whole number
      default: 0
      description: Holes in the walls of its building.
      source: designed
      look: {colour: "#5a5048", ink: white}

constants:
  breach_weakness: {value: 3, description: Off a building's bonus for a breach., source: designed}

tables:
  battering_table:
    description: Breaches made, by K10 less the distance.
    source: designed
    rows: {0 or less: 0, 1-5: 1, 6 or more: 2}
