# Snow and ice. Shows how much a mod can do by changing figures: only the thin ice needs a rule.
pack: winter
version: "1.0"
title: Winter
description: Snow falls in place of rain and slows everyone. Streams, ponds and marshes are frozen.
requires: [melthoen]

variables:
  game:
    weather: {default: snow}  # unless the scenario starts with another

weather:
  snow:
    extends: rain
    next: {1-2: clear, 3: fog, 4-8: snow, 9-10: blizzard}
    mud: 0
    source: designed
    look: {shape: snowflake}
  blizzard:
    extends: storm
    next: {1-2: windy, 3-7: snow, 8-10: blizzard}
    mud: 0
    sight: 1
    source: designed
    look: {shape: snowflake}
  # A range cuts into the ranges of the base game, and the rest stay.
  clear: {next: {6-7: snow}}
  windy: {next: {8-10: snow}}
  fog: {next: {10: snow}}
  rain: {next: {5-10: snow}}
  storm: {next: {3-10: snow}}

terrain:
  clear: {look: {colour: "#f1f4f6", ink: "#9fb1bf", pattern: snow}}
  field: {burns: no, source: {burns: designed}, look: {colour: "#e6e2d6", pattern: snow}}
  orchard: {look: {colour: "#e4eae6", ink: "#a9b5a6"}}
  wood: {look: {colour: "#cbd9d2", ink: "#4f7264", pattern: pines}}
  hill: {look: {colour: "#dde2e8", ink: "#7d8a99"}}
  built_up: {look: {colour: "#e6e6e2"}}
  road: {look: {colour: "#d6ccbb"}}
  marsh:
    name: Frozen marsh
    cost: {foot: 1, mounted: 2}
    source: designed
    look: {colour: "#dbe6e4", ink: "#8a9a8c"}
  pond:
    name: Frozen pond
    cost: {foot: 1, mounted: 1}
    source: designed
    look: {colour: "#cde6f2"}

hexsides:
  stream:
    name: Frozen stream
    cost: {foot: 0, mounted: 1}
    defence: 0
    stops_zones: no
    source: designed
    look: {colour: "#cde6f2", ink: "#86b4cc"}
  ford: {cost: 0, defence: 0, source: designed}

constants:
  snow_toil: {value: 1, description: Movement points lost while snow falls., source: designed}
  ice_breaks_on: {value: 8, description: The least K10 roll that breaks the ice., source: designed}
