"""Resident mode: a loaded process answers for the hook, which then needs to import almost nothing."""
