"""What the guard tells an agent beyond a verdict: the brief, repeated refusals and sub-agents' results."""
