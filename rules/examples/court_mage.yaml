# Gives player 1 a mage, in any scenario of the base game: melthoen run tithe --mod court_mage
pack: court_mage
version: "1.0"
title: A court mage
description: Player 1 gains a mage, who starts with the side's commander or its first unit.
requires: [magic]

sides:
  player 1:
    units:
      - {id: court_mage, type: mage, name: The court mage, skill: 80, mana: 10}
