"""Changing a tree that exists: a user's corrections, and refinement by labelled samples."""
