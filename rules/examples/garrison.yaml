# The other reading of rule 1.1. Shows the smallest sort of mod: one file that replaces one rule.
pack: garrison
version: "1.0"
title: Garrison
description: A building's bonus counts for each unit that defends it, not once for the hex.
requires: [melthoen]

rules: |
  replace rule buildings_protect (inferred 1.1):
      "A building adds its bonus to the defence of each unit that holds it."
      add building_bonus(fight.hex) to defence

tests:
  Two units in the monastery get its 12 twice:
    phase: melee_1
    map: {buildings: {A5-B5: monastery}}
    red:
      r1: heavy_infantry at A4-B5
    blue:
      b1: light_infantry at A5-B5
      b2: light_infantry at A5-B5
    orders: [attack A5-B5]
    says: [12 against 36]
