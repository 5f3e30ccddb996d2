# How things are drawn. Nothing here changes play, and all of it is designed.
terrain:
  clear: {look: {colour: "#dfe0b0", ink: "#6f7d3e", pattern: grass}}
  road: {look: {colour: "#e9d2a0", ink: "#8d6d3f", linked: yes, over: clear}}
  field: {look: {colour: "#e9d283", ink: "#a4823a", pattern: furrows, over: clear}}
  orchard: {look: {colour: "#c6d590", ink: "#7fa950", pattern: orchard, over: clear}}
  wood: {look: {colour: "#87a866", ink: "#49793f", pattern: trees, over: clear}}
  hill: {look: {colour: "#dabf8c", ink: "#85643a", pattern: hills, over: clear}}
  marsh: {look: {colour: "#b9d1b4", ink: "#4b7355", pattern: reeds, over: clear}}
  pond: {look: {colour: "#84b9d6", pattern: water, over: clear}}
  built_up: {look: {colour: "#e2d3ab", pattern: plain, over: clear}}
  ruins: {look: {colour: "#aaa293", ink: "#645c54", pattern: rubble, over: clear}}

hexsides:
  stream: {look: {colour: "#74b0d6", ink: "#3f7ba3", shape: stream, letters: "~"}}
  ford: {look: {colour: "#dcd6b4", ink: "#5d5a4c", shape: ford, over: stream, letters: ":"}}
  bridge: {look: {colour: "#cfa66b", ink: "#4d3822", shape: bridge, over: stream, letters: "#"}}

variables:
  hex:
    building: {look: {shape: house, letters: "+{defence}"}}
    barricade: {look: {shape: stakes, letters: "x"}}
    fire: {look: {shape: flames, letters: "!"}}
    holder: {look: {label: held}}
    lit_on_turn: {look: {show: nowhere}}
  unit:
    moves_left: {look: {show: right, label: moves left}}
    has_spent: {look: {show: nowhere}}
    entry: {look: {show: nowhere}}
  side:
    barricades: {look: {show: status, label: barricades left}}
  game:
    weather: {look: {show: status}}
    wind: {look: {show: status}}

weather:
  clear: {look: {shape: sun}}
  windy: {look: {shape: wind}}
  rain: {look: {shape: rain}}
  storm: {look: {shape: storm}}
  fog: {look: {shape: fog}}

# A building takes its roof (colour) and walls (ink) from its material.
materials:
  wood: {look: {colour: "#b48a48", ink: "#dcbf8e"}}
  masonry: {look: {colour: "#b84f38", ink: "#e9e6dd"}}

buildings:
  monastery: {look: {shape: abbey}}
  temple: {look: {shape: temple}}
  tower_fajir: {look: {shape: tower}}
  tower_ulgor: {look: {shape: tower}}
  tower_morth: {look: {shape: tower}}
  courier_post: {look: {shape: inn}}
  town_hall: {look: {shape: hall}}
  lathos_manor: {look: {shape: hall}}
  smithy: {look: {shape: forge}}
  smokehouse: {look: {shape: forge}}
  windmill: {look: {shape: windmill}}
  mill: {look: {shape: watermill}}
  inn: {look: {shape: inn}}
  tomski_cottage: {look: {shape: cottage}}
  turih_cottage: {look: {shape: cottage}}
  kurth_hut: {look: {shape: cottage}}
  healer: {look: {shape: cottage}}
  stable: {look: {shape: barn}}
  inn_stable: {look: {shape: barn}}
  farmhands_stable: {look: {shape: barn}}
  healer_store: {look: {shape: barn}}
  cobbler_ruin: {look: {shape: ruin}}
  potter_ruin: {look: {shape: ruin}}
  wheelwright_ruin: {look: {shape: ruin}}

# A mod's unit with no shape of its own takes that of its weapon, or else of its class.
classes:
  foot: {look: {shape: sword}}
  mounted: {look: {shape: cavalry}}

weapons:
  crossbow: {look: {shape: crossbow}}
  javelin: {look: {shape: javelins}}
  bow: {look: {shape: bow}}
  sling: {look: {shape: sling}}

units:
  heavy_cavalry: {look: {shape: lancer}}
  horse_guard: {look: {shape: knight}}
  light_cavalry: {look: {shape: cavalry}}
  foot_guard: {look: {shape: shield}}
  heavy_infantry: {look: {shape: helmet}}
  mercenaries: {look: {shape: swords}}
  pikemen: {look: {shape: pikes}}
  light_infantry: {look: {shape: sword}}
  barbarians: {look: {shape: axe}}
  rabble: {look: {shape: pitchfork}}
  crossbowmen: {look: {shape: crossbow}}
  javelinmen: {look: {shape: javelins}}
  archers: {look: {shape: bow}}
  slingers: {look: {shape: sling}}
  commander: {look: {shape: commander}}

states:
  ordered: {look: {colour: white}}
  dispersed: {look: {colour: "#f5d565"}}
  panicked: {look: {colour: "#2a2420", ink: "#ffb347"}}
