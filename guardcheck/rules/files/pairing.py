"""Tells which matches in one version of a text have no counterpart in the other, so that a finding names their lines.

Lines such as `.unwrap()` are alike, and only their neighbours tell them apart. A full diff could take far too long.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

# The lines that two matches must share, counted from their own, surest first. The last pairs a line that was edited.
_WINDOWS = (
    range(-8, 9),
    range(-2, 3),
    range(-8, 1),
    range(-2, 1),
    range(9),
    range(3),
    (-1, 0),
    (0, 1),
    (0,),
    (-1, 1),
)


def unpaired(text: str, matches: Sequence[int], other_text: str, other_matches: Sequence[int]) -> dict[int, str]:
    """The number and the text of each such line. Matches are given by the numbers of their lines."""
    lines, other_lines = _numbered(text), _numbered(other_text)
    for window in _WINDOWS:
        if not other_matches:
            break
        ours, theirs = _views(lines, matches, window), _views(other_lines, other_matches, window)
        matches, other_matches = _left_over(matches, ours, theirs), _left_over(other_matches, theirs, ours)
    return {number: lines[number] for number in matches}


def _numbered(text: str) -> dict[int, str]:
    return dict(enumerate(map(str.strip, text.split("\n")), 1))


def _views(lines: dict[int, str], matches: Sequence[int], window: Sequence[int]) -> list[object]:
    return [tuple(lines.get(number + offset) for offset in window) for number in matches]


def _left_over(matches: Sequence[int], views: Sequence[object], other_views: Sequence[object]) -> list[int]:
    free, left = Counter(other_views), []
    for number, view in zip(matches, views, strict=True):
        free[view] -= 1
        if free[view] < 0:
            left.append(number)
    return left
