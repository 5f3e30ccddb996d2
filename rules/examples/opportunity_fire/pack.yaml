# The other side reacts to a move. Shows `on enter`, `halt`, and a window for the side not moving.
pack: opportunity_fire
version: "1.0"
title: Opportunity fire
description: Missile units may shoot at an enemy who moves close to them, in the enemy's own phase.
requires: [melthoen]

variables:
  unit:
    has_reacted: {type: flag, default: no, description: It has fired on a mover., source: designed}
    was_sighted: {type: flag, default: no, description: Its move was halted., source: designed}

constants:
  reaction_range: {value: 3, description: The farthest shot at a mover., source: designed}
  reaction_haste: {value: 1, description: Off the score of such a shot., source: designed}
