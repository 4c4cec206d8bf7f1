"""Reads inline Python for what it may do to files. The code is never run: its tree is walked with what is known."""
