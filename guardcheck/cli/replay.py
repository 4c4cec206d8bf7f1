"""`guard-check replay FILE…`: what the policy would stop among past commands."""

from __future__ import annotations

import json
import os
import sys
from collections import Counter
from typing import Any

from guardcheck.cli.failures import UsageError, standard_input
from guardcheck.cli.options import load_guard, parser_for
from guardcheck.cli.replaying.histories import HistoryError, past_commands
from guardcheck.cli.replaying.progress import Progress
from guardcheck.cli.replaying.tally import Judgement, Stop, Tally
from guardcheck.guard import Guard
from guardcheck.messages.terminal import Style
from guardcheck.messages.text import count, printable, shorten, some_of
from guardcheck.verdict import Verdict

_SHOWN = 5  # different commands under each heading


def run(arguments: list[str]) -> int:
    parser = parser_for("replay", "Say what the policy would stop among past commands, against today's tree.")
    parser.add_argument("files", nargs="+", metavar="FILE", help="a transcript, JSONL or shell history; - is stdin")
    parser.add_argument("--against", metavar="POLICY", help="show only the verdicts that this policy would change")
    parser.add_argument("-v", "--verbose", action="store_true", help="list every command, not the first few")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    options = parser.parse_intermixed_args(arguments)
    other = None if options.against is None else Guard.load(options.cwd, options.against)
    tally = Tally(load_guard(options), other)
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
    return [*lines, f"{total}: {', '.join(f'{verdicts[each]:,} {each.value}' for each in Verdict)}"]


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
    return {"schema": 1, "verdicts": {each.value: tally.verdicts[each] for each in Verdict}, "commands": stops}
