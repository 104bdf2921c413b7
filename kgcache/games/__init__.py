"""Text games: compile, generate and play them."""
