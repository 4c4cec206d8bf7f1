"""uniq."""

from __future__ import annotations

from itertools import groupby

from commandmod.model import content, values
from commandmod.model.content import Content
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.scanner import Arguments
from commandmod.programs.text.filters import join_lines, selection, split_lines, terminator


def _uniq(call: Call) -> Outcome:
    path, *outputs = call.operands or ["-"]
    if len(outputs) > 1:
        return False
    if not outputs or outputs == ["-"] or (path != "-" and call.stat(path).exists is False):
        outcome, source = call.input(path)
        call.out(_unique(source, call.options, terminator(call)))
        return outcome
    opened, stream = call.open_output(outputs[0])  # before it reads, so `uniq f f` empties f
    outcome, source = call.input(path)
    if opened is not False:
        result = content.UNKNOWN_CONTENT if call.unsure else _unique(source, call.options, terminator(call))
        call.state.write(stream, result)
    call.out("")
    return values.all_succeed([opened, outcome])


def _unique(source: Content, options: Arguments, end: bytes) -> Content:
    def transform(data: bytes) -> bytes | None:
        fold = options.has("ignore-case")
        understood = options.only("count", "repeated", "unique", "ignore-case", "zero-terminated")
        if not understood or (fold and not data.isascii()):
            return None
        counted, no_single, no_repeated = map(options.has, ("count", "repeated", "unique"))
        runs = (list(run) for _, run in groupby(split_lines(data, end), bytes.lower if fold else None))
        kept = (run for run in runs if not (no_single if len(run) == 1 else no_repeated))
        return join_lines([b"%7d %s" % (len(run), run[0]) if counted else run[0] for run in kept], end)

    if options.has("count", "group", "all-repeated"):
        return content.derive(transform, source)
    return selection(source, transform, end)


PROGRAMS = (
    Program(
        "uniq",
        "-c --count, -d --repeated, -D, --all-repeated[=HOW], -f --skip-fields=N, --group[=HOW], -i --ignore-case,"
        "-s --skip-chars=N, -u --unique, -z --zero-terminated, -w --check-chars=N, -NUM",
        "READ WRITE",
        run=_uniq,
        summary="Reads its first operand and writes its second. Exact, also with `-c`, `-d`, `-u` and `-i`.",
    ),
)
