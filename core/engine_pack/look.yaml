# What a `look:` may hold. Any record and any variable may have one, and every field is optional.
# A look changes only pictures and text, never play.
look_fields:
  colour: {type: text, optional: yes, description: 'Its main colour, as a name or like "#6b8e4e".'}
  ink: {type: text, optional: yes, description: The colour of what is drawn on top of that.}
  pattern:
    type: text
    optional: yes
    description: The texture of a terrain, or the band on a side's counters.
  shape:
    type: text
    optional: yes
    description: A ready-made picture for a counter or marker, or the line for a hexside or link.
  art:
    type: text
    optional: yes
    description: A picture of your own instead, as SVG path data in a square from 0 to 100.
  letters: {type: text, optional: yes, description: Up to three characters that stand for it.}
  label: {type: text, optional: yes, description: What to write for it instead of its name.}
  linked:
    type: flag
    optional: yes
    description: Draws a terrain as a track that joins the neighbouring hexes of its kind.
  over:
    type: text
    optional: yes
    description: The id of the terrain or hexside that is drawn underneath it.
  show:
    type: text
    optional: yes
    description: >
      Where a variable shows: `map` for a hex's; `left`, `right`, `corner`, `banner` or `edge`
      for a unit's; `status` for the game's or a side's; or `nowhere`.
