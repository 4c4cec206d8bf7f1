"""The answer to a check."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from attrs import field, frozen

from guardcheck.verdict import Verdict, strictest

if TYPE_CHECKING:
    from commandmod.model.event import Invocation, Span, Unknown
    from filemod.model import Change, Forecast, Read


def _verdict(value: Verdict | str) -> Verdict:
    return Verdict(value)


def _paths(paths: Iterable[str]) -> tuple[str, ...]:
    return (paths,) if isinstance(paths, str) else tuple(paths)


@frozen
class Finding:
    """One rule's objection to one part of the line."""

    rule: str
    verdict: Verdict = field(converter=_verdict)
    message: str = ""
    paths: tuple[str, ...] = field(default=(), converter=_paths)
    span: Span = (0, 0)
    decision: str | None = None  # the recorded decision that lifted it, which makes its verdict `allow`
    action: str = field(default="", repr=False, kw_only=True)  # what is done to the paths, such as "deletes"
    lifted_from: Verdict | None = field(default=None, repr=False, kw_only=True)  # its verdict without the decision


@frozen
class Report:
    command: str
    findings: tuple[Finding, ...] = ()
    forecast: Forecast | None = field(default=None, repr=False)  # None if the line could not be looked at
    # Each quote that the line cites, and where it was found, as in the JSON report.
    citations: tuple[dict[str, Any], ...] = field(default=(), repr=False, hash=False)

    @property
    def verdict(self) -> Verdict:
        return strictest(finding.verdict for finding in self.findings)

    @property
    def reason(self) -> str:
        """What to tell the agent. Empty if there is no objection."""
        from guardcheck.messages.agent import reason

        return reason(self)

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

    def to_dict(self) -> dict[str, Any]:
        """The report as `--json` prints it."""
        from guardcheck.messages.data import report_data

        return report_data(self)
