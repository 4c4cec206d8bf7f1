"""xargs, GNU's and BSD's."""

from __future__ import annotations

import re
from collections.abc import Sequence

from commandmod.languages import markers
from commandmod.model import content, limits, values
from commandmod.model.content import Content, Lazy
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome, Partial, Value, natural
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import check_wrapper_options
from commandmod.programs.search.launching import (
    MOST_PATHS,
    batch_in_any_order,
    captured,
    launch,
    may_repeat,
    whatever_the_order,
    within_limit,
)
from commandmod.programs.search.unordered import in_any_order, records_of

_PIECE = r"""(?s)"[^"\n]*"|'[^'\n]*'|\\.|[ \t]+|[^"'\\ \t\n]+|."""
_DELIMITERS = {r"\n": "\n", r"\t": "\t", r"\0": "\0", r"\r": "\r", r"\\": "\\"}
_COMMAND_CHARACTERS = 100_000  # past about this many, xargs starts another command
_BSD_REPLACED_WORDS, _BSD_REPLACED_BYTES = "5", "255"  # unless -R and -S say otherwise


class _Input(NamedTuple):
    lines: list[list[Value]]  # the items of each line
    ordered: bool = True
    broken: bool = False  # it stops at an unmatched quote


def _xargs(call: Call) -> Outcome:
    options = call.options
    check_wrapper_options(call)
    file = options.value("arg-file")
    opened, source = call.input("-" if file is None else file)
    if opened is False:
        return False
    runner = _Runner(call, content.EMPTY if file in (None, "-") else None)
    found = (
        _read_as_bsd(call, source, runner) if call.bsd else _read(call, source, whole_lines=runner.marker is not None)
    )
    call.own_run.idles |= not any(found.lines)
    outcome = runner.run(found)
    call.complain()
    return False if found.broken else outcome


def _read_as_bsd(call: Call, source: Content, runner: _Runner) -> _Input:
    """It splits a line even for `-I`, and joins the items again with single spaces. It skips an empty record."""
    found = _read(call, source, whole_lines=False, continues=runner.marker is None)
    lines = [line for line in found.lines if line != [""] or not call.options.has("null")]
    if found.broken:  # which commands it has started by then is not worth working out
        return _Input([[*map(values.repeated, line)] for line in lines], ordered=False, broken=True)
    if runner.marker is None:
        return found._replace(lines=lines)
    if call.options.has("max-args", "L"):
        items = [[item] for line in lines for item in line]
        simple = not re.search(r"\s\n|[ \t]", values.show(source.text())) or call.options.has("null")
        return found._replace(lines=items) if simple else _Input([[values.UNKNOWN_WORDS]])
    return found._replace(lines=[line if len(line) == 1 else [_joined(line)] for line in lines])


def _joined(items: list[Value]) -> Value:
    line = values.join(" ", [*map(values.single, items)])
    return line if _are_known(items) else values.repeated(line)


def _read(call: Call, source: Content, *, whole_lines: bool, continues: bool = True) -> _Input:
    options = call.options
    delimiter = None
    if way := options.last("null", "delimiter"):
        written = "\0" if way == "null" else values.show(options.value("delimiter") or "")
        delimiter = _DELIMITERS.get(written, written)
        if len(delimiter) != 1 or not delimiter.isascii():
            return _Input([[values.UNKNOWN_WORDS]])
    text = source.text()
    exact = isinstance(text, str)
    if isinstance(text, str) and sum(map(text.count, delimiter or " \t\n")) > limits.WORDS:
        return _Input([[values.UNKNOWN_WORDS]])
    if delimiter is not None:
        return _Input([[_to_nul(record)] for record in records_of(source, delimiter)], exact)
    if isinstance(text, str):
        found = _split(text, whole_lines, continues=continues)
    else:
        found = _split_records(records_of(source, "\n"), whole_lines)
    return _until(found, options.value("E", "eof"))


def _to_nul(item: Value) -> Value:
    return item.partition("\0")[0] if isinstance(item, str) else item


def _split(text: str, whole_lines: bool, *, continues: bool = True) -> _Input:
    """Blanks separate items, unless each line is one. Quotes and backslashes protect them."""
    lines: list[list[Value]] = [[]]
    item: str | None = None
    continued = False  # a line that ends in a blank goes on in the next
    for piece in re.findall(_PIECE, text + "\n" * (not text.endswith("\\"))):
        if piece in ("'", '"'):
            return _Input([*filter(None, lines)], broken=True)
        blank = piece[0] in " \t"
        if piece == "\n" or (blank and not whole_lines):
            lines[-1] += [] if item is None else [_to_nul(item)]
            if piece == "\n" and (whole_lines or not (continued and continues)):
                lines.append([])
            item, continued = None, blank or (continued and item is None)
        elif not (blank and item is None):
            item = (item or "") + (piece[1:-1] if piece[0] in "'\"" else piece.removeprefix("\\"))
            continued = False
    if item:
        lines[-1].append(item)
    return _Input([*filter(None, lines)])


