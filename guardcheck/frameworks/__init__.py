"""Adapters for agent frameworks. Each module needs its own optional extra; docs/frameworks.md shows them."""
