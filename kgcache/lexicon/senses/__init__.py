"""Choosing among the senses of the names in a list."""
