"""The report as JSON data."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from commandmod.model.event import Invocation, Unknown, UnknownKind
from commandmod.model.limits import LimitExceeded
from commandmod.model.tuples import NamedTuple

if TYPE_CHECKING:
    from filemod.model import Change
    from guardcheck.report import Finding, Report

SCHEMA = 1
LISTED_CHANGES = 1000


class Listing(NamedTuple):
    changes: list[Change]
    omitted: int
    unknowns: tuple[Unknown, ...]  # the report's, and the limit at which counting stopped


def listing(report: Report) -> Listing:
    changes: list[Change] = []
    omitted, unknowns = 0, report.unknowns
    try:
        for change in report.forecast.each_change() if report.forecast else ():
            if len(changes) < LISTED_CHANGES:
                changes.append(change)
            else:
                omitted += 1
    except LimitExceeded as limit:
        unknowns += (Unknown(UnknownKind.LIMIT, f"listing the changes {limit}", (0, len(report.command))),)
    return Listing(changes, omitted, unknowns)


def report_data(report: Report) -> dict[str, Any]:
    changes, omitted, unknowns = listing(report)
    return {
        "schema": SCHEMA,
        "command": report.command,
        "verdict": report.verdict.value,
        "findings": [_finding(each) for each in report.findings],
        "invocations": [_invocation(each) for each in report.invocations],
        "changes": [_change(each) for each in changes],
        "reads": [{"path": each.path, "recursive": each.recursive, "by": each.by} for each in report.reads],
        "unknowns": [
            {"kind": each.kind.value, "reason": each.reason, "span": list(each.span), "by": each.by}
            for each in unknowns
        ],
        "omitted": omitted,
        **({"citations": [dict(each) for each in report.citations]} if report.citations else {}),
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "verdict": finding.verdict.value,
        "message": finding.message,
        "paths": list(finding.paths),
        "span": list(finding.span),
        **({"decision": finding.decision} if finding.decision else {}),
    }


def _invocation(invocation: Invocation) -> dict[str, Any]:
    return {
        "bin": invocation.bin,
        "argv": list(invocation.argv),
        "gaps": list(invocation.gaps),
        "flags": {name: list(given) for name, given in invocation.flags.items()},
        "cwd": invocation.cwd,
        "env": dict(invocation.env),
        "stdin": invocation.stdin,
        "parent": invocation.parent,
        "source": invocation.source,
    }


def _change(change: Change) -> dict[str, Any]:
    return {
        "path": change.path,
        "kind": change.kind.value,
        "type": change.type.value,
        "existed": change.existed,
        "certain": change.certain,
        "content": shown_content(change),
        "by": change.by,
    }


def shown_content(change: Change) -> str | None:
    try:
        return change.content
    except LimitExceeded:  # content is worked out lazily, perhaps after the check's time is up
        return None
