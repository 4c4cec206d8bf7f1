"""Checks the quotes that a change cites against what was said."""
