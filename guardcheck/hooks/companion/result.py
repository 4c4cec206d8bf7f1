"""The words in which a parent is told what its sub-agent did."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from guardcheck.messages.markers import marker
from guardcheck.messages.text import count, printable, shorten, some_of
from guardcheck.state.log import Entry
from guardcheck.state.masking import masked
from guardcheck.verdict import Verdict

_MOST_LINES = 6
_MOST_FILES = 10
_LAST_WORDS = 600
_OUTCOMES = {"deny": "refused", "ask": "held for the user's approval", "allow": "excepted"}


def result(
    agent: str, ending: str, head: str | None, changed: Sequence[str], entries: Sequence[Entry], last_words: str
) -> str:
    commit = f"HEAD is at {head}." if head else "There is no commit at HEAD."
    lines = [
        f"{marker('sub-agent', _short(agent, 80))} This sub-agent {_short(ending, 80)}. {commit}",
        f"Guarded files that it changed: {some_of(changed, _MOST_FILES) or 'none'}.",
        *_stops(entries),
    ]
    if words := " ".join(masked(last_words.strip(), _LAST_WORDS).split()):
        lines.append(f'Its last words, which are its own and unchecked: "{_short(words, _LAST_WORDS)}"')
    return "\n".join(lines)


def _stops(entries: Sequence[Entry]) -> Iterator[str]:
    refusals = sum(entry.verdict != Verdict.ALLOW for entry in entries)
    yield (
        f"It had {count(refusals, 'refusal')}. Tell the user what was left undone."
        if refusals
        else "It had no refusal."
    )
    refused_first = sorted(entries, key=lambda entry: entry.verdict == Verdict.ALLOW)
    stops = Counter(map(_stop, refused_first))
    for stop, times in list(stops.items())[:_MOST_LINES]:
        yield f"- {stop}" + (f" ({times} times)" if times > 1 else "")
    if len(stops) > _MOST_LINES:
        yield f"- and {len(stops) - _MOST_LINES} more, which `guard-check log` shows"


def _stop(entry: Entry) -> str:
    rules = list(dict.fromkeys(finding.rule for finding in entry.objections or entry.findings))
    outcome = _OUTCOMES.get(entry.verdict, "refused")
    return f"{outcome} under {_short(some_of(rules, 3), 120)}: {_short(entry.command, 200)}"


def _short(text: str, width: int) -> str:
    return shorten(printable(text), width)
