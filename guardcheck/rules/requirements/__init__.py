"""`[[require]]`: what must have been run, changed or read before the agent goes on."""
