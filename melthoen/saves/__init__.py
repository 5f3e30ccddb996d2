"""Games with their history: saving, opening and replaying them. docs/saves.md has the format."""

from melthoen.saves.document import FORMAT, SaveError, is_save
from melthoen.saves.match import HUMAN, Match, ReplayError, player_name

__all__ = ["FORMAT", "HUMAN", "Match", "ReplayError", "SaveError", "is_save", "player_name"]
