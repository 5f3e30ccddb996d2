# 3.2 Terrain and hexsides. A step costs the hex entered plus the hexside crossed.
kinds:
  terrain:
    fields:
      cost:
        type: number
        per: classes
        above: 0
        never: yes
        description: Movement points to enter it.
      defence: {type: whole number, default: 0, description: Added to defence and counted as cover.}
      blocks_sight: {type: flag, default: no, description: Whether it stops a line of sight.}
      high: {type: flag, default: no, description: It blocks sight even to or from a tower.}
      burns: {type: flag, default: no, description: Whether it can catch fire.}
      open: {type: flag, default: no, description: Cavalry can charge across it.}
      chargeable: {type: flag, default: no, description: Units in it can be charged.}
      firm: {type: flag, default: no, description: A barricade can be built on it.}
  hexsides:
    fields:
      cost:
        type: number
        per: classes
        minimum: 0
        never: yes
        description: Movement points to cross it.
      defence: {type: whole number, default: 0, description: Added if every attacker crosses it.}
      stops_zones: {type: flag, default: no, description: No zone of control reaches across it.}
      stops_charges: {type: flag, default: no, description: No charge goes across it.}

constants:
  stacking_limit: {value: 2, description: Units in a hex with no building., source: designed 6}
  zone_exit_cost: {value: 1, description: Extra movement to leave an enemy zone., source: designed 6}

terrain:
  clear:
    name: Clear
    symbol: "."
    cost: {foot: 1, mounted: 1}
    open: yes
    chargeable: yes
    firm: yes
    source: designed 3.2
  road:
    name: Road
    symbol: "="
    cost: {foot: 1, mounted: 1}
    open: yes
    chargeable: yes
    firm: yes
    source: designed 3.2
  field:
    name: Field
    symbol: "f"
    cost: {foot: 1, mounted: 2}
    burns: yes
    open: yes
    chargeable: yes
    source: designed 3.2
  orchard:
    name: Orchard
    symbol: "o"
    cost: {foot: 2, mounted: 2}
    defence: 1
    blocks_sight: yes
    burns: yes
    source: designed 3.2
  wood:
    name: Wood
    symbol: "w"
    cost: {foot: 2, mounted: 3}
    defence: 2
    blocks_sight: yes
    burns: yes
    source: designed 3.2
  hill:
    name: Hill
    symbol: "h"
    cost: {foot: 2, mounted: 2}
    defence: 2
    blocks_sight: yes
    high: yes
    chargeable: yes
    source: designed 3.2
  marsh:
    name: Marsh
    symbol: "m"
    cost: {foot: 3, mounted: never}
    source: designed 3.2
  pond:
    name: Pond
    symbol: "p"
    cost: {foot: never, mounted: never}
    source: designed 3.2
  built_up:
    name: Building
    description: What a hex counts as while a building stands in it.
    cost: {foot: 2, mounted: 3}
    blocks_sight: yes
    source: designed 3.2
  ruins:
    name: Ruins
    symbol: "r"
    cost: {foot: 2, mounted: 2}
    defence: 1
    source: designed 17.3

# Where a map gives one hexside two of these, the one lower in this list replaces the other.
hexsides:
  stream:
    name: Stream
    cost: {foot: 2, mounted: 3}
    defence: 2
    stops_zones: yes
    stops_charges: yes
    source: designed 3.2
  ford:
    name: Ford
    cost: {foot: 1, mounted: 1}
    defence: 1
    stops_charges: yes
    source: designed 3.2
  bridge:
    name: Bridge
    cost: {foot: 0, mounted: 0}
    defence: 1
    source: designed 3.2
