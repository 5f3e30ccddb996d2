# The rulebook's surviving pages say nothing of campaigns. All of this one is designed.
pack: crown_and_valley
version: "1.0"
title: Crown and Valley
description: Melthoen's five scenarios as one war, in which those who live through a battle harden.
requires: [melthoen]

variables:
  unit:
    experience:
      type: whole number
      default: 0
      minimum: 0
      maximum: 3
      description: How many battles it has come through.
      look: {show: corner, colour: "#e8bc4a"}
      source: designed

constants:
  veteran_nerve: {value: 5, description: Added to endurance for each battle., source: designed}
  veteran_battles: {value: 2, description: The battles that make a veteran., source: designed}
  veteran_edge: {value: 1, description: What a veteran adds in a melee., source: designed}
