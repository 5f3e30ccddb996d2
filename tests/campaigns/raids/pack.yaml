# A small game that has nothing of Melthoen's, with a campaign that uses every key.
pack: raids
requires: []
report: {strength: health}
dice: {D6: {sides: 6}}
terrain:
  sand: {symbol: .}
  sea: {symbol: "~"}
units:
  spears: {health: 2}
  riders: {health: 3}
kinds:
  units: {fields: {health: whole number}}
phases:
  first: {player: 1, tags: [main]}
  second: {player: 2, tags: [main]}
variables:
  unit:
    health: {type: whole number, minimum: 0}
    kills: {type: whole number, default: 0}
    tired: {type: flag, default: no}
  side:
    gold: {type: number, default: 0}
  game:
    year: {type: whole number, default: 1}
rules: |
  action strike during main:
      choose unit from my units where not unit.tired
      choose target from enemy units
      unit.tired = yes
      if roll D6 + unit.kills >= 4:
          target.health -= 1
          my side.gold += 1
          if target.health is 0:
              unit.kills += 1
              eliminate(target)
  rule rest:
      on start of turn:
          for unit in units:
              unit.tired = no
  rule scoring:
      add sum(side.units.health) to score
  rule water:
      set step_cost to never when hex is sea

campaigns:
  coast:
    name: The Coast
    story: Sails are seen.
    sides: {north: The north, south: The south}
    carry:
      survivors: yes
      unit: [kills, health]
      side: {gold: side.gold + (if won then 10 else 0)}
      game: {year: year + 1}
    battles:
      landing:
        sides: {north: raiders}
        next:
          north: {to: inland, story: The beach is taken.}
          again: {when: attempts < 3, to: landing}
          otherwise: repulsed
      inland:
        scenario: village
        story: The road leads to a village.
        mods: [scenarios/mods/relics.yaml]
        sides: {north: player 2, south: farmers}
        deploy: {north: camp}
        survivors_only: [f2]
        carry: {side: [relics]}
        next: {north: conquest}
      homeward: {scenario: landing, sides: {north: raiders}}
    endings:
      conquest: {winner: north, story: The coast has a new lord.}
      repulsed: {winner: south, name: Thrown back}
