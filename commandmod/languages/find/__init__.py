"""The command line of find: its starting points and its expression."""
