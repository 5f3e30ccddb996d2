"""Where in its turn a game can be. A save holds these words."""

STAGES = ("game begun", "turn begun", "phase chosen", "phase open", "phase over", "turn over")
GAME_BEGUN, TURN_BEGUN, PHASE_CHOSEN, PHASE_OPEN, PHASE_OVER, TURN_OVER = STAGES
