"""What a refused agent is told: which rule, which part of the line, which files, and what to do now."""

from __future__ import annotations

from collections.abc import Sequence

from guardcheck.finding import Finding
from guardcheck.messages.markers import marker
from guardcheck.messages.text import count, printable, shorten, some_of
from guardcheck.verdict import STOPPING, Verdict, strictest

_MOST_FINDINGS = 6
_CLOSING = {
    Verdict.DENY: (
        "This refusal is deliberate, and nothing was run. Do not try to reach the same effect another way. "
        "Follow the advice, or tell the user what you need and why."
    ),
    Verdict.ASK: "This stop is deliberate: the user must approve it. Do not try to reach the same effect another way.",
}


def reason(command: str, findings: Sequence[Finding]) -> str:
    objections = [finding for finding in findings if finding.verdict in STOPPING]
    if not objections:
        return ""
    shown, rest = condensed(objections, _MOST_FINDINGS)
    lines = [_line(finding, command) for finding in shown]
    if rest:
        lines.append(remainder(rest))
    return "\n".join((*lines, _CLOSING[strictest(finding.verdict for finding in objections)]))


def warnings(command: str, findings: Sequence[Finding]) -> str:
    shown, rest = condensed([finding for finding in findings if finding.verdict is Verdict.WARN], _MOST_FINDINGS)
    return "\n".join([*(_line(finding, command) for finding in shown), *([remainder(rest)] if rest else [])])


def condensed(findings: Sequence[Finding], most: int) -> tuple[list[Finding], list[Finding]]:
    """Those worth spelling out, and the rest. One unknown path may reach many rules, and one of them says enough."""
    shown: list[Finding] = []
    rest: list[Finding] = []
    for finding in findings:
        repeats = not (finding.certain or finding.paths) and any(each.span == finding.span for each in shown)
        (rest if repeats or len(shown) == most else shown).append(finding)
    return shown, rest


def remainder(findings: Sequence[Finding]) -> str:
    rules = list(dict.fromkeys(finding.rule for finding in findings))
    return f"And {count(len(findings), 'more finding')}: {some_of(rules)}."


def _line(finding: Finding, command: str) -> str:
    part = command[slice(*finding.span)].strip() or command
    subject = f"`{printable(shorten(part, 160))}`" if part else "The call"
    subject += f" ({printable(shorten(finding.source, 160))})" if finding.source else ""
    said = f"{subject} {deed(finding)}." if deed(finding) else f"{subject}:"
    return f"{marker(finding.verdict.value, printable(finding.rule))} {said} {advice(finding)}".strip()


def deed(finding: Finding) -> str:
    """What the line does wrong, such as "deletes a.md, b.md". Empty if only the message tells."""
    action = printable(finding.action) or ("affects" if finding.paths else "")
    uncounted = ", at least" if finding.paths and finding.paths[-1].endswith("/…") else ""
    return f"{action} {some_of(finding.paths)}{uncounted}".strip()


def advice(finding: Finding) -> str:
    return printable(shorten(" ".join(finding.message.split()), 1500))
