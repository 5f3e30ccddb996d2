"""Shipped plugins, built on the public API like any other."""
