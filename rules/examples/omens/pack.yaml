# A deck of event cards. Shows a new kind of record whose fields hold rules.
pack: omens
version: "1.0"
title: Omens
description: Each turn each side draws a card. Some happen at once, and some are kept to play.
requires: [melthoen]

kinds:
  omens:
    singular: omen
    description: The event cards. One with an `effect` is kept until it is played on a unit.
    fields:
      copies: {type: whole number, default: 1, minimum: 0, description: How many the deck holds.}
      happens:
        type: code
        takes: "(side)"
        optional: yes
        description: What happens at once to the side that draws it.
      suits:
        type: code
        takes: "(side, unit) gives Flag"
        default: unit.side is side
        description: Which units it can be played on.
      effect: {type: code, takes: "(unit)", optional: yes, description: What playing it does.}

variables:
  game:
    deck: {type: list of omen, default: [], description: The cards not yet drawn., source: designed}
  side:
    spirits: {type: whole number, default: 0, description: Added to endurance., source: designed}
    portents:
      type: list of omen
      default: []
      description: The cards that it keeps.
      source: designed
      look: {show: status}

constants:
  most_portents: {value: 3, description: A side that keeps this many draws no card., source: designed}
