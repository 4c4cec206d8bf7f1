"""Places hunks in a file. GNU patch may drop context and keeps what fits; git wants all of it, exactly."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from commandmod.languages.diffs.parser import Hunk
from commandmod.languages.effort import Effort, GaveUp
from commandmod.model.content import whole_lines
from commandmod.model.tuples import NamedTuple

_MOST_LINES = 1_000_000


class Patched(NamedTuple):
    data: bytes
    rejected: int = 0  # hunks that fit nowhere
    inexact: bool = False  # a hunk fitted only at another line, or with less context
    backwards: bool = False  # the first hunk fits only in reverse, so nothing was applied


def apply_like_git(
    data: bytes, hunks: Sequence[Hunk], *, unidiff_zero: bool = False, effort: Effort | None = None
) -> bytes | None:
    """The new bytes, or None if git would refuse the patch."""
    effort = effort or Effort()
    lines = _lines(data)
    taken = [False] * len(lines)  # no hunk may overlap an earlier one
    for hunk in hunks:
        old, new = hunk.old, hunk.new
        last = len(lines) - len(old)
        at_start = hunk.old_start == 0 or (hunk.old_start == 1 and not unidiff_zero)
        at_end = not hunk.context[1] and not unidiff_zero
        lowest, highest = max(last, 0) if at_end else 0, min(last, 0) if at_start else last
        for place in _outwards(min(max(hunk.new_start - 1, 0), len(lines)), lowest, highest):
            if _fits(lines, place, old, effort) and not any(taken[place : place + len(old)]):
                lines[place : place + len(old)] = new
                taken[place : place + len(old)] = [True] * len(new)
                effort.spend(len(lines) // 1000)
                break
        else:
            return None
    return b"".join(lines)


def apply_like_patch(
    data: bytes, hunks: Sequence[Hunk], *, fuzz: int = 2, force: bool = False, effort: Effort | None = None
) -> Patched:
    """Unless it is forced, patch first looks whether the diff has been applied already."""
    for first in (*hunks[:1], *(hunk.reversed() for hunk in hunks[:1])):
        if first.old_start == 0 and (len(hunks) > 1 or first.old):
            raise GaveUp("patch takes a hunk at line 0 to mean that there is no file")
    file = _File(_lines(data), effort or Effort())
    rejected, inexact = 0, False
    for number, hunk in enumerate(hunks):
        for dropped in range(min(fuzz, max(hunk.context)) + 1):
            place = file.locate(hunk, dropped)
            if place is not None:
                file.replace(hunk, place)
                inexact |= bool(dropped or file.offset)
                break
            if number == 0 and not force and file.locate(hunk.reversed(), dropped) is not None:
                return Patched(data, len(hunks), backwards=True)
        else:
            rejected += 1
    return Patched(file.finish(), rejected, inexact)


class _File:
    """A file that is being patched from its top to its bottom. Places count lines from 0."""

    def __init__(self, lines: list[bytes], effort: Effort) -> None:
        self.lines, self.effort = lines, effort
        self.output: list[bytes] = []
        self.done = 0  # lines that have been copied or deleted
        self.offset = 0  # how far the last hunk lay from where it said

    def locate(self, hunk: Hunk, dropped: int) -> int | None:
        """Where the hunk fits with up to `dropped` lines of context ignored at each end."""
        old = hunk.old
        guess = hunk.old_start - bool(old) + self.offset
        if not old:
            return guess
        if guess < self.done:
            raise GaveUp("a hunk lies out of order")
        # Less context at one end than at the other means that the file ends there.
        head, tail = (dropped + context - max(hunk.context) for context in hunk.context)
        lowest, highest = 0, len(self.lines) - len(old) + max(tail, 0)
        if head < 0 and hunk.old_start <= 1:
            highest = min(highest, 0)
        elif tail < 0:
            lowest = max(highest, 0)
        head, tail = max(head, 0), max(tail, 0)
        wanted = old[head : len(old) - tail]
        for place in _outwards(guess, lowest, highest):
            if _fits(self.lines, place + head, wanted, self.effort):
                if place < self.done or (not wanted and place != guess):
                    raise GaveUp("versions of patch differ on hunks that overlap or have no context left")
                return place
        return None

    def replace(self, hunk: Hunk, place: int) -> None:
        if not self.done <= place <= len(self.lines):
            raise GaveUp("a hunk lies out of order")
        self.offset = place - (hunk.old_start - bool(hunk.old))
        for mark, line in hunk.lines:
            if mark != " ":
                self.output += self.lines[self.done : place]
                if mark == "+":
                    self.output.append(line)
                self.done = place + (mark == "-")
            place += mark != "+"

    def finish(self) -> bytes:
        lines = self.output + self.lines[self.done :]
        if not all(line.endswith(b"\n") for line in lines[:-1]):
            raise GaveUp("a line without a newline is no longer the last")
        return b"".join(lines)


def _lines(data: bytes) -> list[bytes]:
    if data.count(b"\n") > _MOST_LINES:
        raise GaveUp("the file is too long")
    return whole_lines(data)


def _fits(lines: list[bytes], place: int, wanted: list[bytes], effort: Effort) -> bool:
    if wanted and lines[place : place + 1] != wanted[:1]:
        effort.spend()
        return False
    effort.spend(1 + len(wanted) // 16)
    return lines[place : place + len(wanted)] == wanted


def _outwards(guess: int, lowest: int, highest: int) -> Iterator[int]:
    """The places in a range by their distance from `guess`, the later one first."""
    if lowest > highest:
        return
    guess = min(max(guess, lowest), highest)
    yield guess
    for distance in range(1, max(highest - guess, guess - lowest) + 1):
        if guess + distance <= highest:
            yield guess + distance
        if guess - distance >= lowest:
            yield guess - distance
