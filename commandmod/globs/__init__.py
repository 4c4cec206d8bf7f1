"""Wildcard patterns, in the dialects of the shell, git, rsync and our policies."""
