"""A rules engine for hex wargames in which the whole game is data."""
