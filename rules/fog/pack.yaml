# Fog of war for any Melthoen scenario. docs/hidden.md explains what follows from `spots`.
pack: fog
version: "1.0"
title: Fog of war
description: >
  A side sees only the enemies that its own pieces can see. Woods, hills and buildings hide what is
  behind them, and a unit in cover is not seen until somebody comes close or it gives itself away.
requires: [melthoen]

constants:
  field_of_view: {value: 6, description: How far a piece sees in the open., source: designed}
  tower_view: {value: 9, description: How far it sees from a hill or a tower., source: designed}
  view_into_cover: {value: 2, description: How near it must be to see into cover., source: designed}
