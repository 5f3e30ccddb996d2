# A second game, which shares nothing with Melthoen but the engine. All of it is designed.
pack: crossroads
version: "1.0"
title: Crossroads
description: >
  Horse and musket for three armies, each the enemy of the other two. A hex is about 400 metres,
  a unit a brigade or a battery, and a turn three hours.
requires: []
conflicts: [melthoen]

grid: {tops: pointy, shifted: even, labels: "{column:02}{row:02}"}

report: {strength: strength, state: state}

dice:
  D6: {sides: 6, description: One six-sided die., source: designed 1}

phases:
  march_1: {name: March, tags: [march], player: 1, source: designed 1}
  battle_1: {name: Battle, tags: [battle], player: 1, source: designed 1}
  march_2: {name: March, tags: [march], player: 2, source: designed 1}
  battle_2: {name: Battle, tags: [battle], player: 2, source: designed 1}
  march_3: {name: March, tags: [march], player: 3, source: designed 1}
  battle_3: {name: Battle, tags: [battle], player: 3, source: designed 1}
