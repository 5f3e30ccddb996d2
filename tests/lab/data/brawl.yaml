# A whole game in a few lines, which plays in a millisecond. Red gains by striking first.
scenario: brawl
title: A brawl
requires: []
turns: 3
report: {strength: strength}
kinds:
  units:
    fields:
      strength: {type: whole number, default: 4}
variables:
  unit:
    strength: {type: whole number, minimum: 0}
    has_struck: {type: flag, default: no}
  side:
    hits: {type: whole number, default: 0}
constants:
  recoil: 0
dice:
  D3: {sides: 3}
terrain:
  floor: {symbol: "."}
units:
  reds: {name: Redcoats}
  blues: {name: Bluecoats}
phases:
  first: {tags: [fight], player: 1}
  second: {tags: [fight], player: 2}
map:
  rows: [". .", ". ."]
sides:
  red:
    units:
      - {id: r1, type: reds, at: "0101"}
      - {id: r2, type: reds, at: "0102"}
  blue:
    units:
      - {id: b1, type: blues, at: "0201"}
      - {id: b2, type: blues, at: "0202"}
rules: |
  value blow(unit) = 0

  procedure hurt(unit, points: Number):
      unit.strength -= points
      if unit.strength <= 0:
          eliminate(unit)

  action strike during fight:
      choose unit from my units
      choose target from enemy units
      unit.has_struck = yes
      unit.side.hits += 1
      hurt(target, roll D3 + blow(unit))
      hurt(unit, recoil)

  action yield during fight:
      "Nobody ever does."
      choose unit from my units where unit.strength > 100
      withdraw(unit)

  rule once_a_turn:
      forbid strike when unit.has_struck

  rule breath_returns:
      on start of turn:
          for unit in all units:
              unit.has_struck = no

  rule strength_scores:
      add sum(unit.strength for unit in side.units) to score

  rule giants_hit_hard:
      "No piece is this strong."
      add 1 to blow when unit.strength > 100

  value swagger(side) = side.hits

  rule bots_swagger:
      multiply swagger by 2

  rule bots_like_to_hit:
      add swagger(side) to prospects
