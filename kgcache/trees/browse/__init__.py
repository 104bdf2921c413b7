"""Read-only views of a tree: its layers, classes, concepts and objects, and a search over them."""
