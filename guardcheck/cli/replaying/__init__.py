"""What a policy would have stopped among commands that were run before."""
