"""Tells which matches in one version of a text have no counterpart in the other, so that a finding names their lines.

Lines such as `.unwrap()` are alike, and only their neighbours tell them apart. A full diff could take far too long.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

# The lines that two matches must share, counted from their own, surest first. The last pairs a line that was edited.
_WINDOWS = (range(-8, 9), range(-2, 3), range(-2, 1), range(3), (-1, 0), (0, 1), (0,), (-1, 1))


class _Side:
    def __init__(self, text: str, matches: Sequence[int]) -> None:
        self.lines, self.matches = dict(enumerate(map(str.strip, text.split("\n")), 1)), matches
        self.unique = {line for line, count in Counter(self.lines.values()).items() if count == 1}
        self.landmarks: list[int] = []  # the lines that both texts have just once

    def views(self, window: Sequence[int], *, placed: bool) -> list[object]:
        return [
            (placed and self._landmark(number), *(self.lines.get(number + offset) for offset in window))
            for number in self.matches
        ]

    def _landmark(self, number: int) -> str | None:
        """The nearest one above the line."""
        index = bisect_left(self.landmarks, number)
        return self.lines[self.landmarks[index - 1]] if index else None


def unpaired(text: str, matches: Sequence[int], other_text: str, other_matches: Sequence[int]) -> dict[int, str]:
    """The number and the text of each such line. Matches are given by the numbers of their lines."""
    ours, theirs = _Side(text, matches), _Side(other_text, other_matches)
    shared = ours.unique & theirs.unique
    for side in (ours, theirs):
        side.landmarks = [number for number, line in side.lines.items() if line in shared]
    for placed, window in ((placed, window) for placed in (True, False) for window in _WINDOWS):
        if theirs.matches:
            own, other = ours.views(window, placed=placed), theirs.views(window, placed=placed)
            ours.matches, theirs.matches = _left_over(ours.matches, own, other), _left_over(theirs.matches, other, own)
    return {number: ours.lines[number] for number in ours.matches}


def _left_over(matches: Sequence[int], views: Sequence[object], other_views: Sequence[object]) -> list[int]:
    free, left = Counter(other_views), []
    for number, view in zip(matches, views, strict=True):
        free[view] -= 1
        if free[view] < 0:
            left.append(number)
    return left
