"""Registering the hook in a harness's settings, and finding out whether it works."""
