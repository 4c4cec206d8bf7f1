"""Runs a translated regular expression, under a timeout unless it is sure to be quick, and replaces its matches."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum, IntEnum
from functools import lru_cache
from typing import Any, Literal

from commandmod.languages.effort import Effort, GaveUp
from commandmod.model import limits
from commandmod.model.tuples import NamedTuple

# What an ordinary match stays well within. One that needs more is retried, at the cost of its run's allowance.
_FREE_SECONDS = 1e-4
_FREE_SECONDS_PER_CHARACTER = 2e-7
_SHORT_LINE = 256
# Where an empty match counts: only apart from the match before it, as in POSIX; anywhere, as in Perl; or we give up.
Empty = Literal["apart", "anywhere", "refuse"]


class Alphabet(IntEnum):
    """The characters on which a translation agrees with the original in every UTF-8 locale, fewest first."""

    ASCII = 0
    SIGNS = 1  # also punctuation and symbols
    LETTERS = 2
    UNICODE = 3
    BYTES = 4  # also bytes that aren't UTF-8


class Translation(NamedTuple):
    source: str  # in Python's syntax, for DOTALL
    groups: int = 0
    alphabet: Alphabet = Alphabet.BYTES
    literal: bool = False  # plain text, perhaps anchored
    longest: bool = False  # the first match that backtracking finds may not be the longest, which is wanted
    exact_groups: bool = True  # False if the original may divide a match among its groups in another way


class Pattern:
    """A regular expression. Each way of matching raises `GaveUp` rather than take long or risk a wrong answer."""

    __slots__ = ("_effort", "_ignore_case", "_is_simple", "translation")

    def __init__(self, translation: Translation, *, ignore_case: bool = False, effort: Effort | None = None) -> None:
        if ignore_case and translation.alphabet > Alphabet.LETTERS:
            translation = translation._replace(alphabet=Alphabet.LETTERS)
        self.translation = translation
        self._ignore_case = ignore_case
        self._effort = effort or Effort()
        # With no group and at most one repeat, matching takes at worst quadratic time, and `re` can do it.
        source = translation.source.removeprefix("(?a)")
        unusual = any(each in source for each in ("(", r"\p", r"\m", r"\M"))
        self._is_simple = not unusual and len(source) <= _SHORT_LINE and sum(map(source.count, "*+?{")) <= 1

    def search(self, text: str, start: int = 0) -> re.Match[str] | None:
        """The first match from `start` on. Anchors still refer to the whole text."""
        return self._match("search", text, start, self.translation.longest)

    def fullmatch(self, text: str) -> re.Match[str] | None:
        return self._match("fullmatch", text, 0, longest=False)

    def occurs_in(self, text: str) -> bool:
        return self._match("search", text, 0, longest=False) is not None

    def _match(self, method: str, text: str, start: int, longest: bool) -> re.Match[str] | None:
        translation = self.translation
        self._effort.spend(1 if start else 1 + len(text) // 256)
        if not (start or text.isascii() or _within(translation.alphabet, text)):
            raise GaveUp("the match depends on the locale")
        brief = self._is_simple and not longest and len(text) <= _SHORT_LINE and text.isascii()
        quick = brief or (translation.literal and not self._ignore_case)
        match = getattr(_compile(translation.source, self._ignore_case, longest, quick), method)
        if brief and not translation.literal:
            self._effort.spend(len(text) ** 2 // 4096)
        seconds = _FREE_SECONDS + _FREE_SECONDS_PER_CHARACTER * min(len(text) - start, 100_000)
        while True:
            try:
                found: re.Match[str] | None = match(text, start) if quick else match(text, start, timeout=seconds)
            except TimeoutError:
                seconds *= 8
                self._effort.spend_seconds(seconds)
            except MemoryError:
                raise GaveUp("a pattern takes too much memory to match") from None
            else:
                return found


@lru_cache(maxsize=256)
def _compile(source: str, ignore_case: bool, longest: bool, quick: bool) -> Any:
    if quick:
        return re.compile(source, re.DOTALL | (re.IGNORECASE if ignore_case else 0))
    import regex  # slow to import, but unlike `re` it can be interrupted

    flags = regex.DOTALL | (regex.IGNORECASE if ignore_case else 0) | (regex.POSIX if longest else 0)
    try:
        return regex.compile(source, flags, cache_pattern=False)
    except (regex.error, RecursionError) as error:
        raise GaveUp(f"a pattern can't be compiled: {error}") from None


def _within(alphabet: Alphabet, text: str) -> bool:
    return alphabet is Alphabet.BYTES or all(_alphabet_of(each) <= alphabet for each in set(text) if each > "\x7f")


@lru_cache(maxsize=4096)
def _alphabet_of(character: str) -> Alphabet:
    import unicodedata

    category = unicodedata.category(character)
    if category == "Cs":
        return Alphabet.BYTES
    if category in ("Lu", "Ll", "Lo"):
        # A few, such as the dotless i, turn into ASCII when their case changes.
        recased = character.upper() + character.lower()
        return Alphabet.UNICODE if any(map(str.isascii, recased)) else Alphabet.LETTERS
    sign = category[0] in "PS" and category != "Pc" and "LETTER" not in unicodedata.name(character, "")
    return Alphabet.SIGNS if sign else Alphabet.UNICODE


class Case(Enum):
    UPPER = "U"
    LOWER = "L"
    END = "E"
    UPPER_NEXT = "u"
    LOWER_NEXT = "l"


class Replacement:
    """Text, numbers of groups (0 is the whole match), and changes of case."""

    __slots__ = ("_parts", "highest_group")

    def __init__(self, parts: Sequence[str | int | Case]) -> None:
        self._parts = parts
        self.highest_group = max((part for part in parts if isinstance(part, int)), default=0)

    def expand(self, match: re.Match[str]) -> str:
        pieces, size = [], 0
        lasting, once = Case.END, None
        for part in self._parts:
            if isinstance(part, Case):
                if once:
                    raise GaveUp("programs differ on a change of case straight after another")
                lasting, once = (lasting, part) if part.value.islower() else (part, None)
                continue
            text = part if isinstance(part, str) else match[part] or ""
            if once or lasting is not Case.END:
                text, once = _recased(text, lasting, once), None
            pieces.append(text)
            size = bounded(size + len(text))
        return "".join(pieces)


def _recased(text: str, lasting: Case, once: Case | None) -> str:
    if not text.isascii() or (once and not text):
        raise GaveUp("this change of case depends on the locale or the program")
    if lasting in (Case.UPPER, Case.LOWER):
        text = text.upper() if lasting is Case.UPPER else text.lower()
    if once is None:
        return text
    first = text[0].upper() if once is Case.UPPER_NEXT else text[0].lower()
    return first + text[1:]


def bounded(size: int) -> int:
    if size > limits.CONTENT_BYTES:
        raise GaveUp("the text grows too long")
    return size


def substitute(
    pattern: Pattern,
    replacement: Replacement,
    text: str,
    *,
    first: int = 1,
    every: bool = False,
    empty: Empty = "apart",
) -> str | None:
    """Replace the `first`-th match, or `every` one from it on. None if there is none."""
    groups = replacement.highest_group
    if groups > pattern.translation.groups or (groups and not pattern.translation.exact_groups):
        raise GaveUp("a group is missing, or may hold something else")
    pieces: list[str] = []
    count = copied = start = size = 0
    previous_end, plain = -1, text.isascii()
    while start <= len(text) and (match := pattern.search(text, start)):
        begin, end = match.span()
        if begin == end and (every or first > 1) and (empty == "refuse" or (empty == "apart" and not plain)):
            raise GaveUp("programs differ on how to go on after this empty match")
        if begin < end or empty == "anywhere" or begin != previous_end:
            count += 1
            if count >= first:
                pieces += (text[copied:begin], replacement.expand(match))
                copied, size = end, bounded(size + len(pieces[-1]))
                if not every:
                    break
        start, previous_end = end + (begin == end), end
    return "".join(pieces) + text[copied:] if pieces else None
