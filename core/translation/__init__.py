"""Telling a game in another language, from gettext's `.po` files."""
