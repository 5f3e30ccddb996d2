"""Batches of bot games, and what they say of a scenario's balance. See docs/balance.md."""

from typing import Any

FORMAT = 1
"""Of rows, summaries and folders. Every later release must read every earlier format."""

Row = dict[str, Any]
"""What one game came to, as a line of games.jsonl holds it."""
Summary = dict[str, Any]
"""What a command found, as `--json` prints it."""
