"""crontab, which replaces all of a user's jobs at once."""

from __future__ import annotations

from commandmod.model.actions import ActionKind, Does
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.shell.streams import Output, Pipe

_SAVED = "crontab saved"


def _crontab(call: Call) -> Outcome:
    options = call.options
    if options.has("T", "V"):
        return None
    if options.has("l"):
        call.act(ActionKind.SYSTEM, Does.READ, "crontab")
        if isinstance(call.state.stream(1), Output):
            call.remember(_SAVED, True)
        return None
    if options.has("e"):
        call.act(ActionKind.SYSTEM, Does.MODIFY, "crontab", optional=True)
        return call.opaque("crontab -e starts an editor")
    if options.has("r"):
        does, kept = Does.DELETE, False
    else:  # with no word it takes its input, even an empty one
        call.input(call.operands[0] if call.operands else "-")
        stream = call.state.stream(0)
        writers = [stream.writer] if isinstance(stream, Pipe) and stream.writer else []
        does, kept = Does.MODIFY, any(each.bin == "crontab" for each in call.context.producers(writers))
    loss = "" if kept or call.recall(_SAVED) is True else "every job in the crontab"
    call.act(ActionKind.SYSTEM, does, "crontab", loss=loss)
    return None


PROGRAMS = (
    Program(
        "crontab",
        "-l, -r, -e, -i, -T, -V, -u=USER",
        run=_crontab,
        lenient=True,
        summary="Lists, replaces or removes the jobs. None is lost if the line saves them or passes them on.",
    ),
)
