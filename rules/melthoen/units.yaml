# 1.6 Units: the fourteen types, and what a piece keeps track of in play.
kinds:
  classes:
    singular: class
    description: The ways of moving. Terrain and hexsides give a cost for each.
  missiles:
    singular: missile
    description: The sorts of missile that armour tells apart.
  weapons:
    singular: weapon
    description: What missile units shoot with.
    fields:
      range: {type: whole number, minimum: 1, description: The farthest shot in hexes.}
      missile: {type: missile, description: Which resistance counts against it.}
  units:
    fields:
      polish: {type: text, optional: yes, description: Its name in the rulebook.}
      strength: {type: whole number, minimum: 0, description: Its strength at the start.}
      movement: {type: whole number, minimum: 0, description: Movement points each turn.}
      class: {type: class, default: foot, description: How it moves.}
      resistance:
        type: whole number
        per: missiles
        default: 0
        description: Added to the score of a shot at it.
      endurance: {type: whole number, minimum: 0, description: Its chance in 100 to keep order.}
      loyalty: {type: whole number, minimum: 0, description: Its chance in 100 not to surrender.}
      weapon: {type: weapon, optional: yes, description: What it shoots with.}

variables:
  unit:
    strength: {type: whole number, minimum: 0, description: Take losses off it with `wound`.}
    moves_left: {type: number, default: 0, minimum: 0, description: Movement points not yet spent.}
    has_spent: {type: flag, default: no, description: It has spent movement points this phase.}
    has_attacked: {type: flag, default: no, description: It has attacked or charged this turn.}
    has_shot: {type: flag, default: no, description: It has shot this turn.}

classes:
  foot: {name: foot, source: printed 1.6}
  mounted: {name: mounted, source: printed 1.6}

missiles:
  arrows: {name: arrows and slingshot, source: printed 1.6}
  bolts: {name: bolts and javelins, source: printed 1.6}

weapons:
  crossbow: {range: 4, missile: bolts, source: {all: printed 1.6, range: designed 1.6}}
  javelin: {range: 2, missile: bolts, source: {all: printed 1.6, range: designed 1.6}}
  bow: {range: 5, missile: arrows, source: {all: printed 1.6, range: designed 1.6}}
  sling: {range: 3, missile: arrows, source: {all: printed 1.6, range: designed 1.6}}

units:
  heavy_cavalry:
    name: Heavy cavalry
    polish: Ciężka jazda
    strength: 9
    movement: 9
    class: mounted
    resistance: {arrows: -2, bolts: -1}
    endurance: 70
    loyalty: 80
    source: {all: printed 1.6, endurance: designed, loyalty: designed}
  horse_guard:
    name: Horse guard
    polish: Gwardia konna
    strength: 9
    movement: 9
    class: mounted
    resistance: {arrows: -2, bolts: -1}
    endurance: 80
    loyalty: 95
    source: {all: printed 1.6, endurance: designed, loyalty: designed}
  light_cavalry:
    name: Light cavalry
    polish: Lekka jazda
    strength: 6
    movement: 12
    class: mounted
    endurance: 55
    loyalty: 70
    source: {all: printed 1.6, endurance: designed, loyalty: designed}
  foot_guard:
    name: Foot guard
    polish: Gwardia piesza
    strength: 12
    movement: 4
    resistance: {arrows: -3, bolts: -1}
    endurance: 85
    loyalty: 95
    source: {all: printed 1.6, resistance.bolts: inferred 1.6, endurance: designed, loyalty: designed}
  heavy_infantry:
    name: Heavy infantry
    polish: Ciężka piechota
    strength: 12
    movement: 4
    resistance: {arrows: -2, bolts: -1}
    endurance: 70
    loyalty: 80
    source: {all: printed 1.6, endurance: designed, loyalty: designed}
  mercenaries:
    name: Mercenaries
    polish: Najemnicy
    strength: 10
    movement: 5
    endurance: 65
    loyalty: 45
    source: {all: printed 1.6, endurance: designed, loyalty: designed}
  pikemen:
    name: Pikemen
    polish: Pikinierzy
    strength: 9
    movement: 4
    endurance: 65
    loyalty: 75
    source: {all: printed 1.6, endurance: designed, loyalty: designed}
  light_infantry:
    name: Light infantry
    polish: Lekka piechota
    strength: 6
    movement: 6
    endurance: 55
    loyalty: 70
    source: {all: printed 1.6, endurance: designed, loyalty: designed}
  barbarians:
    name: Barbarians
    polish: Barbarzyńcy
    strength: 6
    movement: 6
    endurance: 70
    loyalty: 55
    source: {all: printed 1.6, endurance: designed, loyalty: designed}
  rabble:
    name: Rabble
    polish: Hołota
    strength: 4
    movement: 6
    endurance: 35
    loyalty: 40
    source: {all: printed 1.6, endurance: designed, loyalty: designed}
  crossbowmen:
    name: Crossbowmen
    polish: Kusznicy
    strength: 6
    movement: 5
    weapon: crossbow
    endurance: 50
    loyalty: 70
    source: {all: printed 1.6, endurance: designed, loyalty: designed}
  javelinmen:
    name: Javelinmen
    polish: Oszczepnicy
    strength: 5
    movement: 6
    weapon: javelin
    endurance: 50
    loyalty: 65
    source: {all: printed 1.6, endurance: designed, loyalty: designed}
  archers:
    name: Archers
    polish: Łucznicy
    strength: 4
    movement: 6
    weapon: bow
    endurance: 45
    loyalty: 70
    source: {all: printed 1.6, strength: inferred 1.6, endurance: designed, loyalty: designed}
  slingers:
    name: Slingers
    polish: Procarze
    strength: 3
    movement: 6
    weapon: sling
    endurance: 40
    loyalty: 60
    source: {all: printed 1.6, endurance: designed, loyalty: designed}
