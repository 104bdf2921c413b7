"""Comparisons and experiments: sweeps over tasks, methods and seeds, and their reports."""
