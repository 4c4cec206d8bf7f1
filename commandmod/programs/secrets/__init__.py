"""Which values are secrets, what programs do with them, and so where they end up."""
