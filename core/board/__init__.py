"""Hex geometry and pathfinding."""
