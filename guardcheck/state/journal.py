"""One day of the log and the decisions, as Markdown. Each call and each reason is spelled out once."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from datetime import date

from guardcheck.finding import Finding
from guardcheck.messages.text import count, printable, shorten, some_of
from guardcheck.state import moments
from guardcheck.state.lifting import lift
from guardcheck.state.log import Entry, Objection
from guardcheck.state.record import ACTIVE, Decision
from guardcheck.verdict import Verdict


def journal(
    day: date, entries: Sequence[Entry], decisions: Sequence[Decision], root: str, owed_apart: Container[str] = ()
) -> str:
    """`entries` is the whole log, oldest first, since a later exception closes a refusal.

    The rules of `owed_apart` are requirements, whose refusals stay open only as long as something is owed.
    """
    todays = [entry for entry in entries if moments.day_of(entry.time) == day]
    groups = _grouped(entry for entry in todays if entry.objections)
    lasting = [group for group in groups if any(each.rule not in owed_apart for each in _objections(group))]
    sections = {
        "Refused": map(_refused, groups),
        "Excepted": _excepted(day, todays, decisions),
        "Still open": _still_open(day, lasting, entries, decisions, root),
    }
    parts = [f"## {heading}\n\n" + ("\n".join(lines) or "Nothing.") for heading, lines in sections.items()]
    return "\n\n".join([f"# guard-check journal, {day.isoformat()}", *parts]) + "\n"


def owed_section(findings: Sequence[Finding]) -> str:
    lines = (f"- {_code(each.rule)}: {printable(' '.join(each.message.split()))}" for each in findings)
    return "## Still owed\n\n" + ("\n".join(lines) or "Nothing.")


def _grouped(refusals: Iterable[Entry]) -> list[list[Entry]]:
    """Each refusal with its repeats, also those from other conversations."""
    groups: list[list[Entry]] = []
    known: dict[object, list[Entry]] = {}
    for entry in refusals:
        keys = (entry.repeats or entry.number, (entry.command, entry.objections))
        group = next((known[key] for key in keys if key in known), [])
        if not group:
            groups.append(group)
        group.append(entry)
        known.update(dict.fromkeys(keys, group))
    return groups


def _refused(group: list[Entry]) -> str:
    first = group[0]
    commands = [_code(command) for command in dict.fromkeys(entry.command for entry in group)]
    rules = ", ".join(map(_code, dict.fromkeys(each.rule for each in _objections(group))))
    times = f", {len(group)} times" if len(group) > 1 else ""
    line = f"- #{first.number} at {first.time.astimezone():%H:%M}, {first.verdict} by {rules}{times}: {commands[0]}"
    return "\n".join([line, *(f"  - also as {command}" for command in commands[1:])])


def _excepted(day: date, todays: Sequence[Entry], decisions: Sequence[Decision]) -> Iterator[str]:
    for decision in decisions:
        uses = [f"#{entry.number}" for entry in todays if _used(entry, decision)]
        if uses or moments.day_of(decision.created_at) == day:
            passed = f"; let {count(len(uses), 'call')} pass ({some_of(uses)})" if uses else ""
            terms = f"{_code(decision.rule)} {_plain(decision.terms)}"
            yield f"- Decision {decision.id} lifts {terms} ({decision.standing}{passed}): {_plain(decision.title)}"


def _used(entry: Entry, decision: Decision) -> bool:
    return entry.verdict != Verdict.DENY and any(finding.decision == decision.id for finding in entry.findings)


def _still_open(
    day: date, groups: list[list[Entry]], entries: Sequence[Entry], decisions: Sequence[Decision], root: str
) -> Iterator[str]:
    passed = [entry for entry in entries if entry.verdict == Verdict.ALLOW]
    for group in groups:
        later = {effect for entry in passed if entry.number > group[-1].number for effect in entry.effects(lifted=True)}
        wanted = {effect for entry in group for effect in entry.effects()}
        findings = [Finding(each.rule, Verdict.DENY, paths=each.paths) for each in _objections(group)]
        if not wanted <= later and any(finding.decision is None for finding in lift(findings, root)):
            yield f"- #{group[0].number}: no decision covers it."
    for decision in decisions:
        if decision.standing == ACTIVE and moments.day_of(decision.created_at) <= day:
            yield f"- The exception {decision.id[:8]} to {_code(decision.rule)} is still in force."


def _objections(group: list[Entry]) -> list[Objection]:
    return list(dict.fromkeys(objection for entry in group for objection in entry.objections))


def _code(text: str) -> str:
    """A code span that nothing in the text can close."""
    text = shorten(printable(text), 300)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _plain(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&~]", r"\\\g<0>", printable(text))
