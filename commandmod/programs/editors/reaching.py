"""Reports what a script of sed, awk, Perl or their like may do to other files and programs."""

from __future__ import annotations

from collections.abc import Iterable

from commandmod.languages.reach import Reach
from commandmod.model import content
from commandmod.model.manner import Manner
from commandmod.programs.call import Call


def follow(call: Call, reaches: Iterable[Reach]) -> None:
    """Each is only possible, since we don't know which parts of the script run."""
    for kind, what in dict.fromkeys(reaches):
        call.world.tick()
        if kind in ("write", "append"):
            call.write(what, None, append=kind == "append", manner=Manner(optional=True))
        elif kind in ("remove", "remove_tree"):
            call.remove(what, recursive=kind == "remove_tree", manner=Manner(optional=True))
        elif kind == "read":
            call.read(what)
        elif kind == "run" and isinstance(what, str):
            with call.maybe():
                call.run(["sh", "-c", what], stdin=content.UNKNOWN_CONTENT)
