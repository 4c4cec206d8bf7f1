"""A working directory, and changing it."""

from __future__ import annotations

import posixpath

from commandmod.model import values
from commandmod.model.paths import within
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome, Value
from commandmod.world.protocols import Kind, Paths


class Directory(NamedTuple):
    logical: Value  # as in $PWD
    physical: Value
    absolute: bool = False  # reached through an absolute path, so reported as one
    renames_seen: int = 0

    def current(self, world: Paths) -> Directory:
        """A shell stays in its directory when that is renamed."""
        if self.renames_seen == len(world.renames):
            return self
        physical = self.physical
        for old, new in world.renames[self.renames_seen :]:
            if isinstance(physical, str) and within(physical, old):
                physical = values.UNKNOWN if new is None else new + physical[len(old) :]
        return self._replace(physical=physical, renames_seen=len(world.renames))

    def shown(self, world: Paths) -> str | None:
        """As an invocation reports it."""
        if not isinstance(self.physical, str):
            return None
        if world.blind:
            return self.physical
        if (self.physical + "/").startswith(inside := world.start.rstrip("/") + "/"):
            return self.physical[len(inside) :] or "."
        return self.physical if self.absolute else posixpath.relpath(self.physical, world.start)


LOST = Directory(values.UNKNOWN, values.UNKNOWN)


def enter(world: Paths, origin: Directory, path: Value, *, logically: bool = False) -> tuple[Outcome, Directory]:
    """Where a change of directory leads if it succeeds. Only the shell's own `cd` takes `..` `logically`."""
    absolute = origin.absolute or values.prefix(path).startswith("/")
    direct, logical = values.below(origin.physical, path), values.below(origin.logical, path)
    if not isinstance(direct, str):
        return world.presume(None), Directory(logical, direct, absolute, len(world.renames))
    if world.blind:
        return True, Directory(_clean(direct), _clean(direct), absolute)
    if str(path).partition("/")[0] == ".." and world.stat(str(origin.physical)).exists is False:
        direct = _clean(direct)  # a removed directory keeps its parent
    info = world.stat(direct)
    by_name = logically and isinstance(logical, str)
    if by_name and ".." in str(path).split("/"):
        # Bash tries the path with `..` struck out by name, provided that what it strikes out exists.
        struck, named = world.stat(str(logical).rpartition("..")[0]), world.stat(_clean(str(logical)))
        by_name = struck.kind is named.kind is Kind.DIRECTORY
        info = named if by_name else info
    elif by_name and world.renames:  # the name that it came by may no longer lead anywhere
        named = world.stat(str(logical))
        by_name = named.kind is Kind.DIRECTORY
        info = named if by_name else info
    physical = info.physical or values.UNKNOWN
    name = _clean(str(logical)) if by_name else physical
    return info.is_a(Kind.DIRECTORY), Directory(name, physical, absolute, len(world.renames))


def _clean(path: str) -> str:
    cleaned = posixpath.normpath(path)
    return cleaned[1:] if cleaned.startswith("//") else cleaned
