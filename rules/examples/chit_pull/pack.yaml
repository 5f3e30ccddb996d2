# Regiments act in drawn order. Shows a cup to draw from, and rules that steer the turn.
pack: chit_pull
version: "1.0"
title: Chit pull
description: Regiments are drawn from a cup one at a time, and each moves, fights and rallies.
requires: [melthoen]

phases:
  draw: {name: Draw, before: movement_1, source: designed}
  fire: {before: weather}  # out of the middle of the turn, so that it comes once

variables:
  game:
    # A chit is one piece of a regiment, and stands for all of it.
    cup: {type: list of unit, default: [], description: The chits not yet drawn., source: designed}
    chit: {type: unit, optional: yes, description: The chit last drawn., source: designed}
