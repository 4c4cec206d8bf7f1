"""The walk over control flow. Each kind of node has a function from a state to the states in which it may end."""
