"""All that a line will do, for a person: programs, files with a diff, actions, then what is unknown."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from difflib import unified_diff
from typing import Any

from commandmod.model import values
from commandmod.model.actions import Action
from commandmod.model.event import Invocation, Span, Unknown
from commandmod.model.limits import LimitExceeded
from commandmod.model.paths import within
from filemod.model import SHOWN_BYTES, Change, ChangeKind, FileType, Forecast
from guardcheck.cli.approval import approval_line
from guardcheck.cli.terminal import Style, verdict_lines
from guardcheck.messages.text import count, printable, shorten
from guardcheck.report import Report, listing, shown_content

_ROWS = 50  # of each section
_DIFF_LINES = 40  # of each file
_COMPARED_LINES = 5000  # past this, difflib may take very long
_WIDTH = 200
_COLOURS = {"create": "green", "modify": "yellow", "delete": "red", "metadata": "cyan", "read": "dim"}
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def explanation(report: Report, style: Style, withheld: Callable[[str], bool]) -> list[str]:
    """`withheld` tells the files whose present text must not be shown."""
    changes, omitted, unknowns = listing(report)
    files = _Files(report.forecast, style, withheld) if report.forecast else None
    reads = dict.fromkeys(printable(read.path) + "/ and the files in it" * read.recursive for read in report.reads)
    programs = Counter(_invocation(each, style) for each in report.invocations)
    runs = [[shown + _notes([f"{times:,} times"] * (times > 1), style)] for shown, times in programs.items()]
    actions = dict.fromkeys(_action(each, style) for each in report.actions)
    left_out = report.forecast.left_out if report.forecast else ()
    doubts = _doubts(report, unknowns, style)
    sections = (
        ("Programs", runs[:_ROWS], len(runs)),
        ("Can't start", [[_about(each.reason, each.span, report, style)] for each in left_out[:_ROWS]], len(left_out)),
        ("Changes", [files.change(each) for each in changes[:_ROWS]] if files else [], len(changes) + omitted),
        ("Reads", [[each] for each in list(reads)[:_ROWS]], len(reads)),
        ("Actions", [[each] for each in list(actions)[:_ROWS]], len(actions)),
        ("Citations", [[_citation(each)] for each in report.citations[:_ROWS]], len(report.citations)),
        ("Unknown", [[each] for each in doubts[:_ROWS]], len(doubts)),
    )
    none = "none" if report.complete else "none that are known"
    shown = ((title, rows, total) for title, rows, total in sections if rows or title in ("Programs", "Changes"))
    lines = [line for section in shown for line in _section(*section, none, style)]
    return [*lines, style.paint("Approval", "bold"), f"  {approval_line(report)}", "", *verdict_lines(report, style)]


def _section(title: str, rows: list[list[str]], total: int, none: str, style: Style) -> list[str]:
    more = [f"and {total - len(rows):,} more"] if total > len(rows) else [] if rows else [none]
    return [style.paint(title, "bold"), *(f"  {line}" for row in (*rows, more) for line in row), ""]


def _doubts(report: Report, unknowns: Sequence[Unknown], style: Style) -> list[str]:
    doubts = [(each.kind.value, each.reason, each.span) for each in unknowns]
    doubts += [("partial", each.reason, each.span) for each in (report.forecast.omissions if report.forecast else ())]
    return [f"{kind:<9}{_about(reason, span, report, style)}" for kind, reason, span in doubts]


def _invocation(invocation: Invocation, style: Style) -> str:
    words = invocation.words or invocation.argv
    shown = " ".join(shlex.quote(word) if isinstance(word, str) else values.show(word) for word in words)
    notes = [] if invocation.cwd == "." else [f"in {invocation.cwd or 'a directory that is not known'}"]
    notes += [f"from {invocation.source}"] if invocation.source else []
    return printable(shorten(shown, _WIDTH)) + _notes(notes if invocation.reached else ["not reached"], style)


def _notes(notes: Sequence[str], style: Style) -> str:
    return style.paint(f"  ({printable(', '.join(notes))})", "dim") if notes else ""


def _about(reason: str, span: Span, report: Report, style: Style) -> str:
    part = shorten(report.command[slice(*span)].strip(), 60)
    return printable(reason) + _notes([part] if part else [], style)


def _action(action: Action, style: Style) -> str:
    does = style.paint(f"{action.does.value:<9}", _COLOURS[action.does.value])
    notes = ["possibly"] * (not action.certain) + [action.loss] * bool(action.loss)
    return f"{does}{action.kind.value} {printable(shorten(action.target, _WIDTH))}{_notes(notes, style)}"


def _citation(citation: dict[str, Any]) -> str:
    where = citation["problem"] or f'found at line {citation["line"]}, in "{citation["message"]}"'
    return printable(f'"{shorten(str(citation.get("quote") or "…"), 80)}": {where}')


class _Files:
    """Shows each step against the text that the step before it left."""

    def __init__(self, forecast: Forecast, style: Style, withheld: Callable[[str], bool]) -> None:
        self._forecast, self._style, self._withheld = forecast, style, withheld
        self._arrivals = [(step.span, step.moved_to) for step in forecast.steps if step.moved_to]
        self._texts: dict[str, str | None] = {}

    def change(self, change: Change) -> list[str]:
        notes = [] if change.certain else ["possibly"]
        if change.moved_to:
            notes.append(f"moved to {self._relative(change.moved_to)}")
        if change.link:
            notes.append(f"a link to {change.link}")
        diff = self._diff(change, notes) if change.type is FileType.FILE else []
        kind = self._style.paint(f"{change.kind.value:<9}", _COLOURS[change.kind.value])
        path = printable(change.path) + "/" * (change.type is FileType.DIRECTORY and change.path != "/")
        return [kind + path + _notes(notes, self._style), *diff]

    def _diff(self, change: Change, notes: list[str]) -> list[str]:
        if change.kind is ChangeKind.METADATA:
            return []
        if change.kind is ChangeKind.DELETE:
            self._texts[change.location] = ""
            return []
        before = self._texts[change.location] if change.location in self._texts else self._original(change)
        after = self._texts[change.location] = shown_content(change)
        if not change.existed and any(
            span == change.span and within(change.location, to) for span, to in self._arrivals
        ):
            notes.append("moved here")
        elif after is None or before is None:
            notes.append("content not known or not shown")
        elif before == after:
            notes.append("same content" if change.existed else "empty")
        elif max(before.count("\n"), after.count("\n")) > _COMPARED_LINES:
            notes.append("too long to compare")
        else:
            return list(self._diff_lines(before, after))
        return []

    def _diff_lines(self, before: str, after: str) -> Iterator[str]:
        lines = list(unified_diff(_lines(before), _lines(after), lineterm="", n=2))[2:]
        for line in lines[:_DIFF_LINES]:
            text = printable(shorten(line, _WIDTH).replace("\t", "    "))
            yield "    " + (self._style.paint(text, _DIFF_COLOURS[line[0]]) if line[0] in _DIFF_COLOURS else text)
        if len(lines) > _DIFF_LINES:
            yield f"    and {count(len(lines) - _DIFF_LINES, 'more line')}"

    def _original(self, change: Change) -> str | None:
        if not change.existed:
            return ""
        original = None if self._withheld(change.location) else self._forecast.tree.original(change.location)
        try:
            data = original.read() if original and (original.size() or 0) <= SHOWN_BYTES else None
        except LimitExceeded:
            return None
        return None if data is None or b"\0" in data else values.decode(data)

    def _relative(self, location: str) -> str:
        return location.removeprefix(self._forecast.root.rstrip("/") + "/")


def _lines(text: str) -> list[str]:
    *whole, last = text.split("\n")
    return [*whole, f"{last}  (no newline at the end)"] if last else whole
