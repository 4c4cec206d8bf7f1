"""`on_unknown` and `on_opaque`, for the unknowns that no single rule answers for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from commandmod.model.causes import Cause
from commandmod.model.event import Invocation, Unknown, UnknownKind
from filemod.model import Forecast
from guardcheck.messages.findings import Objection, Why
from guardcheck.policy.model import Policy
from guardcheck.verdict import Verdict, strictest

_FINDINGS = {
    UnknownKind.SYNTAX: ("unknown-syntax", Why.SYNTAX),
    UnknownKind.PROGRAM: ("unknown-program", Why.PROGRAM),
    UnknownKind.TARGET: ("unknown-program", Why.PROGRAM),  # one of which nothing at all is known is just as bad
    UnknownKind.OPAQUE: ("opaque-program", Why.OPAQUE),
    UnknownKind.DIRECTORY: ("unknown-directory", Why.DIRECTORY),
    UnknownKind.LIMIT: ("unknown-limit", Why.LIMIT),
    UnknownKind.INTERNAL: ("unknown-internal", Why.INTERNAL),
}


def judge_unknowns(unknowns: Iterable[Unknown], policies: Sequence[Policy]) -> Iterator[Objection]:
    for unknown in unknowns:
        if unknown.kind is UnknownKind.OPAQUE:
            verdict = strictest(each.on_opaque for each in policies if not is_described(unknown.invocation, each))
        else:
            verdict = Verdict.ALLOW if unknown.target else on_unknown(policies)
        if verdict is not Verdict.ALLOW:
            rule, why = _FINDINGS[unknown.kind]
            yield Objection(rule, verdict, unknown.span, reason=(why, unknown.reason.rstrip(".")))


def is_described(invocation: Invocation | None, policy: Policy) -> bool:
    """Whether the policy itself says all that this run does. For every other policy it stays an unknown program."""
    return invocation is not None and invocation.run.described and policy.declares(invocation.bin)


def opaque_runs(forecast: Forecast) -> list[tuple[Invocation, Unknown]]:
    """The runs that are opaque to some policy, even where the user's own declaration leaves the line no unknown."""
    found = {
        each.run: (each, Unknown(UnknownKind.OPAQUE, "", each.span, invocation=each, cause=Cause(each.run)))
        for each in forecast.invocations
        if each.run.described and each.reached
    }
    for unknown in forecast.unknowns:
        if unknown.kind is UnknownKind.OPAQUE and unknown.invocation:
            found[unknown.invocation.run] = (unknown.invocation, unknown)
    return [*found.values()]


def on_unknown(policies: Sequence[Policy]) -> Verdict:
    return strictest((Verdict.ASK, *(policy.on_unknown for policy in policies)))
