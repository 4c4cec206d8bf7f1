"""`guard-check log`: what the hooks refused, as a list or as one day's journal."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator

from guardcheck.cli.failures import UsageError
from guardcheck.cli.options import parser_for, project_root
from guardcheck.messages.text import printable, shorten, some_of
from guardcheck.state import decisions, log, moments, state_folder
from guardcheck.state.journal import journal
from guardcheck.state.log import Entry
from guardcheck.verdict import Verdict

_LATEST = 50


def run(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    root = project_root(options)
    entries = list(log.newest_first(state_folder(root)))[::-1]
    if options.journal is not None:
        _print_journal(options.journal, entries, root)
        return 0
    if options.last is not None and options.last < 1:
        raise UsageError(f"--last {options.last}: give a number above 0")
    shown = entries[-(options.last or (len(entries) if options.json else _LATEST)) :]
    if options.json:
        for entry in shown:
            print(json.dumps(entry.to_dict()))
        return 0
    if len(shown) < len(entries):
        print(f"The last {len(shown)} of {len(entries)}; --last N shows more.")
    print("\n".join(printable(line) for entry in shown for line in _lines(entry)) or "The log is empty.")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = parser_for("log", "Show what the hooks denied, asked about or excepted, oldest first.")
    parser.add_argument("--last", type=int, metavar="N", help=f"only the last N (default: {_LATEST}; with --json, all)")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print an object for each, one a line")
    form.add_argument("--journal", nargs="?", const="today", metavar="DATE", help="render a day as Markdown")
    return parser


def _print_journal(date: str, entries: list[Entry], root: str) -> None:
    try:
        day = moments.parse_day(date)
    except ValueError as error:
        raise UsageError(f"--journal: {error}") from None
    print(journal(day, entries, decisions.load(state_folder(root)).valid, root), end="")


def _lines(entry: Entry) -> Iterator[str]:
    passed = "excepted" if any(finding.decision for finding in entry.findings) else Verdict.WARN
    verdict = entry.verdict if entry.objections else passed
    agent = f" sub-agent {entry.agent}" if entry.agent else ""
    repeat = f"  (same as #{entry.repeats})" if entry.repeats else ""
    yield f"#{entry.number}  {moments.shown(entry.time)}  {verdict}  {entry.harness}{agent}{repeat}"
    yield f"  {shorten(entry.command, 400)}"
    for finding in entry.findings:
        effect = f"{finding.action} {some_of(finding.paths)}".strip() or finding.message
        lifted = f" (lifted by decision {finding.decision})" if finding.decision else ""
        yield f"  {finding.rule}: {effect}{lifted}"
