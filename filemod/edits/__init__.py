"""Carries out a `FileTarget` on the overlay, as the kernel and the program would, and records its changes."""
