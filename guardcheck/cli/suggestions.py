"""`guard-check log --suggest`: what to paste so that a question that always gets a yes is no longer asked."""

from __future__ import annotations

import json
import posixpath
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import TypeAlias

from guardcheck.messages.text import count
from guardcheck.policy.model import RESERVED_IDS
from guardcheck.state.answers import Answer
from guardcheck.state.log import Entry
from guardcheck.verdict import LEVELS

TIMES = 3
_LEAST_SHARE = 0.8  # of the questions that got a yes
_OWN_POLICY = "~/.config/guard-check/policy.toml"

Lifted: TypeAlias = Collection[tuple[str, str]]  # by decisions: each rule with a pattern, or with "" if in full


def suggestions(entries: Sequence[Entry], accepted: Sequence[Answer], lifted: Lifted) -> list[list[str]]:
    """The lines of each."""
    ran = {answer.question for answer in accepted}
    return [*_decisions(entries, ran, lifted), *_level(accepted), *_rules(accepted)]


def _decisions(entries: Sequence[Entry], ran: set[int], lifted: Lifted) -> Iterator[list[str]]:
    asked = defaultdict[tuple[str, str], dict[int, bool]](dict)
    for entry in (each for each in entries if each.verdict == "ask"):
        for finding in (each for each in entry.objections if each.rule not in RESERVED_IDS):
            scopes = {scope for path in finding.paths for scope in _scopes(path)} if finding.paths else {""}
            if not any((finding.rule, scope) in lifted for scope in ("", *scopes)):
                for scope in sorted(scopes):
                    asked[finding.rule, scope][entry.number] = entry.number in ran
    explained = defaultdict[str, set[int]](set)
    # Files before their folders, so that each suggestion is as narrow as it can be.
    for (rule, scope), answers in sorted(asked.items(), key=lambda item: item[0][1].endswith("/*")):
        yes = {number for number, is_yes in answers.items() if is_yes}
        is_news = len(yes - explained[rule] if scope.endswith("/*") else yes) >= TIMES
        if is_news and len(yes) >= _LEAST_SHARE * len(answers):
            explained[rule] |= yes
            limit = ("--path", scope) if scope else ("--until", "30d")
            yield [
                f"# {rule} asked {count(len(answers), 'time')}, and you accepted {len(yes)}. To lift it, run:",
                shlex.join(("guard-check", "decide", "I keep accepting this", "--rule", rule, *limit)),
            ]


def _scopes(path: str) -> list[str]:
    """As patterns: the path, and all that is beside it. A path that the log has masked or cut gives none."""
    if "…" in path or "***" in path or not path.isprintable():
        return []
    pattern = "/" + re.sub(r"[][*?\\{}]", r"\\\g<0>", path)
    folder = posixpath.dirname(pattern.rstrip("/"))
    return [pattern, f"{folder}/*"] if folder.strip("/") else [pattern]


def _level(accepted: Sequence[Answer]) -> Iterator[list[str]]:
    needed = Counter(answer.level for answer in accepted)
    if level := next((each for each in reversed(LEVELS) if needed[each] >= TIMES), None):
        yield [
            f"# You accepted {count(needed[level], 'call')} that the level {level} approves. Run:",
            f"guard-check install claude --approve {level}",
        ]


def _rules(accepted: Sequence[Answer]) -> Iterator[list[str]]:
    for pattern, times in Counter(answer.pattern for answer in accepted if answer.pattern).most_common():
        if times >= TIMES:
            name = "-".join(re.findall(r"\w+", pattern))
            yield [
                f"# You accepted {count(times, 'call')} of this command. To approve it, add to {_OWN_POLICY}:",
                "[[command]]",
                f'id = "approve-{name}"',
                f"run = [{json.dumps(pattern, ensure_ascii=False)}]",
                'verdict = "approve"',
            ]
