# The base game. Only the rulebook's first pages survive, so everything in this pack is marked:
#   printed   stated in those pages
#   inferred  our best reading of a damaged or ambiguous passage
#   designed  ours, filling a gap
pack: melthoen
version: "1.0"
title: Melthoen
description: >
  An unofficial reconstruction of the Polish hex wargame of medieval battles, whose rules are
  credited to Robert Sypek and a co-author. A hex is about 50 metres, a unit 50 men and a turn
  15 minutes.
requires: []

# Two coordinates are printed; that A is the row and B the column is inferred; the shape is designed.
grid: {tops: flat, shifted: even, labels: "A{row}-B{column}"}

report: {strength: strength, state: state}

dice:
  K10:
    sides: 10
    description: One ten-sided die. A lone 0 reads as 10.
    source: {all: printed 1.3, description: inferred 1.3}
  K100:
    sides: 10
    count: 2
    digits: yes
    description: Two rolls, tens and then units. Two zeros make 100.
    source: printed 1.3
