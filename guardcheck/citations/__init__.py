"""Checks the quotes that a change cites against what was said."""

from guardcheck.citations.evidence import Evidence
from guardcheck.citations.sources import Source

__all__ = ["Evidence", "Source"]
