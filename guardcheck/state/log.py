"""The log of what hooks refused or excepted: numbered lines of JSON, masked, and bounded by rotation."""

from __future__ import annotations

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from commandmod.model.tuples import NamedTuple
from grounding.transcripts.rows import Row, string, strings_in, tables
from guardcheck.finding import Finding
from guardcheck.policy.model import RESERVED_IDS
from guardcheck.state import moments, rotation
from guardcheck.state.masking import masked
from guardcheck.verdict import STOPPING, Verdict

_NAME = "log"
_COMMAND_WIDTH = 2000
_WIDTH = 300
_MOST_FINDINGS = 10
_MOST_PATHS = 20


class Objection(NamedTuple):
    """What the log keeps of a finding."""

    rule: str
    verdict: str
    action: str = ""
    paths: tuple[str, ...] = ()
    omitted: int = 0  # paths beyond those
    message: str = ""
    decision: str | None = None


class Entry(NamedTuple):
    number: int
    time: datetime
    verdict: str  # "allow" if every finding is a warning, or was lifted by a decision
    command: str
    findings: tuple[Objection, ...]
    cwd: str = ""
    tool: str = ""
    harness: str = ""
    session: str = ""
    agent: str = ""
    repeats: int | None = None  # the number of the refusal that it is the same as

    @property
    def objections(self) -> tuple[Objection, ...]:
        return tuple(finding for finding in self.findings if finding.verdict in STOPPING)

    def effects(self, *, lifted: bool = False) -> set[tuple[str, ...]]:
        """What was objected to, or else what was lifted, in terms that don't depend on how the call spelled it."""
        found: set[tuple[str, ...]] = set()
        for finding in self.findings:
            if finding.verdict in ((Verdict.ALLOW,) if lifted else STOPPING):
                # Of a finding about an unknown, only the text can be compared.
                named = finding.action and finding.rule not in RESERVED_IDS
                places = finding.paths or ("" if named else self.command,)
                found.update((finding.rule, finding.action, place) for place in places)
        return found

    def to_dict(self) -> dict[str, Any]:
        findings = [finding._asdict() for finding in self.findings]
        return {**self._asdict(), "time": moments.stamp(self.time), "findings": findings}


def draft(verdict: Verdict, command: str, findings: tuple[Finding, ...], **caller: str) -> Entry:
    """An entry with no number yet, with all its text masked and bounded."""
    # Ids look random, and are no secrets.
    names = {key: masked(text, _WIDTH) if key == "cwd" else text[:_WIDTH] for key, text in caller.items()}
    # Merged and sorted, so that two spellings of one effect keep the same paths when there are too many.
    alike: dict[tuple[object, ...], list[Finding]] = {}
    for finding in sorted(findings, key=lambda finding: finding.verdict not in STOPPING):
        alike.setdefault((finding.rule, finding.verdict, finding.action, finding.decision), []).append(finding)
    kept = tuple(map(_objection, list(alike.values())[:_MOST_FINDINGS]))
    return Entry(0, moments.now(), verdict.value, masked(command, _COMMAND_WIDTH), kept, **names, repeats=None)


def _objection(alike: list[Finding]) -> Objection:
    first, every = alike[0], sorted({path for finding in alike for path in finding.paths})
    paths = tuple(masked(path, _WIDTH) for path in every[:_MOST_PATHS])
    action, message = masked(first.action, _WIDTH), masked(first.message, _WIDTH)
    omitted = len(every) - len(paths)
    return Objection(first.rule[:_WIDTH], first.verdict.value, action, paths, omitted, message, first.decision)


def append(folder: str, entry: Entry) -> Entry:
    """Add the entry under the next number, inside `rotation.appending`."""
    entry = entry._replace(number=next((last.number for last in newest_first(folder)), 0) + 1)
    rotation.append(folder, _NAME, entry.to_dict())
    return entry


def newest_first(folder: str, *, session: str | None = None) -> Iterator[Entry]:
    """A line that was cut short is skipped. Raises `OSError`."""
    hint = b"" if session is None else json.dumps(session).encode()
    entries = map(from_row, rotation.newest_first(folder, _NAME, hint))
    return (entry for entry in entries if entry and session in (None, entry.session))


def from_row(row: Row) -> Entry | None:
    try:
        time = moments.parse(string(row.get("time")))
    except ValueError:
        return None
    findings = tuple(map(_read_objection, tables(row.get("findings"))))
    caller = (string(row.get(key)) for key in ("cwd", "tool", "harness", "session", "agent"))
    number, verdict, command = _integer(row.get("number")), string(row.get("verdict")), string(row.get("command"))
    return Entry._make((number, time, verdict, command, findings, *caller, _integer(row.get("repeats")) or None))


def _read_objection(row: Row) -> Objection:
    rule, verdict, action, message, decision = (
        string(row.get(key)) for key in ("rule", "verdict", "action", "message", "decision")
    )
    paths = tuple(strings_in(row.get("paths")))
    return Objection(rule, verdict, action, paths, _integer(row.get("omitted")), message, decision or None)


def _integer(value: object) -> int:
    return value if isinstance(value, int) else 0
