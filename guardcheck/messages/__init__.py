"""Reports in words, for an agent and for a terminal."""