def _split_records(records: Sequence[Value], whole_lines: bool) -> _Input:
    """An unknown part of a line is not taken to hold blanks or quotes."""
    lines: list[list[Value]] = []
    doubtful = False
    for record in records:
        line = values.single(record)
        if not isinstance(line, str):
            plain = not set(markers.filled(line, "")) & set("'\"\\" if whole_lines else "'\"\\ \t")
            lines.append([values.repeated(line) if plain else values.UNKNOWN_WORDS])
            continue
        found = _split(line, whole_lines)
        doubtful |= found.broken or line.endswith("\\")  # which lines come before it is not known
        lines += [[item if line == record else values.repeated(item) for item in items] for items in found.lines]
    return _Input([[*map(values.repeated, items)] for items in lines] if doubtful else lines, ordered=False)


def _until(found: _Input, end: Value | None) -> _Input:
    """The input up to the item that `-E` names."""
    if not end or not any(values.may_equal(item, end) is not False for line in found.lines for item in line):
        return found
    if not (found.ordered and isinstance(end, str)):
        return _Input([[*map(values.repeated, line)] for line in found.lines], ordered=False)
    index = next(index for index, line in enumerate(found.lines) if end in line)
    last = found.lines[index][: found.lines[index].index(end)]
    return _Input([*found.lines[:index], *([last] if last else [])])


def _are_known(items: list[Value]) -> bool:
    return all(isinstance(item, str) for item in items)


