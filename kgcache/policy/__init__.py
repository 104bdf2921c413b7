"""Policies over a tree's layers: the networks, their training, and the bundles that carry them."""
