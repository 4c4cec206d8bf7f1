"""Whether a file's final content breaks a rule's conditions."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model import limits, values
from commandmod.model.content import EMPTY, Content
from commandmod.model.tuples import NamedTuple
from grounding.decoding import text_of
from guardcheck.messages.findings import Lines, Reason, Why
from guardcheck.messages.text import shorten
from guardcheck.rules.expressions import matching_lines, occurs, searched_text
from guardcheck.rules.files.pairing import unpaired
from guardcheck.rules.files.rule import FileRule


class Breach(NamedTuple):
    sure: bool  # False if the content can't be known well enough to tell
    reason: Reason


class Baseline(NamedTuple):
    """What a file's matches are counted against: the texts that it takes the place of."""

    may_have: Sequence[Content]  # as many as the one of these that has the most
    must_keep: Sequence[Content]


def breach(
    rule: FileRule, before: Content | None, after: Content | None, *, strict: bool, baseline: Baseline | None = None
) -> Breach | None:
    """`before` is None for a new file, and `after` for a deleted one. Each way that the line may go counts."""
    if after is None and rule.append_only and before is not None:
        return Breach(True, (Why.APPEND_ONLY,))
    may_have, must_keep = baseline or Baseline([before or EMPTY], [before or EMPTY])
    found = [_counted(rule.must_not_remove, must_keep, EMPTY, adding=False, strict=strict)] if after is None else []
    for option in after.alternatives() if after else ():
        found += (
            _appended(rule, before, option),
            _small(rule, option),
            _matching(rule.must_match, option, wanted=True),
            _matching(rule.must_not_match, option, wanted=False),
            _counted(rule.must_not_add, may_have, option, adding=True, strict=strict),
            _counted(rule.must_not_remove, must_keep, option, adding=False, strict=strict),
        )
    return max(filter(None, found), key=lambda each: each.sure) if any(found) else None


def _appended(rule: FileRule, before: Content | None, after: Content) -> Breach | None:
    kept = not rule.append_only or before is None or before.size() == 0 or after.extends(before)
    if kept is None:
        return Breach(False, (Why.UNKNOWN_APPEND,))
    return None if kept else Breach(True, (Why.NOT_APPENDED,))


def _small(rule: FileRule, after: Content) -> Breach | None:
    if rule.max_bytes is None:
        return None
    size = after.size()
    if size is None:
        return Breach(False, (Why.UNKNOWN_SIZE, rule.max_bytes))
    return Breach(True, (Why.TOO_LARGE, size, rule.max_bytes)) if size > rule.max_bytes else None


def _matching(pattern: str | None, after: Content, *, wanted: bool) -> Breach | None:
    if pattern is None:
        return None
    data = after.read()
    if data is None and _is_too_large(after):
        return Breach(False, (Why.TOO_LARGE_TO_SEARCH, pattern))
    if data is None:
        return Breach(False, (Why.UNKNOWN_TEXT, "must" if wanted else "must not", pattern))
    text = searched_text(data, pattern)
    present = occurs(pattern, text)
    if present is None:
        return Breach(False, (Why.SLOW_MATCH, pattern))
    if present and not wanted:
        return Breach(True, (Why.MATCH, pattern))
    if _is_undecodable(data):
        return Breach(False, (Why.UNDECODABLE, pattern))
    return None if present is wanted else Breach(True, (Why.NO_MATCH, pattern))


def _is_too_large(content: Content) -> bool:
    return (content.size() or 0) > limits.CONTENT_BYTES


def _is_undecodable(data: bytes) -> bool:
    """A NUL is the sign of a binary file, or of UTF-16 without a mark."""
    try:
        return b"\0" in data if data.isascii() else "\0" in text_of(data)
    except UnicodeDecodeError:
        return True


# Counting matches


class _Count(NamedTuple):
    text: str
    lines: list[int]  # for each match, the number of the line on which it starts
    whole: bool = True  # False if parts of the text are not known, so that there may be more
    doubt: Reason | None = None  # why even a check after the call would not know


def _counted(
    pattern: str | None, olds: Sequence[Content], new: Content, *, adding: bool, strict: bool
) -> Breach | None:
    """What a program will write is left to the check after the call, unless the policy is `strict`."""
    if pattern is None or not olds or (not adding and all(map(new.extends, olds))):
        return None
    more = _most(pattern, [new] if adding else olds)
    if more.whole and not (more.lines or more.doubt):
        return None
    fewer = _most(pattern, olds if adding else [new])
    after, before = (more, fewer) if adding else (fewer, more)
    if fewer.whole and len(more.lines) > len(fewer.lines):
        extra = unpaired(more.text, more.lines, fewer.text, fewer.lines)
        place = Lines(tuple(extra) if more.whole else ())
        return Breach(True, (Why.ADDS if adding else Why.REMOVES, pattern, place, shorten(extra[min(extra)], 120)))
    if doubt := after.doubt or before.doubt:
        return Breach(False, doubt)
    return Breach(False, (Why.UNKNOWN_COUNT, pattern)) if strict and not (before.whole and after.whole) else None


def _most(pattern: str, contents: Sequence[Content]) -> _Count:
    if len(contents) == 1:
        return _count(pattern, contents[0])
    return max((_count(pattern, each) for each in contents), key=lambda each: len(each.lines))


def _count(pattern: str, content: Content) -> _Count:
    data, whole = content.read(), True
    if data is None:
        if _is_too_large(content):
            return _Count("", [], False, (Why.TOO_LARGE_TO_SEARCH, pattern))
        data, whole = values.encode(values.show(content.text())), False
    # Of a binary file, whatever text it holds is searched: a cache or an image is no reason to ask.
    text = searched_text(data, pattern).replace("\0", "")
    lines = matching_lines(pattern, text) if whole or text != "…" else []
    if lines is None:
        return _Count("", [], False, (Why.SLOW_MATCH, pattern))
    undecodable = whole and b"\0" not in data and _is_undecodable(data)
    return _Count(text, lines, whole, (Why.UNDECODABLE, pattern) if undecodable else None)
