"""Fetching and reading the files that sources import."""
