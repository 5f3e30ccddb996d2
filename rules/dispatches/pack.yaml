# A game of cards and blocks, which shares nothing with Melthoen but the engine. All of it is designed.
pack: dispatches
version: "1.0"
title: Dispatches
description: >
  Two armies face each other across a river. A general can order only those whom the dispatch in
  hand will reach, and learns what an enemy block is only by fighting it.
requires: []
conflicts: [melthoen, crossroads]

grid: {tops: pointy, shifted: even, labels: "{column:02}{row:02}"}

report: {strength: steps}

phases:
  command_1: {name: Command, tags: [command], player: 1, source: designed 1}
  command_2: {name: Command, tags: [command], player: 2, source: designed 1}
