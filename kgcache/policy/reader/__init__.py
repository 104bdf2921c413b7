"""The default architecture. It reads the goal and the game's texts, keeps a map, and remembers what it did."""
