"""What `explain`, `replay` and `doctor` say about approval."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from guardcheck.approval.level import approving_rules, ceilings, level_in_force
from guardcheck.cli.entries import Entry
from guardcheck.harnesses.base import Harness, Remark, recorded
from guardcheck.harnesses.settings import registrations
from guardcheck.hooks.approving import cloned_level
from guardcheck.messages.text import count, printable, shorten
from guardcheck.report import Report, clearance
from guardcheck.rulebook.discovery import PolicySet
from guardcheck.verdict import LEVELS, Clearance, Level

_REASONS = 8
_WIDTH = 70


def approval_line(report: Report) -> str:
    need, approved, _ = clearance(report)
    why = printable(shorten(str(need), 200))
    if need.level is None:
        part = shorten(report.command[slice(*need.span)].strip(), 60)
        is_news = part and part != report.command.strip()
        return f"No level approves it, since {why}" + (f"  ({printable(part)})" if is_news else "")
    return f"{'Approved. It needs' if approved else 'It needs'} the level {need.level}, since {why}"


class Shares:
    """How many past commands a level would approve, and what keeps the others from it."""

    def __init__(self, level: Level) -> None:
        self._level, self._total, self._approved = level, 0, 0
        self._needed: Counter[Level | None] = Counter()
        self._reasons: dict[str, Counter[str]] = {}

    def add(self, command: str, result: Clearance) -> None:
        need = result.need
        self._total += 1
        self._approved += result.approved
        self._needed[need.level] += 1
        if not result.approved:
            reason = f"it needs the level {need.level}" if need.level else need.kind
            self._reasons.setdefault(reason, Counter())[need.pattern or need.detail or command] += 1

    def lines(self) -> Iterator[str]:
        share = self._approved / (self._total or 1)
        yield f"{self._approved:,} of {count(self._total, 'command')} ({share:.0%}) approved at the level {self._level}"
        for reason, details in self._commonest()[:_REASONS]:
            example = printable(shorten(details.most_common(1)[0][0], _WIDTH))
            yield f"  {details.total():>6,}  {reason}; most often: {example}"

    def to_dict(self) -> dict[str, Any]:
        return {
            "level": self._level,
            "approved": self._approved,
            "approvable": {level: self._needed[level] for level in LEVELS},
            "reasons": {reason: details.total() for reason, details in self._commonest()},
        }

    def _commonest(self) -> list[tuple[str, Counter[str]]]:
        return sorted(self._reasons.items(), key=lambda item: -item[1].total())


def policy_remarks(found: PolicySet) -> Iterator[Remark]:
    for policy in (each for each in found.policies if not found.is_users(each)):
        if policy.approve:
            yield Remark("note", f"{policy.source} limits approval to {policy.approve}; only you can turn it on")
        for rule in (each for each in policy.rules if each.approves):
            yield Remark("note", f"{rule.source}: {rule.id} approves nothing, since only your own policy can")


def harness_remarks(harness: type[Harness], start: str, found: PolicySet) -> Iterator[Remark]:
    if harness.no_approval:
        yield Remark("note", f"approval is not available, since {harness.no_approval}")
        return
    if cloned := cloned_level(harness, start):
        yield Remark("note", f"--approve is ignored here, since {cloned} names it and may have come with a clone")
    chosen = None if cloned else _installed_level(harness, start)
    level, rules = level_in_force(found, chosen), approving_rules(found)
    if level or rules:
        parts = (level and f"calls up to the level {level}", f"{count(len(rules), 'rule')} of yours" if rules else "")
        yield Remark("ok", f"approval is on, for {' and '.join(filter(None, parts))}")
    elif not ceilings(found):
        yield Remark("note", f"approval is off; `guard-check install {harness.name} --approve reads` turns it on")


def _installed_level(harness: type[Harness], start: str) -> Level | None:
    paths = (*harness.project_settings(start), harness.user_settings())
    entries = (Entry.read(each.command) for path in paths for each in registrations(recorded(path)))
    named = {entry.options.approve for entry in entries if entry}
    return next((level for level in reversed(LEVELS) if level in named), None)
