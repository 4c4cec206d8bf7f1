"""What the git programs may ask about a repository as it was before the line."""

from typing import Protocol


class Repository(Protocol):
    root: str  # the physical top of the work tree
