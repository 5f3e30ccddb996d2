# 18 Victory. Each scenario lists its own aims under `victory`; an aim gives one of the fields
# from `destroy` to `win_when`.
kinds:
  victory:
    singular: aim
    description: What the sides fight for. With no aims, a side scores its opponent's losses.
    fields:
      side: {type: side, optional: yes, description: Whose aim it is. Without it every side has it.}
      points: {type: number, default: 1, description: What each thing counted is worth.}
      destroy: {type: flag, default: no, description: Counts each point of strength the enemy lost.}
      hold: {type: area, optional: yes, description: Counts each of these hexes that it held last.}
      burn: {type: area, optional: yes, description: Counts each of these hexes burning or in ruins.}
      save: {type: area, optional: yes, description: Counts each of these hexes that is neither burning nor in ruins.}
      capture: {type: flag, default: no, description: Counts each enemy commander captured.}
      lead_off: {type: flag, default: no, description: Counts each of its units that left the map.}
      count:
        type: code
        takes: "(side: Side) gives Number"
        optional: yes
        description: Counts whatever this formula gives.
      win_when:
        type: code
        takes: "(side: Side) gives Flag"
        optional: yes
        description: The side wins at once when this is so.

variables:
  hex:
    holder: {type: side, optional: yes, layer: holders, description: The last side with a unit here.}
  side:
    strength_lost: {type: whole number, default: 0, description: All the strength that it has lost.}
    commanders_lost: {type: whole number, default: 0, description: Its commanders who were captured.}
    units_led_off: {type: whole number, default: 0, description: Its units that have left the map.}
