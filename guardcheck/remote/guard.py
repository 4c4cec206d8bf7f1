"""`Guard`'s methods, answered on the machine where the lines run."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, Self, TypeAlias

from guardcheck.finding import Finding
from guardcheck.messages.text import printable
from guardcheck.remote.connection import Connection, RemoteError
from guardcheck.remote.reports import RemoteReport, unpacked
from guardcheck.report import Report
from guardcheck.verdict import Verdict

Path: TypeAlias = str | os.PathLike[str]
Messages: TypeAlias = Iterable[str | Mapping[str, Any]] | None


class RemoteGuard:
    """Made by `Guard.remote`. Every path is one of the far side. A check that gets no answer is a refusal."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    @property
    def root(self) -> str:
        return str(self._connection.ask("root"))

    def check(
        self,
        line: str,
        cwd: Path | None = None,
        *,
        transcript: Path | None = None,
        messages: Messages = None,
        seconds: float | None = None,
    ) -> Report:
        given = {"line": line, "cwd": cwd, "transcript": transcript, "seconds": seconds}
        return _report(self._connection, "check", line, messages, given)

    def check_tool(
        self,
        name: str,
        arguments: Mapping[str, object] | str | None,
        cwd: Path | None = None,
        *,
        transcript: Path | None = None,
        messages: Messages = None,
    ) -> Report:
        given = {"name": name, "arguments": arguments, "cwd": cwd, "transcript": transcript}
        return _report(self._connection, "check_tool", name, messages, given)

    def session(self, cwd: Path | None = None) -> RemoteSession:
        return RemoteSession(self._connection, cwd)

    @contextmanager
    def saving(self, report: Report) -> Iterator[bool]:
        if not isinstance(report, RemoteReport):
            yield False
            return
        whole = self._connection.ask("save", report=report.handle)
        try:
            yield whole is True
        finally:
            with suppress(OSError, LookupError):  # the call stays open, and can be undone all the same
                self._connection.ask("settle", report=report.handle)

    def undo(self, number: int | None = None, *, paths: Iterable[Path] = (), force: bool = False) -> dict[str, Any]:
        return dict(self._connection.ask("undo", number=number, paths=list(paths), force=force))

    def close(self) -> None:
        """End the far side. A later question starts it again."""
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class RemoteSession:
    """The far side holds what the shell keeps. If that is lost, every later check is a refusal."""

    def __init__(self, connection: Connection, start: Path | None) -> None:
        self._connection = connection
        self._shell: dict[str, Any] = {"handle": os.urandom(8).hex(), "start": start, "lines": 0}

    def check(
        self,
        line: str,
        cwd: Path | None = None,
        *,
        transcript: Path | None = None,
        messages: Messages = None,
        seconds: float | None = None,
    ) -> Report:
        given = {"shell": self._shell, "line": line, "cwd": cwd, "transcript": transcript, "seconds": seconds}
        return _report(self._connection, "check", line, messages, given)

    def ran(self, line: str) -> None:
        try:
            with suppress(RemoteError, LookupError):  # the count of lines tells the far side that it missed one
                self._connection.ask("ran", shell=self._shell, line=line)
        finally:
            self._shell["lines"] += 1


def connection_of(guard: RemoteGuard) -> Connection:
    """For the adapters."""
    return guard._connection


def _report(connection: Connection, method: str, subject: str, messages: Messages, given: dict[str, Any]) -> Report:
    if not isinstance(subject, str):
        raise TypeError(f"the line or name must be a str, not {type(subject).__name__}")
    said = messages if messages is None or isinstance(messages, str) else list(messages)
    try:
        return unpacked(connection.ask(method, patience=given.get("seconds") or 0, messages=said, **given))
    except (OSError, LookupError, RuntimeError) as error:
        message = f"The remote guard could not check this, so it is blocked: {printable(str(error))}. Tell the user."
        return Report(subject, (Finding("unknown-internal", Verdict.DENY, message, span=(0, len(subject))),))
