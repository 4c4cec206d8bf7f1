"""Wildcard patterns, in the dialects of the shell and of git."""
