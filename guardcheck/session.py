"""A shell that stays open, and keeps its directory, variables and functions from one line to the next."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Protocol

from commandmod.shell.directory import Directory
from commandmod.walk.kept_shell import KeptShell, Leftovers

if TYPE_CHECKING:
    from guardcheck.report import Report
    from guardcheck.state.conversation import Source


class Checker(Protocol):
    def __call__(self, line: str, cwd: str, kept: KeptShell, **options: Any) -> Report: ...


class ShellSession:
    """Made by `Guard.session`. Like its shell, it takes one line at a time."""

    def __init__(self, check: Checker, start: str) -> None:
        self._check, self._start = check, start
        self._left: Leftovers | None = None
        self._checked: dict[str, Leftovers] = {}  # what each line would leave, as worked out before it ran

    def check(
        self,
        line: str,
        cwd: str | os.PathLike[str] | None = None,
        *,
        transcript: Source = None,
        messages: Iterable[str | Mapping[str, Any]] | None = None,
        seconds: float | None = None,
    ) -> Report:
        """Judge the shell's next line. Give `cwd` if you know where the shell is, which settles any doubt of it."""
        directory, kept = self._next(cwd)
        report = self._check(line, directory, kept, transcript=transcript, messages=messages, seconds=seconds)
        self._checked[line] = kept.after
        return report

    def ran(self, line: str) -> None:
        """Say that the line has been run. One that was not checked first is followed less exactly."""
        if line not in self._checked:
            directory, kept = self._next(None, afterwards=True)
            self._check(line, directory, kept)
            self._checked[line] = kept.after
        self._left, self._checked = self._checked[line], {}

    def _next(self, cwd: str | os.PathLike[str] | None, *, afterwards: bool = False) -> tuple[str, KeptShell]:
        """Where the next line's policies are found from, and its shell."""
        directory = os.path.join(self._start, cwd or "")
        if self._left is None:
            return directory, KeptShell(None, afterwards=afterwards)
        places = self._left.scope.directories
        if cwd is not None:
            physical = os.path.realpath(directory)
            places = tuple(each for each in places if each.physical == physical) or (Directory(physical, physical),)
        # A `cd` that may have led somewhere did not, if there is no such place now.
        places = tuple(each for each in places if _may_exist(each)) or places
        known = (each.physical for each in places if isinstance(each.physical, str))
        return next(known, self._start), KeptShell(self._left.at(places), afterwards=afterwards)


def _may_exist(place: Directory) -> bool:
    return not isinstance(place.physical, str) or os.path.isdir(place.physical)
