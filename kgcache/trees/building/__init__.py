"""Building a tree: link names to concepts, join the sources' answers into a draft, and collapse it to layers."""
