"""Walks a line against the tree, and gathers the forecast."""
