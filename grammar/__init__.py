"""Rules text to syntax trees with positions."""
