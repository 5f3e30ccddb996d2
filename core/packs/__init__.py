"""Reading, merging and checking packs."""
