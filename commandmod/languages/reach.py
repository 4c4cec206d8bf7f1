"""What a script may do besides reading its input and printing."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from commandmod.languages.host import Host
from commandmod.model import content
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import UNKNOWN, Value

Way = Literal["read", "write", "append", "remove", "remove_tree", "run", "other"]


class Reach(NamedTuple):
    kind: Way
    what: Value = UNKNOWN  # a path or a command


def follow(host: Host, reaches: Iterable[Reach]) -> None:
    """Each is only possible, since we don't know which parts of the script run."""
    for kind, what in dict.fromkeys(reaches):
        host.world.tick()
        if kind in ("write", "append"):
            host.write(what, None, append=kind == "append", optional=True)
        elif kind in ("remove", "remove_tree"):
            host.remove(what, recursive=kind == "remove_tree", optional=True)
        elif kind == "read":
            host.read(what)
        elif kind == "run" and isinstance(what, str):
            with host.maybe():
                host.run(["sh", "-c", what], stdin=content.UNKNOWN_CONTENT)
