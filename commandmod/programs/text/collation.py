"""The order of text. We don't know the locale, so an order counts as known only if the usual ones all share it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from commandmod.programs.call import Call

_BYTEWISE = ("C", "POSIX", "C.UTF-8", "C.utf8")
_NOT_ALPHANUMERIC = bytes(byte for byte in range(128) if not bytes([byte]).isalnum())


def is_bytewise(call: Call) -> bool:
    """Whether the line picks the C locale. Only LC_ALL is sure to win over the outer environment."""
    return call.variable("LC_ALL") in _BYTEWISE


def is_universal(ordered: Sequence[bytes]) -> bool:
    return all(agree(first, second) for first, second in pairwise(ordered))


def agree(first: bytes, second: bytes) -> bool:
    """Whether dictionary orders put the two as byte order does, be punctuation ignored in them or not."""
    low, high = sorted((first, second))
    if high.startswith(low):
        return high[len(low) : len(low) + 1].isascii()
    low, high = low.lower(), high.lower()
    return _surely_less(low, high) and _surely_less(
        low.translate(None, _NOT_ALPHANUMERIC), high.translate(None, _NOT_ALPHANUMERIC)
    )


def _surely_less(low: bytes, high: bytes) -> bool:
    index = next((i for i, (a, b) in enumerate(zip(low, high, strict=False)) if a != b), min(len(low), len(high)))
    mine, theirs = low[index : index + 1], high[index : index + 1]
    return mine < theirs and theirs.isalnum()
