"""Whether a name is on disk."""

import os


def is_there(path: str) -> bool:
    """`os.path.lexists`, at half the cost for what is missing."""
    try:
        return os.access(path, os.F_OK, follow_symlinks=False)
    except ValueError:  # a character that no file name can hold
        return False
