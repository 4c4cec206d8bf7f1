"""Which calls are harmless enough to run unasked. docs/approval.md is the manual.

    forecast ──► runs, actions, reads, changes ──► the need of each step ──► clearance, at the level in force

Each step needs a level, or can have none. A call needs what its most demanding step does.
"""
