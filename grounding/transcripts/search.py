"""Looks for many quotes in one pass, holding one message at a time."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from grounding import quotes
from grounding.grammar import Citation
from grounding.transcripts.entries import Entry
from grounding.transcripts.pools import Message, messages, supplied

_CONTEXT = 200  # characters of the message that are kept on each side of a quote


class Match(NamedTuple):
    pool: str
    origin: str | None  # the transcript's path
    line: int
    message: str  # folded; of a long one, the part around the quote


class Miss(Enum):
    ABSENT = "absent"
    SHORT = "short"  # neither three words nor a whole message
    ECHO = "echo"  # printed only by a call that supplied it


class Search:
    """Give it each source in turn with `look_in`, then ask for the `result` of a quote in a pool."""

    def __init__(self, citations: Iterable[Citation]) -> None:
        self._wanted: dict[str, dict[str, bool]] = {}  # for each pool, the quotes not yet found: is each long enough?
        self._results: dict[tuple[str, str], Match | Miss] = {}
        for citation in citations:
            quote = quotes.fold(citation.quote)
            long_enough = quotes.is_long_enough(quote)
            for pool in citation.sources:
                self._results[quote, pool] = Miss.ABSENT if long_enough else Miss.SHORT
                if quote and quotes.GAP not in quote:
                    self._wanted.setdefault(pool, {})[quote] = long_enough

    @property
    def done(self) -> bool:
        return not self._wanted

    def look_in(self, entries: Iterable[Entry], origin: str | None = None) -> None:
        if self.done:
            return
        for message in messages(entries, self._wanted):
            self._look_at(message, origin)
            if self.done:
                return

    def result(self, quote: str, pool: str) -> Match | Miss:
        return self._results[quotes.fold(quote), pool]

    def _look_at(self, message: Message, origin: str | None) -> None:
        text, wanted = quotes.fold(message.text), self._wanted.get(message.pool, {})
        for quote, long_enough in list(wanted.items()):
            start = quotes.find(quote, text) if long_enough or quotes.is_whole(quote, text) else None
            if start is None:
                continue
            if message.call and quotes.is_echo(quote, supplied(message.call)):
                self._results[quote, message.pool] = Miss.ECHO
                continue
            excerpt = _excerpt(text, start, start + len(quote))
            self._results[quote, message.pool] = Match(message.pool, origin, message.line, excerpt)
            del wanted[quote]
        if not wanted:
            self._wanted.pop(message.pool, None)


def _excerpt(text: str, start: int, end: int) -> str:
    first, last = max(start - _CONTEXT, 0), end + _CONTEXT
    middle = text[first:last].strip(quotes.GAP + " ").replace(quotes.GAP, "…")
    return ("…" if first else "") + middle + ("…" if last < len(text) else "")
