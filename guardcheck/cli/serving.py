"""`guard-check --serve`: the far side of `Guard.remote`."""

from __future__ import annotations

import argparse
import json
import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any, TypeVar

from guardcheck.cli.failures import standard_input
from guardcheck.frameworks.rulings import knows, ruling_on
from guardcheck.guard import Guard
from guardcheck.policy.errors import PolicyError
from guardcheck.remote.connection import ERRORS
from guardcheck.remote.reports import packed
from guardcheck.report import Report
from guardcheck.session import ShellSession

T = TypeVar("T")
_REPORTS, _SHELLS = 64, 1024  # how many of the latest are kept
_FROM_COMMAND_LINE = ("cwd", "policy", "policy_ref", "cross_check", "shell", "tools", "approve")


class Server:
    def __init__(self, options: argparse.Namespace) -> None:
        self._defaults = {name: getattr(options, name) for name in _FROM_COMMAND_LINE if name in options}
        self._reports: dict[str, Report] = {}
        self._shells: dict[str, tuple[ShellSession, int]] = {}  # each with the number of lines that it has run
        self._saving: dict[str, ExitStack] = {}
        self._methods: Mapping[str, Callable[..., object]] = {
            "load": self._load,
            "root": lambda: self._guard.root,
            "check": self._check,
            "check_tool": lambda **given: self._kept(self._guard.check_tool(**given)),
            "ran": self._ran,
            "save": self._save,
            "settle": lambda report: self._saving.pop(report).close(),
            "undo": lambda **given: self._guard.undo(**given),
            "knows": lambda name: knows(self._guard, name),
            "rule": lambda report, **given: ruling_on(self._guard, self._reports[report], **given)[:2],
        }

    def serve(self) -> int:
        for row in standard_input():
            print(json.dumps(self._answer(json.loads(row))), flush=True)
        return 0

    def _answer(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """Its `method` is null, which tells it from an echo of the question."""
        head = {"id": request.get("id"), "method": None}
        try:
            return {**head, "result": self._methods[request["method"]](**request["arguments"])}
        except Exception as error:
            kind = next((each for each in ERRORS if isinstance(error, each)), RuntimeError)
            place = {"file": error.file, "line": error.line} if isinstance(error, PolicyError) else {}
            return {**head, "error": kind.__name__, "message": str(error), **place}

    def _load(self, **given: Any) -> None:
        self._guard = Guard.load(**{**self._defaults, **given})

    def _check(self, shell: Mapping[str, Any] | None = None, **given: Any) -> dict[str, Any]:
        return self._kept((self._session(**shell) if shell else self._guard).check(**given))

    def _kept(self, report: Report) -> dict[str, Any]:
        handle = os.urandom(8).hex()
        _keep(self._reports, handle, report, _REPORTS)
        return packed(report, handle)

    def _session(self, handle: str, start: str | None, lines: int) -> ShellSession:
        session, seen = self._shells.get(handle) or (self._guard.session(start), 0)
        if seen != lines:
            raise LookupError("what this shell's earlier lines left is lost, so it needs a new shell and session")
        _keep(self._shells, handle, (session, seen), _SHELLS)
        return session

    def _ran(self, shell: Mapping[str, Any], line: str) -> None:
        session = self._session(**shell)
        session.ran(line)
        self._shells[shell["handle"]] = (session, shell["lines"] + 1)

    def _save(self, report: str) -> bool:
        stack = self._saving[report] = ExitStack()
        return report in self._reports and stack.enter_context(self._guard.saving(self._reports[report]))


def _keep(latest: dict[str, T], key: str, value: T, most: int) -> None:
    latest.pop(key, None)
    latest[key] = value
    if len(latest) > most:
        del latest[next(iter(latest))]
