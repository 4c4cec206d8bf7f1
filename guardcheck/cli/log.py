"""`guard-check log`: what the hooks refused or approved, as a list, as one day's journal or as advice."""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TypeVar

from guardcheck.cli.failures import UsageError
from guardcheck.cli.options import parser_for, project_root
from guardcheck.cli.suggestions import TIMES, suggestions
from guardcheck.messages.text import printable, shorten, some_of
from guardcheck.state import answers, decisions, log, moments, state_folder
from guardcheck.state.answers import Answer
from guardcheck.state.journal import journal
from guardcheck.state.log import Entry
from guardcheck.state.record import ACTIVE
from guardcheck.verdict import Verdict

_LATEST = 50
Row = TypeVar("Row")


def run(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    if options.last is not None and options.last < 1:
        raise UsageError(f"--last {options.last}: give a number above 0")
    root = project_root(options)
    folder = state_folder(root)
    entries = list(log.newest_first(folder))[::-1]
    if options.journal is not None:
        _print_journal(options.journal, entries, root)
    elif options.suggest:
        _print_suggestions(entries, folder)
    elif options.approved:
        approved = answers.oldest_first(folder, answers.APPROVED)
        _print_latest(approved, options, Answer.to_dict, _approval_lines)
    else:
        ran = {each.question for each in answers.oldest_first(folder, answers.ACCEPTED)}
        _print_latest(entries, options, partial(_data, ran), partial(_lines, ran))
    return 0


def _print_latest(
    rows: list[Row], options: argparse.Namespace, data: Callable[[Row], object], lines: Callable[[Row], Iterable[str]]
) -> None:
    shown = rows[-(options.last or (len(rows) if options.json else _LATEST)) :]
    if options.json:
        for row in shown:
            print(json.dumps(data(row)))
        return
    if len(shown) < len(rows):
        print(f"The last {len(shown)} of {len(rows)}; --last N shows more.")
    print("\n".join(printable(line) for row in shown for line in lines(row)) or "The log is empty.")


def _print_suggestions(entries: list[Entry], folder: str) -> None:
    lasting = (each for each in decisions.load(folder).valid if each.standing == ACTIVE and not each.once)
    lifted = {(each.rule, pattern) for each in lasting for pattern in each.files or [""]}
    found = suggestions(entries, answers.oldest_first(folder, answers.ACCEPTED), lifted)
    nothing = f"Nothing to suggest: no question has had a yes {TIMES} times."
    print("\n\n".join("\n".join(map(printable, lines)) for lines in found) or nothing)


def _parser() -> argparse.ArgumentParser:
    parser = parser_for("log", "Show what the hooks denied, asked about or excepted, oldest first.")
    parser.add_argument("--last", type=int, metavar="N", help=f"only the last N (default: {_LATEST}; with --json, all)")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print an object for each, one a line")
    form.add_argument("--journal", nargs="?", const="today", metavar="DATE", help="render a day as Markdown")
    form.add_argument("--suggest", action="store_true", help="print the rule or decision for what you keep accepting")
    parser.add_argument("--approved", action="store_true", help="list the calls that were approved instead")
    return parser


def _print_journal(date: str, entries: list[Entry], root: str) -> None:
    try:
        day = moments.parse_day(date)
    except ValueError as error:
        raise UsageError(f"--journal: {error}") from None
    print(journal(day, entries, decisions.load(state_folder(root)).valid, root), end="")


def _approval_lines(answer: Answer) -> list[str]:
    return [f"{moments.shown(answer.time)}  {answer.level:<6}  {answer.command}"]


def _data(ran: set[int], entry: Entry) -> dict[str, Any]:
    return entry.to_dict() | ({"ran": entry.number in ran} if entry.verdict == Verdict.ASK else {})


def _lines(ran: set[int], entry: Entry) -> Iterator[str]:
    passed = "excepted" if any(finding.decision for finding in entry.findings) else Verdict.WARN
    verdict = (entry.verdict if entry.objections else passed) + (", then ran" if entry.number in ran else "")
    agent = f" sub-agent {entry.agent}" if entry.agent else ""
    repeat = f"  (same as #{entry.repeats})" if entry.repeats else ""
    yield f"#{entry.number}  {moments.shown(entry.time)}  {verdict}  {entry.harness}{agent}{repeat}"
    yield f"  {shorten(entry.command, 400)}"
    for finding in entry.findings:
        effect = f"{finding.action} {some_of(finding.paths)}".strip() or finding.message
        lifted = f" (lifted by decision {finding.decision})" if finding.decision else ""
        yield f"  {finding.rule}: {effect}{lifted}"
