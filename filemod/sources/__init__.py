"""Where the tree comes from, and what looking at it may cost."""
