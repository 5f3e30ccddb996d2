# Lines of supply. Shows areas, and finding all that a path can reach.
pack: supply
version: "1.0"
title: Supply
description: A unit with no path over open ground to its home edge fights badly and loses heart.
requires: [melthoen]

variables:
  unit:
    cut_off:
      type: flag
      default: no
      description: It had no line of supply when it was last checked.
      source: designed
      look: {show: banner, label: cut off, colour: "#7a1f1f", ink: white}

constants:
  want_of_supply: {value: 15, description: Off endurance and loyalty when cut off., source: designed}
