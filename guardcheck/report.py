"""The answer to a check, and its JSON."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from attrs import field, frozen

from commandmod.model.event import Invocation, Unknown, UnknownKind
from commandmod.model.limits import LimitExceeded
from commandmod.model.tuples import NamedTuple
from guardcheck.finding import Finding
from guardcheck.verdict import STOPPING, Clearance, Level, Need, Verdict, strictest

if TYPE_CHECKING:
    from commandmod.model.actions import Action
    from filemod.model import Change, Forecast, Read

SCHEMA = 1
LISTED_CHANGES = 1000


@frozen
class Report:
    command: str
    findings: tuple[Finding, ...] = ()
    forecast: Forecast | None = field(default=None, repr=False)  # None if the line could not be looked at
    # Each quote that the line cites, and where it was found, as in the JSON report.
    citations: tuple[dict[str, Any], ...] = field(default=(), repr=False, hash=False)
    _obstacles: Callable[[], tuple[str, ...]] | None = field(default=None, repr=False, eq=False, kw_only=True)
    _clearance: Callable[[], Clearance] | None = field(default=None, repr=False, eq=False, kw_only=True)

    @property
    def verdict(self) -> Verdict:
        return strictest(finding.verdict for finding in self.findings)

    @property
    def reason(self) -> str:
        """What to tell the agent. Empty if there is no objection."""
        from guardcheck.messages.agent import reason

        return reason(self.command, self.findings)

    @property
    def invocations(self) -> tuple[Invocation, ...]:
        return self.forecast.invocations if self.forecast else ()

    @property
    def changes(self) -> tuple[Change, ...]:
        return self.forecast.changes if self.forecast else ()

    @property
    def reads(self) -> tuple[Read, ...]:
        return self.forecast.reads if self.forecast else ()

    @property
    def unknowns(self) -> tuple[Unknown, ...]:
        return self.forecast.unknowns if self.forecast else ()

    @property
    def actions(self) -> tuple[Action, ...]:
        """What it does to anything but local files."""
        return self.forecast.actions if self.forecast else ()

    @property
    def complete(self) -> bool:
        """Whether all that it does is in `changes`, `reads` and `actions`."""
        return self.forecast is not None and self.forecast.complete

    @property
    def undo_obstacles(self) -> tuple[str, ...]:
        """Why undo could not put everything back after this call. The first use looks at the disk."""
        return self._obstacles() if self._obstacles else ("what the call does is not known",)

    @property
    def undoable(self) -> bool:
        return not self.undo_obstacles

    @property
    def approvable(self) -> Level | None:
        """The lowest level that would approve the call, or None. The first use may look at the disk."""
        return clearance(self).need.level

    @property
    def approved(self) -> bool:
        """Whether the user has chosen not to be asked about such a call. Save an edit before you run it unasked."""
        return clearance(self).approved

    def to_dict(self) -> dict[str, Any]:
        """The report as `--json` prints it."""
        changes, omitted, unknowns = listing(self)
        return {
            "schema": SCHEMA,
            "command": self.command,
            "verdict": self.verdict.value,
            "findings": [_finding(each) for each in self.findings],
            "invocations": [_invocation(each) for each in self.invocations],
            "changes": [_change(each) for each in changes],
            "reads": [{"path": each.path, "recursive": each.recursive, "by": each.by} for each in self.reads],
            "actions": [_action(each) for each in self.actions],
            "unknowns": [
                {"kind": each.kind.value, "reason": each.reason, "span": list(each.span), "by": each.by}
                for each in unknowns
            ],
            "omitted": omitted,
            "complete": self.complete and not unknowns,
            "undoable": self.undoable,
            "approvable": self.approvable,
            "approved": self.approved,
            **({"citations": [dict(each) for each in self.citations]} if self.citations else {}),
        }


def clearance(report: Report) -> Clearance:
    for finding in report.findings:
        if finding.decision:
            return Clearance(Need(None, "only a decision lets it pass", finding.rule, finding.span))
        if finding.verdict in STOPPING:
            return Clearance(Need(None, "a rule objects", finding.rule, finding.span))
    return report._clearance() if report._clearance else Clearance(Need(None, "what it does is not known"))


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


def _action(action: Action) -> dict[str, Any]:
    return {
        "kind": action.kind.value,
        "does": action.does.value,
        "target": action.target,
        "certain": action.certain,
        "by": action.by,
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
