"""The architecture that reads its goal and its state, keeps a map, and learns from walkthroughs."""
