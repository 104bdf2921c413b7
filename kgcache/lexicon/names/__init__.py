"""Names of several words: which word is the head, and what the others do to its meaning."""
