"""What stops a check halfway becomes an unknown, never a silent allow."""

from commandmod.model import limits
from commandmod.model.event import Unknown, UnknownKind


def failure(error: Exception, line: str) -> Unknown:
    """A limit or a bug of ours, as an unknown."""
    if isinstance(error, RecursionError):
        error = limits.LimitExceeded("levels of nesting", limits.NESTING)
    if isinstance(error, limits.LimitExceeded):
        return Unknown(UnknownKind.LIMIT, str(error), (0, len(line)))
    if isinstance(error, MemoryError):
        return Unknown(UnknownKind.LIMIT, "passed the limit of the memory at hand", (0, len(line)))
    return Unknown(UnknownKind.INTERNAL, f"a bug in guard-check: {type(error).__name__}: {error}", (0, len(line)))
