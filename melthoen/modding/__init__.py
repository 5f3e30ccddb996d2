"""What a modder does to a pack: check it, look into it, compare it, start it and share it."""
