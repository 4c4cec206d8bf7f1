"""sort and shuf."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext

from commandmod.model import content, values
from commandmod.model.content import Content, Lazy, SomeOf
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.scanner import Arguments
from commandmod.programs.text.collation import is_bytewise
from commandmod.programs.text.filters import (
    in_any_order,
    join_lines,
    read_listed,
    selection,
    shuffled,
    split_lines,
    terminator,
    write_after_reading,
)


def _sort(call: Call) -> Outcome:
    options = call.options
    outcome, sources = call.inputs(read_listed(call))
    if options.has("check", "c", "C"):
        call.out("")
        return outcome and None
    if outcome is False:  # it checks every input before it opens its output, but a directory passes that check
        if (output := options.value("output")) and all(call.stat(path).exists for path in call.operands):
            call.write(output, "", append=True)
        call.out("")
        return False
    end, bytewise = terminator(call), is_bytewise(call)
    outcome = _deliver(call, outcome, Lazy(lambda: _sorted(sources, options, end, bytewise), *sources))
    return call.opaque("sort runs a program to compress its work") if options.has("compress-program") else outcome


def _sorted(sources: Sequence[Content], options: Arguments, end: bytes, bytewise: bool) -> Content | bytes:
    from commandmod.programs.text.sort_keys import arrange

    if options.has("debug"):
        return content.UNKNOWN_CONTENT
    # With these, which of two equal lines comes first, or is kept, depends on the order of the input.
    stable = options.has("stable") or (options.has("unique") and not options.only("unique", "reverse", "output"))
    texts = [source.read() if stable else in_any_order(source, end) for source in sources]
    if None not in texts:
        lines = [line for text in texts for line in split_lines(text or b"", end)]
        if arranged := arrange(lines, options):
            data = join_lines(arranged.lines, end)
            return data if bytewise or arranged.universal else shuffled(data, end)
    return SomeOf((line for source in sources for line in source.records(end.decode())), end.decode())


def _shuf(call: Call) -> Outcome:
    end = terminator(call)
    if call.options.has("input-range"):
        return _deliver(call, True, SomeOf([values.UNKNOWN_NUMBER], end.decode()))
    if call.options.has("echo"):
        return _deliver(call, True, SomeOf(call.operands, end.decode()))
    outcome, source = call.input(call.operands[0] if call.operands else "-")
    return False if outcome is False else _deliver(call, outcome, selection(source, None, end))


def _deliver(call: Call, outcome: Outcome, result: Content) -> Outcome:
    output = call.options.value("output")
    call.out(result if output is None else "")
    if output is None:
        return outcome
    with call.maybe() if outcome is None and not call.world.blind else nullcontext():  # an input may be missing
        return values.all_succeed([outcome, write_after_reading(call, output, result)])


PROGRAMS = (
    Program(
        "sort",
        "-b --ignore-leading-blanks, -d --dictionary-order, -f --ignore-case, -g --general-numeric-sort,"
        "-i --ignore-nonprinting, -M --month-sort, -h --human-numeric-sort, -n --numeric-sort, -R --random-sort,"
        "--random-source=FILE, -r --reverse, --sort=WORD, -V --version-sort, --batch-size=N, -c, -C, --check[=HOW],"
        "--compress-program=PROGRAM, --debug, --files0-from=READ, -k --key=KEY, -m --merge, -o --output=WRITE,"
        "-s --stable, -S --buffer-size=N, -t --field-separator=CHARACTER, -T --temporary-directory=DIRECTORY,"
        "--parallel=N, -u --unique, -z --zero-terminated",
        "READ...",
        run=_sort,
        summary="Reads its files and writes `-o`. Exact by text, number and field, if no locale alters the order.",
    ),
    Program(
        "shuf",
        "-e --echo, -i --input-range=RANGE, -n --head-count=N, -o --output=WRITE, --random-source=FILE, -r --repeat,"
        "-z --zero-terminated",
        "READ",
        run=_shuf,
        summary="Reads its file and writes `-o`. Its output is some of the lines.",
    ),
)
