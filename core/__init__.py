"""The generic engine. It knows hexes, pieces, phases and dice, and no game."""

VERSION = "1.1.0"
"""Of the whole project: pyproject.toml reads it from here."""
