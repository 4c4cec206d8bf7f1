"""cat, tee and sponge, which pass their input on."""

from __future__ import annotations

from commandmod.model import content, values
from commandmod.model.content import whole_lines
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.scanner import Arguments
from commandmod.programs.text.filters import may_be_own_output, write_after_reading


def _cat(call: Call) -> Outcome:
    options = call.options
    if options.only("u"):
        return values.all_succeed(_copy(call, path) for path in call.operands or ["-"])
    outcome, parts = call.inputs(call.operands)
    if any(may_be_own_output(call, data, path) for data, path in zip(parts, call.operands or ["-"], strict=True)):
        return _skip_or_loop(call)
    call.out(content.derive(lambda data: _formatted(data, options), content.concatenate(*parts)))
    return outcome


def _copy(call: Call, path: Value) -> Outcome:
    outcome, data = call.input(path)
    if may_be_own_output(call, data, path):
        return _skip_or_loop(call)
    call.out(data)
    return outcome


def _skip_or_loop(call: Call) -> Outcome:
    """GNU cat skips an input that is its own output, and others copy it until the disk is full."""
    with call.maybe():
        call.out(None)
    return None


def _formatted(data: bytes, options: Arguments) -> bytes | None:
    if not options.only("number", "number-nonblank", "squeeze-blank", "u"):
        return None
    squeeze, numbered, nonblank = (options.has(name) for name in ("squeeze-blank", "number", "number-nonblank"))
    shown, number, previous = [], 0, b""
    for line in whole_lines(data):
        if squeeze and line == previous == b"\n":
            continue
        previous = line
        if line != b"\n" if nonblank else numbered:
            number += 1
            line = b"%6d\t%s" % (number, line)
        shown.append(line)
    return b"".join(shown)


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
        "cat",
        "-A --show-all, -b --number-nonblank, -e, -E --show-ends, -n --number, -s --squeeze-blank, -t,"
        "-T --show-tabs, -u, -v --show-nonprinting",
        "READ...",
        run=_cat,
        lenient=True,
        summary="Reads its files. Exact output, also with `-n`, `-b` and `-s`.",
    ),
    Program(
        "tee",
        "-a --append, -i --ignore-interrupts, -p, --output-error[=MODE]",
        "WRITE...",
        run=_tee,
        bsd=Program("tee", "-a (append), -i", "WRITE...", order="first", run=_tee),
        summary="Writes or appends its input to each file, and passes it on.",
    ),
    Program("sponge", "-a", "WRITE", run=_sponge, summary="Writes or appends its input to a file, once it has it all."),
)
