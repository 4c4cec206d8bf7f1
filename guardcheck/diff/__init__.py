"""Holds what has changed between two trees to the rules."""
