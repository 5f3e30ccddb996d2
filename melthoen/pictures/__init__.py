"""Pictures of a board, as SVG or as text, drawn from the `look` entries of its packs."""
