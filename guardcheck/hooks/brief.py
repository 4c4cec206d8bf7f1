"""What an agent is told at the start of a conversation: the rules in short, plain words, then the project's facts."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from guardcheck.guard import Guard, in_force
from guardcheck.hooks import teaching
from guardcheck.messages.markers import MEANINGS, marker
from guardcheck.messages.rules import describe, describe_together
from guardcheck.messages.text import count, printable, printable_lines, shorten
from guardcheck.policy.errors import PolicyError
from guardcheck.policy.model import BUILT_IN, FACTS_BYTES, PACKS, Policy, Rule
from guardcheck.policy.toml import decode
from guardcheck.rules.files.rule import FileRule
from guardcheck.rules.idle import effective
from guardcheck.rules.requirements.rule import RequireRule
from guardcheck.verdict import Verdict, strictest

BRIEF_BYTES = 3072
_RULE_WIDTH = 500
_MOST_PATTERNS = 20
_SHIPPED = (*PACKS, BUILT_IN)

_INTRODUCTION = (
    "A guard checks your commands and file edits by what they would do, however they are spelled. "
    "To try a line first, without running it: guard-check -- 'LINE'. Only a person can lift a rule. "
    "`guard-check resume` shows what earlier conversations left open or owed."
)
_CITING = (
    "Where a citation is required, change the file only with sr-file, quoting three or more words exactly: "
    "sr-file edit PATH --old-string A --new-string B --cite:user 'QUOTE' (or write PATH --content TEXT, delete PATH)."
)
_REQUIRING = "A required command counts only if its failure would fail the line: not before `| tail`, `;` or `&`."


def opening(guard: Guard) -> str:
    """The brief, the facts and the lessons. Facts that can't be given are replaced by the reason."""
    parts = [brief(in_force(guard).policies)]
    for path in facts_files(guard):
        try:
            parts.append(facts_section(guard, path))
        except PolicyError as error:
            parts.append(f"{marker('error')} {printable(str(error))} Tell the user.")
    return "\n\n".join(filter(None, [*parts, teaching.opening(guard.root)]))


def brief(policies: Sequence[Policy]) -> str:
    """With its final line feed, at most `BRIEF_BYTES` for any policies."""
    rules = list(effective(policies))
    head = [f"{marker('brief')} {_INTRODUCTION}", *_settings(policies, rules), "", "Rules:"]
    tail = ["", "Markers:", *(f"{marker(kind, subject)} {meaning}" for kind, (subject, meaning) in MEANINGS.items())]
    listed = list(_entries(rules))
    return "\n".join([*head, *_fitted(listed, BRIEF_BYTES - _size(head) - _size(tail)), *tail])


def _entries(rules: Sequence[Rule]) -> Iterator[tuple[str, int]]:
    """Each line, with how many rules it states. The project's own come first: an agent can guess the others."""
    own = sorted((rule for rule in rules if rule.source not in _SHIPPED), key=lambda rule: not rule.objects)
    yield from dict.fromkeys((_line(rule), 1) for rule in own)
    for verdict in (Verdict.DENY, Verdict.ASK, Verdict.WARN):
        if alike := [*dict.fromkeys(rule for rule in rules if rule.source in _SHIPPED and rule.verdict is verdict)]:
            yield f"- {describe_together(alike)}", len(alike)


def _line(rule: Rule) -> str:
    text = " ".join([describe(rule, _MOST_PATTERNS), *rule.message.split()])
    return "- " + shorten(printable(f"{rule.id}: {text}"), _RULE_WIDTH)


def _settings(policies: Sequence[Policy], rules: Sequence[Rule]) -> Iterator[str]:
    if (default := strictest(policy.default for policy in policies)) is not Verdict.ALLOW:
        yield f"A command that no rule allows gets {default}."
    if (opaque := strictest(policy.on_opaque for policy in policies)) is not Verdict.ALLOW:
        yield f"A program whose effects the guard can't work out gets {opaque}."
    unknown = strictest(policy.on_unknown for policy in policies)
    yield f"Spell out programs and paths: one that is known only at run time may get {unknown}."
    if any(isinstance(rule, FileRule) and rule.require_citation for rule in rules):
        yield _CITING
    if any(isinstance(rule, RequireRule) and rule.run for rule in rules):
        yield _REQUIRING


def _fitted(entries: list[tuple[str, int]], room: int) -> list[str]:
    lines = [line for line, _ in entries]
    if _size(lines) <= room:
        return lines
    left = sum(number for _, number in entries)
    room -= _size([_rest(left)])
    kept = []
    for line, number in entries:
        if (room := room - _size([line])) < 0:
            break
        kept.append(line)
        left -= number
    return [*kept, _rest(left)]


def _rest(number: int) -> str:
    return f"- and {count(number, 'more rule')}: `guard-check rules` lists them all."


def _size(lines: Sequence[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)


def facts_files(guard: Guard) -> list[str]:
    return list(dict.fromkeys(policy.facts for policy in in_force(guard).policies if policy.facts))


def facts_section(guard: Guard, path: str) -> str:
    """Empty if the file is absent or empty. Raises `PolicyError` if it can't be given whole."""
    data = _read_facts(guard, path) or b""
    if len(data) > FACTS_BYTES:
        problem = f"the facts have {len(data)} bytes, and the cap is {FACTS_BYTES}. None are shown until they fit."
        raise PolicyError(problem, path)
    text = printable_lines(decode(data, path))
    heading = f"{marker('facts')} From {printable(os.path.relpath(path, guard.root))}:"
    return f"{heading}\n{text.removesuffix(chr(10))}" if text.strip() else ""


def facts_problems(guard: Guard) -> list[str]:
    found = []
    for path in facts_files(guard):
        try:
            if not facts_section(guard, path) and _read_facts(guard, path) is None:
                found.append(f"{path}: the policy names this file of facts, and it is absent.")
        except PolicyError as error:
            found.append(str(error))
    return found


def _read_facts(guard: Guard, path: str) -> bytes | None:
    """From wherever the policy was read. None if the file is absent."""
    return in_force(guard).source.source_for(path).read(path)
