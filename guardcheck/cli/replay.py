"""`guard-check replay FILE…`: what the policy would stop among past commands."""

from __future__ import annotations

import json
import os
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, TextIO

from commandmod.model.paths import within
from commandmod.model.tuples import NamedTuple
from grounding.transcripts import Command
from guardcheck.cli.approval import Shares
from guardcheck.cli.failures import UsageError, standard_input
from guardcheck.cli.histories import HistoryError, past_commands
from guardcheck.cli.options import add_approve, add_platform, load_guard, parser_for
from guardcheck.cli.terminal import Style
from guardcheck.guard import Guard
from guardcheck.messages.text import count, printable, shorten, some_of
from guardcheck.report import clearance
from guardcheck.verdict import OF_REPORTS, Clearance, Verdict

_SHOWN = 5  # different commands under each heading

_CELLS = 30
_REDRAW_SECONDS = 0.1


def run(arguments: list[str]) -> int:
    parser = parser_for("replay", "Say what the policy would stop among past commands, against today's tree.")
    parser.add_argument("files", nargs="+", metavar="FILE", help="a transcript, JSONL or shell history; - is stdin")
    parser.add_argument("--against", metavar="POLICY", help="show only the verdicts that this policy would change")
    parser.add_argument("-v", "--verbose", action="store_true", help="list every command, not the first few")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    add_platform(parser)
    add_approve(parser, "also say how many would have run with no prompt at this level")
    options = parser.parse_intermixed_args(arguments)
    other = (
        None
        if options.against is None
        else Guard.load(options.cwd, options.against, shell=options.shell, tools=options.tools)
    )
    tally = Tally(load_guard(options), other, Shares(options.approve) if options.approve else None)
    progress = Progress(sys.stderr, sum(os.path.getsize(path) for path in options.files if path != "-"))
    try:
        for path in options.files:
            _replay(path, tally, progress)
    finally:
        progress.clear()
    if options.json:
        print(json.dumps(_data(tally)))
    else:
        print(*_lines(tally, options.against, Style.of(sys.stdout), None if options.verbose else _SHOWN), sep="\n")
        for line in tally.shares.lines() if tally.shares else ():
            print(line)
    return 0


