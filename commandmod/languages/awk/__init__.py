"""The awk language: what a program may reach beyond its input, and the output of the simplest ones."""
