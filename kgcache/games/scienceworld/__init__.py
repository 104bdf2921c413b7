"""ScienceWorld: its tasks, and their walkthroughs in the words of the admissible commands."""
