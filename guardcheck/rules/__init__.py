"""What the rules make of a forecast."""
