# The marks that lasting spells leave. Each is set `for N turns`, so it ends by itself.
variables:
  unit:
    stone_skin:
      type: whole number
      default: 0
      description: Added to its defence, and taken off shots at it.
      source: designed
      look: {show: corner, colour: "#8a8780", ink: white}
    haste:
      type: whole number
      default: 0
      description: Added to its movement points.
      source: designed
      look: {show: corner, colour: "#2f9e6b", ink: white}
    emboldened:
      type: flag
      default: no
      description: It is shielded from fear.
      source: designed
      look: {show: corner, colour: "#f2c230", letters: C}
  hex:
    mired:
      type: flag
      default: no
      description: It is marsh only while a spell lasts.
      source: designed
      look: {shape: star, colour: "#7a4fb5", letters: "*"}
