"""ALFWorld: its games, a quick interpreter of them, and their planner."""
