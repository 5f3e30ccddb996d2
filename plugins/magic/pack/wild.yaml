# Wild magic: what a spell does when it fails on a roll of 91 or more.
kinds:
  wild_results:
    singular: wild_result
    description: What magic does when it runs wild.
    fields:
      effect: {type: code, takes: "(caster: Unit, casting: Casting)", description: What happens.}

constants:
  wild_roll: {value: 91, description: The least failed K100 roll that runs wild., source: designed}

tables:
  wild_table:
    name: Wild magic
    description: What happens, by K10.
    source: designed
    type: wild_result
    rows:
      1-2: backlash
      3-4: drained
      5: sudden_storm
      6: stray_fire
      7: quagmire
      8: wrong_side
      9-10: surge

wild_results:
  backlash:
    description: The unit of the mage's side that is nearest to him loses 2 strength.
    source: designed
    effect: |
      say "The spell lashes back"
      for unit in first(caster.side.units sorted by distance(caster, it), 1):
          wound(unit, 2)

  drained:
    description: The mage loses all his mana.
    source: designed
    effect: |
      say "All the mana drains out of {caster}"
      caster.mana = 0

  sudden_storm:
    description: A storm breaks.
    source: designed
    effect: |
      say "A storm breaks out of nowhere"
      weather = storm

  stray_fire:
    description: One of the three nearest hexes that burn, within 4 of the mage, catches fire.
    source: designed
    effect: |
      let fuel = within(caster, 4) where it is flammable
      let hex = pick from first(fuel sorted by distance(caster, it), 3)
      if hex exists:
          say "Stray sparks set fire to {hex}"
          ignite(hex)
      else:
          say "Stray sparks find nothing to burn"

  quagmire:
    description: The mage's hex and those around it turn into marsh for two turns.
    source: designed
    effect: |
      say "The earth heaves under {caster}"
      for hex in within(caster, 1) where hex is sinkable:
          sink(hex, 2)

  wrong_side:
    description: The nearest enemy unit gains stone skin.
    source: designed
    effect: |
      say "The power goes astray"
      for unit in first(enemy_units(caster.side) sorted by distance(caster, it), 1):
          say "The skin of {unit} turns hard as stone"
          unit.stone_skin = 3 for 2 turns

  surge:
    description: The spell works after all, but takes all the mage's mana.
    source: designed
    effect: |
      say "The spell tears loose, and takes all the mana of {caster} with it"
      caster.mana = 0
      take_effect(casting)
