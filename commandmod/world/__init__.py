"""What the walker may ask about the outside, and the world that knows nothing."""
