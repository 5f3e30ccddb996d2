"""The generic engine. It knows hexes, pieces, phases and dice, and no game."""
