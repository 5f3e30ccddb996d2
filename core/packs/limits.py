"""The limits on what is loaded. Each is far above real use; docs/limits.md states them."""

FILE_BYTES = 4_000_000
FOREIGN_MAP_BYTES = 16_000_000
TOTAL_BYTES = 16_000_000
ZIP_BYTES = 64_000_000
FILES = 5_000
PACKS = 200
NESTING = 40
VALUES = 100_000
TOTAL_VALUES = 150_000
FILLED_VALUES = 1_000_000
EXTENDS = 40
KINDS = 200
FIGURES = 5_000
FIELDS = 500
DIGITS = 15
ID_LENGTH = 80
HEXES = 100_000
MAP_SIDE = 1_000
PAINTED_HEXES = 3_000_000
PIECES = 5_000
SIDES = 32
STAND_INS = 2_000
PHASES = 200
BATTLES = 100
"""That a campaign lists."""
BATTLES_FOUGHT = 200
TURNS = 10_000
RULES_LENGTH = 400_000
TERMS = 60_000
"""In all the rules, counting a line again for each action or phase that it applies to."""

FORMAT = 1
"""The newest version of the pack format that this engine reads."""
LANGUAGE = 1
"""The newest version of the rules language that this engine reads."""
COPIES = 1_000
"""Of one item, in a list that is written with counts."""
