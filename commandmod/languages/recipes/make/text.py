"""Make's patterns, and its functions that depend on nothing but their arguments."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import zip_longest

from commandmod.languages.effort import GaveUp
from commandmod.model import values

_BRACKETS = {"(": re.compile(r"[()]"), "{": re.compile(r"[{}]")}


def closing(text: str, start: int) -> int:
    """Where the bracket at `start` is closed. Make counts only brackets of the same kind."""
    depth = 0
    for bracket in _BRACKETS[text[start]].finditer(text, start):
        depth += 1 if bracket[0] in "({" else -1
        if not depth:
            return bracket.start()
    raise GaveUp("a reference to a variable is not closed")


def outside_references(text: str, wanted: str) -> Iterator[int]:
    """The positions of the wanted characters, but for those within `$(…)`."""
    pattern, position = re.compile(f"[${re.escape(wanted)}]"), 0
    while found := pattern.search(text, position):
        position = found.end()
        if found[0] != "$":
            yield found.start()
        elif text[position : position + 1] in _BRACKETS:
            position = closing(text, position) + 1
        else:
            position += 1


def split_arguments(text: str, most: int, brackets: str = "()") -> list[str]:
    """Split at commas outside brackets. The last argument keeps any further commas."""
    arguments: list[str] = []
    depth = start = 0
    for found in re.finditer(f"[,{brackets}]", text):
        if found[0] != ",":
            depth += 1 if found[0] == brackets[0] else -1
        elif not depth and len(arguments) + 1 < most:
            arguments.append(text[start : found.start()])
            start = found.end()
    return [*arguments, text[start:]]


def stem(pattern: str, word: str) -> str | None:
    """What `%` stands for, if the word matches."""
    before, percent, after = pattern.partition("%")
    if not percent:
        return "" if word == pattern else None
    fits = word.startswith(before) and word.endswith(after) and len(word) >= len(before) + len(after)
    return word[len(before) : len(word) - len(after)] if fits else None


def patsubst(pattern: str, replacement: str, text: str) -> str:
    def replaced(word: str) -> str:
        if (middle := stem(pattern, word)) is None:
            return word
        return replacement.replace("%", middle, 1) if "%" in pattern else replacement

    return _joined(map(replaced, text.split()))


def _joined(words: Iterable[str]) -> str:
    return " ".join(filter(None, words))


def _filter(patterns: str, text: str, *, keep: bool) -> str:
    names = set(patterns.split())
    wild = [name for name in names if "%" in name]
    return _joined(
        word for word in text.split() if keep == (word in names or any(stem(each, word) is not None for each in wild))
    )


def _wordlist(first: str, last: str, text: str) -> str:
    start, end = values.natural(first.strip()), values.natural(last.strip())
    if not start or end is None:
        raise GaveUp("a word's number is not valid")
    return _joined(text.split()[start - 1 : end])


def _suffix(word: str) -> str:
    _, dot, ending = posixpath.basename(word).rpartition(".")
    return dot and dot + ending


def _each(change: Callable[[str], str]) -> Callable[[str], str]:
    return lambda text: _joined(map(change, text.split()))


# Each with the number of its arguments.
FUNCTIONS: Mapping[str, tuple[int, Callable[..., str]]] = {
    "subst": (3, lambda old, new, text: text.replace(old, new) if old else text + new),
    "patsubst": (3, patsubst),
    "strip": (1, _each(str)),
    "findstring": (2, lambda wanted, text: wanted if wanted in text else ""),
    "filter": (2, lambda patterns, text: _filter(patterns, text, keep=True)),
    "filter-out": (2, lambda patterns, text: _filter(patterns, text, keep=False)),
    "sort": (1, lambda text: _joined(sorted(set(text.split())))),
    "word": (2, lambda number, text: _wordlist(number, number, text)),
    "wordlist": (3, _wordlist),
    "words": (1, lambda text: str(len(text.split()))),
    "firstword": (1, lambda text: _joined(text.split()[:1])),
    "lastword": (1, lambda text: _joined(text.split()[-1:])),
    "dir": (1, _each(lambda word: word[: word.rfind("/") + 1] or "./")),
    "notdir": (1, _each(posixpath.basename)),
    "suffix": (1, _each(_suffix)),
    "basename": (1, _each(lambda word: word.removesuffix(_suffix(word)))),
    "addsuffix": (2, lambda suffix, text: _joined(word + suffix for word in text.split())),
    "addprefix": (2, lambda prefix, text: _joined(prefix + word for word in text.split())),
    "join": (2, lambda left, right: _joined(map("".join, zip_longest(left.split(), right.split(), fillvalue="")))),
}