class _Runner:
    def __init__(self, call: Call, stdin: Content | None) -> None:
        options = call.options
        self.call, self.stdin = call, stdin
        self.command: list[Value] = call.operands or ["echo"]
        self.grouping = options.last("I", "replace", "L", "max-lines", "max-args")
        if options.has("I", "replace") and (
            call.bsd or (self.grouping, options.value("max-args")) == ("max-args", "1")
        ):
            self.grouping = options.last("I", "replace")
        given = next((each.value for each in reversed(options.given) if each.name == self.grouping), None)
        self.marker: Value | None = None
        if self.grouping in ("I", "replace"):
            self.marker = "{}" if given is None else given
        self.count = 1 if self.marker is not None or given is None else natural(given) or None
        self.sure = not options.has("interactive")
        self.parallel = options.value("max-procs") not in (None, "1")

    def run(self, found: _Input) -> Outcome:
        call = self.call
        items = [item for line in found.lines for item in line]
        if len(items) > MOST_PATHS:
            items = within_limit(call, items)
            found = _Input([[item] for item in items], ordered=False, broken=found.broken)
        runs_on_nothing = self.marker is None and not (call.bsd or call.options.has("no-run-if-empty") or found.broken)
        if not items and runs_on_nothing:
            return self._in_order([[]])
        if not items:
            call.context.mention(self._words([values.UNKNOWN_WORDS]), call.state, call.span)
            call.out("")
            return True
        if all(isinstance(item, Partial) for item in items):
            self.sure &= runs_on_nothing
            if runs_on_nothing and not any(map(may_repeat, items)):  # with no operand it may do more
                launch(call, self.command, sure=False, stdin=self.stdin)
        return self._run_groups(found, items)

    def _run_groups(self, found: _Input, items: list[Value]) -> Outcome:
        groups = self._groups(found, items)
        if groups is None:
            return self._in_unknown_groups(items)
        if len(groups) == 1 and (self.count != 1 or self.grouping is None):
            return self._in_order(groups) if found.ordered else self._one_batch(items)
        in_turn = found.ordered and not self.parallel and _are_known(items)
        return self._in_order(groups) if in_turn else self._in_any_order(groups)

    def _groups(self, found: _Input, items: list[Value]) -> list[list[Value]] | None:
        """The items of each command, if we can tell."""
        options, count = self.call.options, self.count
        if options.has("max-chars") or count is None or (options.has("J") and not found.ordered):
            return None
        if self.grouping is None:
            # So long a command is cut in several, which matters only if its output or its last operand does.
            fits = sum(len(values.show(item)) + 1 for item in items) < _COMMAND_CHARACTERS
            return [items] if fits or not found.ordered else None
        return None if found.broken and self.grouping in ("L", "max-lines") else self._counted(found, items, count)

    def _counted(self, found: _Input, items: list[Value], count: int) -> list[list[Value]] | None:
        units = [[item] for item in items] if self.grouping == "max-args" else found.lines
        unsure = any(map(may_repeat, items)) or (len(units) > count and not (found.ordered and _are_known(items)))
        if (count > 1 and unsure) or len(units) > count * limits.LOOP_ROUNDS:
            return None
        return [[item for unit in units[at : at + count] for item in unit] for at in range(0, len(units), count)]

    def _words(self, items: Sequence[Value]) -> list[Value]:
        program, *arguments = self.command
        if self.marker is None:
            place = self.call.options.value("J")
            at = arguments.index(place) if place in arguments else len(arguments)
            return [program, *arguments[:at], *items, *arguments[at + 1 :]]
        if not isinstance(self.marker, str) or not self.marker:
            return [program, *(values.UNKNOWN for _ in arguments)]
        if self.marker in values.show(program):  # some makes of xargs replace it there too
            program = values.UNKNOWN
        words = [markers.substitute(word, self.marker, values.single(items[0])) for word in arguments]
        return [program, *(self._within_bsd_limits(arguments, words) if self.call.bsd else words)]

    def _within_bsd_limits(self, written: list[Value], words: list[Value]) -> list[Value]:
        """It fills in only the first few words, and stops at one that grows too long."""
        options = self.call.options
        filled = [index for index, word in enumerate(written) if word != words[index]]
        most = natural(options.value("R") or _BSD_REPLACED_WORDS)
        longest = natural(options.value("S") or _BSD_REPLACED_BYTES) or 0
        self.sure &= all(len(values.encode(values.show(words[index]))) < longest for index in filled)
        return [written[index] if most and index in filled[most:] else word for index, word in enumerate(words)]

    def _in_order(self, groups: list[list[Value]]) -> Outcome:
        outcomes = []
        for items in groups:
            words = self._words(items)
            outcomes.append(launch(self.call, words, sure=self.sure, stdin=self.stdin))
            self.sure &= not (outcomes[-1] is not True and self._may_stop())
        return values.all_succeed(outcomes) if self.sure else None

    def _may_stop(self) -> bool:
        """A command that ends with the status 255 ends xargs."""
        return any("exit 255" in values.show(word) for word in self.command)

    def _in_any_order(self, groups: list[list[Value]]) -> Outcome:
        call = self.call
        outcomes, outputs = [], []
        for items in groups if call.bsd and self.marker is not None else ():  # any may be the one that stops it
            self._words(items)
        with whatever_the_order(call, several=len(groups) > 1):
            for items in groups:
                # An unknown line may hold several items, but `-n 1` gives each its own command.
                words = self._words([*map(values.single, items)] if self.grouping == "max-args" else items)
                sure = self.sure and not self._may_stop() and _are_known(items)
                outcome, output = captured(call, words, sure=sure, often=any(map(may_repeat, items)), stdin=self.stdin)
                outcomes.append(outcome if sure else None)
                outputs.append((output, sure))
        alone = len(outputs) == 1 and outputs[0][1]
        call.out(outputs[0][0] if alone else Lazy(lambda: in_any_order(outputs), *(each for each, _ in outputs)))
        return values.all_succeed(outcomes)

    def _one_batch(self, items: list[Value]) -> Outcome:
        outcome, output = batch_in_any_order(self.call, self.command, items, sure=self.sure, stdin=self.stdin)
        self.call.out(output)
        return outcome if self.sure else None

    def _in_unknown_groups(self, items: list[Value]) -> Outcome:
        """One run stands for them all, since we can't tell which items go together."""
        merged = [values.generalize(items)] if self.marker is not None else items
        captured(self.call, self._words(merged), sure=self.sure, often=True, stdin=self.stdin)
        self.call.out(None)
        return None


PROGRAMS = (
    Program(
        "xargs",
        "-0 --null, -a --arg-file=READ, -d --delimiter=CHARACTER, -E=END, -e --eof[=END], -I=MARKER,"
        "-i --replace[=MARKER], -J=MARKER, -L=N, -l --max-lines[=N], -n --max-args=N, -o --open-tty,"
        "-P --max-procs=N, -p --interactive, --process-slot-var=NAME, -r --no-run-if-empty, -R=N, -S=N,"
        "-s --max-chars=N, --show-limits, -t --verbose, -x --exit",
        "COMMAND",
        order="first",
        run=_xargs,
        omits="process-slot-var",
        bsd=Program(
            "xargs",
            "-0 --null, -E=END, -I=MARKER, -J=MARKER, -L=N, -n --max-args=N, -o, -P --max-procs=N, -p --interactive,"
            "-R=N, -r --no-run-if-empty, -S=N, -s --max-chars=N, -t --verbose, -x --exit",
            "COMMAND",
            order="first",
            run=_xargs,
        ),
        summary="Runs its command on the items of its input, split and grouped as its options say.",
    ),
)
