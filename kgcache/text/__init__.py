"""Finding objects in text, and rewriting it layer by layer."""
