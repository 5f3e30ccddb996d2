"""What compiled rules run on: the world's slots, its journal, numbers, dice and routes."""
