"""Which calls are harmless enough to run unasked. docs/approval.md is the manual.

    forecast ──► actions, runs, places, secrets, reads, changes ──► needs ──► clearance, at the level in force

Each step needs a level, or can have none. A call needs what its most demanding step does, on any of its branches.
"""
