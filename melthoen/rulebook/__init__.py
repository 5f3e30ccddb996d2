"""The rulebook of any set of packs, as Markdown or as one page."""
