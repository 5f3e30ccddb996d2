"""Shipped scenarios and maps: data only."""
