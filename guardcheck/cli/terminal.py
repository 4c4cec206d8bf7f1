"""The verdict for a person at a terminal, with the offending part of the line underlined."""

from __future__ import annotations

import os
from typing import TextIO
from unicodedata import combining, east_asian_width

from commandmod.model.event import Span
from commandmod.model.tuples import NamedTuple
from guardcheck.finding import Finding
from guardcheck.messages.agent import advice, condensed, deed, remainder
from guardcheck.messages.text import printable, shorten
from guardcheck.report import Report
from guardcheck.verdict import Verdict

_CODES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}
_VERDICT_COLOURS = {Verdict.ALLOW: "green", Verdict.WARN: "cyan", Verdict.ASK: "yellow", Verdict.DENY: "red"}
_MOST_FINDINGS = 20
_CONTEXT = 30  # characters of the line shown on each side of a span
_SPAN = 90


class Style(NamedTuple):
    coloured: bool

    @classmethod
    def of(cls, stream: TextIO) -> Style:
        return cls(stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb")

    def paint(self, text: str, colour: str) -> str:
        return f"\x1b[{_CODES[colour]}m{text}\x1b[0m" if self.coloured and text else text

    def verdict(self, verdict: Verdict, text: str = "") -> str:
        return self.paint(text or verdict.value, _VERDICT_COLOURS[verdict])


def verdict_lines(report: Report, style: Style) -> list[str]:
    shown, rest = condensed(report.findings, _MOST_FINDINGS)
    blocks = [[f"{style.verdict(Verdict.ALLOW)}: no objection"]] if report.verdict is Verdict.ALLOW else []
    blocks += [_finding_lines(finding, report.command, style) for finding in shown]
    if rest:
        blocks.append([f"{remainder(rest)} --json lists them all."])
    return [line for block in blocks for line in ("", *block)][1:]


def _finding_lines(finding: Finding, command: str, style: Style) -> list[str]:
    label = style.verdict(finding.verdict, "excepted" if finding.decision else "")
    lines = [f"{label} {style.paint(printable(finding.rule), 'bold')}: {deed(finding)}".removesuffix(": ")]
    lines[0] += f" (in {printable(finding.source)})" if finding.source else ""
    if finding.span[0] < finding.span[1] <= len(command):
        before, part, after = _excerpt(command, finding.span)
        lines.append(f"    {before}{part}{after}")
        lines.append(f"    {' ' * _width(before)}{style.verdict(finding.verdict, '^' * max(1, _width(part)))}")
    if finding.decision:
        lines.append(f"  Lifted by the decision {printable(finding.decision)}.")
    elif finding.message:
        lines.append(f"  {advice(finding)}")
    return lines


def _excerpt(command: str, span: Span) -> tuple[str, str, str]:
    """The line on which the span starts, cut to fit: what is before the span, in it and after it."""
    start, end = span
    before = command[command.rfind("\n", 0, start) + 1 : start]
    part, newline, _ = command[start:end].partition("\n")
    after = " …" if newline else command[end : end + _CONTEXT + 1].partition("\n")[0]
    before = before if len(before) <= _CONTEXT else "…" + before[1 - _CONTEXT :]
    return printable(before), printable(shorten(part, _SPAN)), printable(shorten(after, _CONTEXT))


def _width(text: str) -> int:
    return sum(2 if east_asian_width(each) in "WF" else 1 for each in text if not combining(each))
