"""Logs of play: reading them, and choosing what to imitate. Nothing here needs torch."""
