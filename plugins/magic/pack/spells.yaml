# The spells. One is cast with `cast MAGE SPELL` and then whatever its `target` asks for.
kinds:
  spell_targets:
    singular: spell_target
    description: What the order for a spell names.
  spells:
    singular: spell
    description: What mages cast.
    fields:
      cost: {type: whole number, minimum: 0, description: The mana that it takes.}
      range: {type: whole number, minimum: 0, description: How far from the mage it can be aimed.}
      difficulty: {type: whole number, default: 0, description: Taken off the mage's skill.}
      target: {type: spell_target, description: What it is aimed at.}
      needs_sight: {type: flag, default: yes, description: The mage must see what it is aimed at.}
      power: {type: whole number, default: 1, description: How strong its effect is.}
      radius: {type: whole number, default: 0, minimum: 0, description: How far its effect spreads.}
      duration: {type: whole number, default: 1, minimum: 1, description: How many turns it lasts.}
      known_by:
        type: code
        takes: "(caster: Unit) gives Flag"
        optional: yes
        description: Which mages know it. Without this, all do.
      suits:
        type: code
        takes: "(caster: Unit, target: Unit, hex: Hex, sky: Weather, direction: Direction) gives Flag"
        optional: yes
        description: Where it would do something. It is offered, and allowed, nowhere else.
      needs:
        type: text
        default: a target that suits it
        description: The same in words, for a refusal.
      promising:
        type: code
        takes: "(caster: Unit, target: Unit, hex: Hex, sky: Weather, direction: Direction) gives Flag"
        optional: yes
        description: Which of its legal casts a bot should try. No rule of play reads it.
      effect:
        type: code
        takes: "(caster: Unit, target: Unit, hex: Hex, sky: Weather, direction: Direction)"
        description: What it does when it works.

spell_targets:
  hex: {name: a hex, description: The code knows it as `hex`., source: designed}
  friend: {name: a unit of the mage's side, description: The code knows it as `target`., source: designed}
  enemy: {name: an enemy unit, description: The code knows it as `target`., source: designed}
  direction: {name: a direction, description: The code knows it as `direction`., source: designed}
  weather:
    name: a weather and a wind
    description: The code knows them as `sky` and `direction`.
    source: designed
  caster: {name: the mage himself, description: The order names nothing more., source: designed}

spells:
  fireball:
    description: Every unit in a hex loses strength, and the hex catches fire if it can.
    source: designed
    cost: 6
    range: 4
    difficulty: 15
    target: hex
    power: 2
    needs: a hex that holds an enemy unit or can catch fire
    suits: hex in enemy_hexes(caster.side) or hex is flammable
    promising: hex in enemy_hexes(caster.side) + kindling(caster.side)
    effect: |
      say "A ball of fire bursts in {hex}"
      for unit in hex.units:
          wound(unit, spell.power)
      if hex is flammable:
          say "{hex} catches fire"
          ignite(hex)

  lightning:
    description: One unit loses strength, and twice as much in a storm.
    source: designed
    cost: 3
    range: 6
    difficulty: 10
    target: enemy
    power: 2
    effect: |
      say "Lightning strikes {target}"
      wound(target, if weather is storm then 2 * spell.power else spell.power)

  call_weather:
    description: Sets the weather and the wind.
    source: designed
    cost: 2
    range: 0
    difficulty: 10
    target: weather
    needs: a change in the weather or the wind
    suits: sky is not weather or direction is not wind
    promising: direction is wind
    effect: |
      weather = sky
      wind = direction
      say "The weather is {weather}, and the wind blows to the {wind}"

  courage:
    description: Friends in and around a hex rally a step, and are shielded from fear.
    source: designed
    cost: 3
    range: 4
    target: hex
    needs_sight: no
    radius: 1
    duration: 2
    needs: a hex with a unit of the mage's side, and one there or nearby that lacks courage
    suits: |
      hex in area(caster.side.units)
          and any(friends_near(caster.side, hex, spell.radius) where it is faint_hearted)
    promising: any(hex.units where it is disorganised or facing(it, 3))
    effect: |
      let heartened = within(hex, spell.radius)
      let friends = caster.side.units where it.hex in heartened and it is not fearless
      say "Courage fills {friends}"
      for unit in friends:
          recover(unit)
          unit.emboldened = yes for spell.duration turns

  stone_skin:
    description: A unit adds to its defence, and as much comes off every shot at it.
    source: designed
    cost: 2
    range: 4
    target: friend
    needs_sight: no
    power: 3
    duration: 2
    needs: a unit that is not under it already
    suits: target.stone_skin is 0
    promising: facing(target, 2)
    effect: |
      say "The skin of {target} turns hard as stone"
      target.stone_skin = spell.power for spell.duration turns

  haste:
    description: A unit has more movement points this turn.
    source: designed
    cost: 1
    range: 6
    target: friend
    needs_sight: no
    power: 3
    needs: a unit that is not panicked, or hastened already
    suits: target.haste is 0 and target is not panicked
    promising: just_short(target, spell.power)
    effect: |
      say "{target} is hastened"
      target.haste = spell.power for spell.duration turns

  mire:
    description: A hex turns into marsh for a time.
    source: designed
    cost: 2
    range: 5
    difficulty: 5
    target: hex
    duration: 3
    needs: dry ground with no building or fire, within 3 hexes of an enemy unit
    suits: hex in near_enemies(caster.side, 3) and hex is sinkable
    promising: distance(hex, enemy_hexes(caster.side)) is 1 and distance(hex, caster.side.units) <= 2
    effect: sink(hex, spell.duration)

  dispel:
    description: Ends the lasting spells in and around a hex, whoever cast them.
    source: designed
    cost: 2
    range: 6
    difficulty: 10
    target: hex
    needs_sight: no
    radius: 1
    needs: a hex that is under a lasting spell, or holds a piece that is
    suits: hex is enchanted
    effect: |
      for near in within(hex, spell.radius) where near is enchanted:
          say "The spells in {near} come undone"
          expire(near)
          for piece in near.pieces:
              expire(piece)
