"""Tells whether what is read lazily, after a check has ended, is still what the check stood on."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from time import time_ns

from commandmod.model.limits import LimitExceeded

_MOST_STAMPS = 1000  # as many changes as a report lists


class TreeChanged(LimitExceeded):
    def __init__(self, location: str) -> None:
        Exception.__init__(self, f"came too late: {location} has changed since the check")


class Freshness:
    __slots__ = ("_ended", "_stamps")

    def __init__(self) -> None:
        self._ended: int | None = None
        self._stamps: dict[str, tuple[int, int, int]] = {}

    def mark(self, unread: Iterable[str]) -> None:
        """File times lag the clock by milliseconds, so the files that are most likely to be asked for get a stamp."""
        for location in islice(unread, _MOST_STAMPS):
            with suppress(OSError):
                self._stamps.setdefault(location, _stamp(os.lstat(location)))
        self._ended = self._ended or time_ns()

    def holds(self, location: str, status: os.stat_result) -> bool:
        if self._ended is None:
            return True
        if location in self._stamps:
            return self._stamps[location] == _stamp(status)
        return not self._ended < status.st_ctime_ns <= time_ns()  # a time in the future is another machine's

    def has_lost(self, directory: str) -> bool:
        """Whether the directory's entries are no longer those of the check's time."""
        try:
            return self._ended is not None and not self.holds(directory, os.lstat(directory))
        except OSError as error:
            return not isinstance(error, PermissionError)


def _stamp(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_ino, status.st_size, status.st_ctime_ns
