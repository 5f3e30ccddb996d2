"""A game in play: its state, turns, orders, dice and odds."""
