# The necromancer's two spells, the one that answers them, and one more way for magic to run wild.
spells:
  raise_dead:
    description: Skeleton warriors rise where a unit fell, or beside it if there is no room.
    source: designed
    cost: 3
    range: 4
    difficulty: 10
    target: hex
    needs_sight: no
    power: 4
    known_by: caster is necromancer
    needs: a hex where a unit fell, off holy ground, with room in it or next to it
    suits: hex.graves > 0 and hex not in holy_ground and rising_place(caster.side, hex) exists
    effect: rise(caster.side, hex, spell.power)

  terror:
    description: The three nearest living enemies in a cone test endurance at -20.
    source: designed
    cost: 2
    range: 4
    difficulty: 10
    target: direction
    power: 20
    known_by: caster is necromancer
    needs: an enemy unit that can be afraid, within range in that direction
    suits: terrified_by(caster, direction, spell_range(caster, spell)) is not empty
    effect: |
      for unit in terrified_by(caster, direction, spell_range(caster, spell)):
          if not masters_fear(unit, spell.power):
              disorder(unit)

  banish:
    description: An undead unit loses much of its strength.
    source: designed
    cost: 4
    range: 2
    difficulty: 15
    target: enemy
    power: 4
    known_by: not caster.undead
    needs: an undead unit
    suits: target.undead
    effect: |
      say "A white light falls on {target}"
      wound(target, spell.power)

constants:
  terror_victims: {value: 3, description: The most units that terror touches., source: designed}

wild_results:
  the_dead_rise:
    description: >
      Skeleton warriors of strength 4 rise for the other side, from the nearest grave within 4 of
      the mage or else beside him.
    source: designed
    effect: |
      let grave = first(within(caster, 4) with graves sorted by distance(caster, it))
      for side in first(enemy_sides(caster.side), 1):
          rise(side, grave otherwise caster.hex, 4)

tables:
  wild_table: {rows: {10: the_dead_rise}}
