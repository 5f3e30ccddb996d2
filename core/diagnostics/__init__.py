"""Telling a modder what is wrong: the place, the cause and the likely fix."""
