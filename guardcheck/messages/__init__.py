"""Findings and rules in words."""