def _replay(path: str, tally: Tally, progress: Progress) -> None:
    skipped: list[int] = []
    with open(standard_input().fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
        try:
            is_transcript, commands = past_commands(progress.reading(file), skipped.append)
        except HistoryError as error:
            raise UsageError(f"{path}: {error}") from None
        for command in commands:
            tally.add(path, command, path if is_transcript and os.path.isfile(path) else None)
    if skipped:
        progress.clear()
        where = some_of([str(number) for number in skipped])
        print(f"guard-check: {printable(path)}: no command on line {where}", file=sys.stderr)


def _lines(tally: Tally, against: str | None, style: Style, most: int | None) -> list[str]:
    groups: dict[str, list[Stop]] = {}
    for stop in tally.stops:
        for heading in _headings(stop, style):
            groups.setdefault(heading, []).append(stop)
    lines = []
    for heading, stops in sorted(groups.items(), key=lambda group: -len(group[1])):
        lines += [f"{heading}: {count(len(stops), 'command')}", *_examples(stops, most), ""]
    total, verdicts = count(tally.verdicts.total(), "command"), tally.verdicts
    if against is not None:
        return [*lines, f"{total}: {len(tally.stops):,} would get another verdict under {printable(against)}"]
    return [*lines, f"{total}: {', '.join(f'{verdicts[each]:,} {each.value}' for each in OF_REPORTS)}"]


def _headings(stop: Stop, style: Style) -> list[str]:
    if stop.other is None:
        return [f"{style.verdict(verdict)} {printable(rule)}" for rule, verdict in stop.now.rules]
    rules = sorted({rule for rule, _ in {*stop.now.rules} ^ {*stop.other.rules}})
    return [f"{style.verdict(stop.now.verdict)} -> {style.verdict(stop.other.verdict)} {some_of(rules)}"]


def _examples(stops: list[Stop], most: int | None) -> list[str]:
    times = Counter(stop.command for stop in stops)
    first = {stop.command: stop for stop in reversed(stops)}
    lines = [
        printable(f"  {os.path.basename(first[command].file)}:{first[command].line}  {shorten(command, 160)}")
        + (f"  ({number:,} times)" if number > 1 else "")
        for command, number in times.most_common(most)
    ]
    return lines if len(lines) == len(times) else [*lines, f"  and {len(times) - len(lines):,} more; -v lists them"]


def _data(tally: Tally) -> dict[str, Any]:
    def judged(judgement: Judgement) -> dict[str, Any]:
        return {"verdict": judgement.verdict, "rules": list(dict.fromkeys(rule for rule, _ in judgement.rules))}

    stops = [
        {"file": stop.file, "line": stop.line, "command": stop.command, **judged(stop.now)}
        | ({"against": judged(stop.other)} if stop.other else {})
        for stop in tally.stops
    ]
    verdicts = {each.value: tally.verdicts[each] for each in OF_REPORTS}
    approval = {"approval": tally.shares.to_dict()} if tally.shares else {}
    return {"schema": 1, "verdicts": verdicts, "commands": stops, **approval}


class Judgement(NamedTuple):
    verdict: Verdict
    rules: tuple[tuple[str, Verdict], ...]
    clearance: Clearance | None  # only if it is asked for


class Stop(NamedTuple):
    file: str
    line: int
    command: str
    now: Judgement
    other: Judgement | None  # under the policy that is compared


class Tally:
    """Checks past commands against today's tree, and keeps those that are stopped or whose verdict changes."""

    def __init__(self, guard: Guard, other: Guard | None, shares: Shares | None) -> None:
        self._guard, self._other, self.shares = guard, other, shares
        self._judge = lru_cache(maxsize=4096)(_judge)
        self.verdicts: Counter[Verdict] = Counter()
        self.stops: list[Stop] = []

    def add(self, file: str, command: Command, transcript: str | None) -> None:
        asked = (command.text, self._directory(command.cwd), transcript)
        now = self._judge(self._guard, *asked, clears=self.shares is not None)
        other = self._judge(self._other, *asked) if self._other else None
        self.verdicts[now.verdict] += 1
        if self.shares and now.clearance:
            self.shares.add(command.text, now.clearance)
        if now.verdict is not other.verdict if other else now.rules:  # a warning is listed too, to try its rule out
            self.stops.append(Stop(file, command.line, command.text, now, other))

    def _directory(self, recorded: str | None) -> str | None:
        """The directory that it ran in, if that is still part of this project."""
        directory = os.path.join(self._guard.root, recorded or "")
        usable = recorded and os.path.isdir(directory) and within(os.path.realpath(directory), self._guard.root)
        return directory if usable else None


def _judge(guard: Guard, line: str, cwd: str | None, transcript: str | None, *, clears: bool = False) -> Judgement:
    report = guard.check(line, cwd, transcript=transcript)
    objections = (each for each in report.findings if each.verdict is not Verdict.ALLOW)
    rules = tuple(dict.fromkeys((each.rule, each.verdict) for each in objections))
    return Judgement(report.verdict, rules, clearance(report) if clears else None)


class Progress:
    """A bar that follows the bytes read, drawn only on a terminal. `total` is 0 if it is not known, as for a pipe."""

    def __init__(self, stream: TextIO, total: int) -> None:
        self._stream = stream if stream.isatty() else None
        self._total, self._done, self._next = total, 0, 0.0

    def reading(self, lines: Iterable[bytes]) -> Iterator[bytes]:
        for line in lines:
            self._done += len(line)
            if self._stream and time.monotonic() >= self._next:
                self._next = time.monotonic() + _REDRAW_SECONDS
                self._draw(self._bar())
            yield line

    def clear(self) -> None:
        self._draw("")

    def _bar(self) -> str:
        if not self._total:
            return f"{self._done:,} bytes read"
        share = min(1.0, self._done / self._total)
        return f"[{'#' * int(share * _CELLS):-<{_CELLS}}] {share:4.0%}"

    def _draw(self, text: str) -> None:
        if self._stream:
            print(f"\r{text:<{_CELLS + 8}}\r", end="", file=self._stream, flush=True)
