"""Rule tests: positions, orders and what must follow, written in YAML."""
