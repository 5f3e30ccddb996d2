"""Shipped packs: data only."""
