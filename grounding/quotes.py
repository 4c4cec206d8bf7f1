"""When a quote counts as found in a text."""

from __future__ import annotations

import re
import unicodedata

LEAST_WORDS = 3
GAP = "\0"  # stands where something was cut out of a message, so that no quote spans the place

_STRAIGHT = (("\u2018", "'"), ("\u2019", "'"), ("\u201c", '"'), ("\u201d", '"'))
# Thai, Lao, Burmese, Khmer, kana and Han, which are written without spaces.
_UNSPACED = ((0x0E00, 0x0EFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3040, 0x9FFF), (0x20000, 0x3FFFF))


def fold(text: str) -> str:
    """The text in Unicode's form NFKC, with straight quotation marks, and each run of white space as one space."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        for curly, straight in _STRAIGHT:
            text = text.replace(curly, straight)
    return " ".join(text.split())


def is_long_enough(quote: str) -> bool:
    """Whether it has three words. In a script without spaces, two characters count as one."""
    spaced = sum(any(map(_is_spaced_letter, word)) for word in quote.split())
    return spaced + sum(map(_is_unspaced, quote)) // 2 >= LEAST_WORDS


def find(quote: str, text: str) -> int | None:
    """Where a folded quote stands in a folded text, without starting or ending inside a word."""
    start = text.find(quote)
    while start >= 0:
        if not _splits_word(text, start) and not _splits_word(text, start + len(quote)):
            return start
        start = text.find(quote, start + 1)
    return None


def is_whole(quote: str, text: str) -> bool:
    return quote == text.strip(GAP + " ")


def is_echo(quote: str, call: str) -> bool:
    """Whether the call that printed a quote had supplied all of it, however it was quoted, escaped or ordered."""
    wanted = _words(quote)
    for spelling in (fold(call), fold(re.sub(r"\\[nrt]", " ", call))):
        given = _words(spelling)
        if set(wanted) <= set(given) or "".join(wanted) in "".join(given):
            return True
    return False


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _splits_word(text: str, index: int) -> bool:
    """An apostrophe between letters is part of its word: "you can" is not found in "you can't"."""
    before, after = text[max(index - 2, 0) : index].removesuffix("'"), text[index : index + 2].removeprefix("'")
    return _is_spaced_letter(before[-1:]) and _is_spaced_letter(after[:1])


def _is_spaced_letter(character: str) -> bool:
    return character.isalnum() and not _is_unspaced(character)


def _is_unspaced(character: str) -> bool:
    return any(first <= ord(character) <= last for first, last in _UNSPACED)
