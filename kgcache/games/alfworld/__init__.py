"""ALFWorld: a quick interpreter of its games, their tasks and walkthroughs, and the goals that people wrote."""
