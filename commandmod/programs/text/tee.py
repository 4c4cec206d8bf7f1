"""tee and sponge, which put their input in files."""

from __future__ import annotations

from commandmod.model import content, values
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.text.filters import write_after_reading


def _tee(call: Call) -> Outcome:
    # It opens its files first, so `tee f < f` finds nothing to read.
    opened = [call.open_output(path, append=call.options.has("append")) for path in call.operands]
    data = call.stdin()
    for outcome, stream in opened:
        if outcome is not False:
            call.state.write(stream, content.UNKNOWN_CONTENT if call.unsure else data)
    call.out(data)
    return values.all_succeed(outcome for outcome, _ in opened)


def _sponge(call: Call) -> Outcome:
    data = call.stdin()
    if not call.operands:
        call.out(data)
        return True
    call.out("")
    return write_after_reading(call, call.operands[0], data, append=call.options.has("a"))


PROGRAMS = (
    Program(
        "tee",
        "-a --append, -i --ignore-interrupts, -p, --output-error[=MODE]",
        "WRITE...",
        run=_tee,
        summary="Writes or appends its input to each file, and passes it on.",
    ),
    Program("sponge", "-a", "WRITE", run=_sponge, summary="Writes or appends its input to a file, once it has it all."),
)
