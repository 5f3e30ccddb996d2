"""Maps in the formats of the Tiled editor."""
