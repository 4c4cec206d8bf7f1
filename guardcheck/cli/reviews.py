"""The forms in which `guard-check diff` prints its review: for a terminal, as JSON, and as GitHub's annotations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from guardcheck.cli.terminal import Style
from guardcheck.diff.judging import Offence
from guardcheck.diff.review import Review
from guardcheck.finding import Finding
from guardcheck.messages.agent import advice
from guardcheck.messages.text import count, printable, some_of
from guardcheck.policy.model import BUILT_IN, PACKS
from guardcheck.verdict import Verdict

_MOST_PATHS = 20
_LEVELS = {Verdict.DENY: "error", Verdict.ASK: "error", Verdict.WARN: "warning", Verdict.ALLOW: "notice"}
# The runner reads a command up to the end of its line, and a property up to a comma or a colon.
_IN_DATA = {ord(each): f"%{ord(each):02X}" for each in "%\r\n"}
_IN_PROPERTY = {ord(each): f"%{ord(each):02X}" for each in "%\r\n:,"}


def as_data(review: Review) -> dict[str, Any]:
    compared = review.range
    return {
        "schema": 1,
        "base": compared.base and compared.start,
        "head": compared.head and compared.head.id,
        "verdict": review.verdict.value,
        "files": review.files,
        "findings": [_finding_data(each) for each in review.offences],
        "unchecked": [{"rule": rule.id, "source": rule.source, "reason": why} for rule, why in review.unchecked],
        "notes": list(review.notes),
    }


def _finding_data(offence: Offence) -> dict[str, Any]:
    finding = offence.finding
    return {
        "rule": finding.rule,
        "verdict": finding.verdict.value,
        "message": finding.message,
        "paths": list(finding.paths),
        "lines": list(offence.lines),
        **({"decision": finding.decision} if finding.decision else {}),
    }


def as_text(review: Review, style: Style, *, quiet: bool) -> Iterator[str]:
    """If `quiet`, a diff without findings prints only its notes."""
    alike: dict[tuple[str, Verdict, str, str], list[Offence]] = {}
    for each in review.offences:
        finding = each.finding
        alike.setdefault((finding.rule, finding.verdict, finding.action, _advice(finding)), []).append(each)
    for (rule, verdict, action, message), offences in alike.items():
        label = style.verdict(verdict, "excepted" if verdict is Verdict.ALLOW else "")
        yield f"{label} {style.paint(printable(rule), 'bold')}: {action} {_places(offences)}"
        yield from (f"  {message}", "") if message else ("",)
    yield from (f"{style.paint('note', 'yellow')} {printable(each)}" for each in review.notes)
    if not quiet:
        yield from (style.paint(each, "dim") for each in _unchecked(review))
        yield f"{style.verdict(review.verdict)}: {_summary(review)}"


def _places(offences: Sequence[Offence]) -> str:
    """As `path:line`, which editors and terminals can follow."""
    paths = ((path, each.lines) for each in offences for path in each.finding.paths)
    return some_of([place for path, lines in paths for place in [f"{path}:{n}" for n in lines] or [path]], _MOST_PATHS)


def _advice(finding: Finding) -> str:
    return f"Lifted by the decision {printable(finding.decision)}." if finding.decision else advice(finding)


def _unchecked(review: Review) -> Iterator[str]:
    """The team's own rules are named. Those that ship with the guard are the same in every project."""
    reasons: dict[str, list[str]] = {}
    for rule, why in review.unchecked:
        if rule.source not in (*PACKS, BUILT_IN):
            reasons.setdefault(why, []).append(rule.id)
    for why, ids in reasons.items():
        yield f"Not checked, being {why}: {some_of(ids, len(ids))}."
    if any(rule.source in PACKS for rule, _ in review.unchecked):
        yield "Not checked: most rules of the recommended pack."


def _summary(review: Review) -> str:
    findings = count(len(review.offences), "finding") if review.offences else "no objection"
    return f"{findings} in {count(review.files, 'changed file')}"


def as_annotations(review: Review) -> Iterator[str]:
    """Every line is a workflow command, because the runner looks for commands anywhere in a line that is not one."""
    for offence in review.offences:
        finding, paths = offence.finding, offence.finding.paths
        for line in offence.lines or (None,):
            place = {"file": paths[0], **({"line": str(line)} if line else {})}
            text = f"{finding.action} {some_of(paths)}{f':{line}' if line else ''}. {_advice(finding)}".strip()
            yield annotation(_LEVELS[finding.verdict], text, **place, title=f"{finding.verdict.value} {finding.rule}")
    yield from (annotation("notice", each, title="guard-check") for each in review.notes)
    summary = " ".join((f"{review.verdict.value}: {_summary(review)}.", *_unchecked(review)))
    yield annotation("notice", summary, title="guard-check")


def annotation(level: str, text: str, **properties: str) -> str:
    given = ",".join(f"{key}={printable(value.translate(_IN_PROPERTY))}" for key, value in properties.items())
    return f"::{level} {given}::{printable(text).translate(_IN_DATA)}"
