"""Lists the files that a recursive search takes."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from commandmod import limits
from commandmod.world import Kind, View

MOST_ENTRIES = 50_000  # that one program's walk visits; past them, its files are known only by where they lie

# Whether a search takes an entry, given its path below the starting point and whether it is a directory.
Takes = Callable[[str, bool], bool]


class Found(NamedTuple):
    path: str  # below the starting point
    kind: Kind
    sure: bool


def walk(view: View, root: str, takes: Takes, *, follow: bool = False) -> tuple[list[Found], bool]:
    """The entries below a directory, each after the directory that holds it, and whether those are all."""
    found: list[Found] = []
    pending: list[tuple[str, bool, tuple[str | None, ...]]] = [("", True, ())]
    complete, visited = True, 0
    try:
        while pending and visited <= MOST_ENTRIES:
            directory, reached, above = pending.pop()
            physical = view.stat(f"{root}/{directory}").physical if follow else None
            if follow and physical in above:
                continue
            listing = view.listing(f"{root}/{directory}")
            complete &= listing is not None and listing.complete
            for name, kind, sure in listing.entries if listing else ():
                visited += 1
                path = directory + name
                if follow and kind is Kind.SYMLINK and (target := view.stat(f"{root}/{path}").kind) is not Kind.ABSENT:
                    kind = target
                complete &= kind is not Kind.UNKNOWN
                if takes(path, kind is Kind.DIRECTORY):
                    found.append(Found(path, kind, sure and reached))
                    pending += [(path + "/", sure and reached, (*above, physical))] if kind is Kind.DIRECTORY else []
    except limits.LimitExceeded:  # this may be asked for after the walk of the line has ended
        return [], False
    return (found, complete) if visited <= MOST_ENTRIES else ([], False)
