"""The rules in sentences, for a player. All of it is made from the syntax trees, for any game."""
