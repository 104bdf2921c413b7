"""WordNet 3.0's nouns, shipped with the package, and the linking of names to them."""
