"""Starts git so that it takes no lock, writes nothing, fetches nothing and runs nothing that a repository names."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from commandmod.model import limits, values
from commandmod.world.repository import GitError

if TYPE_CHECKING:
    from subprocess import Popen

# The caller's other GIT_ variables could point git at another repository, or make it write a trace.
_INHERITED = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH")
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",  # or `status` would refresh the index
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",  # the same for a git that predates GIT_NO_LAZY_FETCH
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_TRACE2": "0",
    "GIT_TRACE2_EVENT": "0",
    "GIT_TRACE2_PERF": "0",
    "LC_ALL": "C",
}
_NO_PROGRAMS = ("core.fsmonitor=", f"core.hooksPath={os.devnull}", "log.showSignature=false")
_POLL_SECONDS = 0.05


class Git:
    """Runs git at the top of one work tree, with its own index or the one named. Each answer and failure is kept."""

    def __init__(self, root: str, tick: Callable[[], None], index: str = "", seconds: float | None = None) -> None:
        self._root, self._tick, self._seconds = root, tick, seconds or limits.SECONDS
        self._variables = {"GIT_INDEX_FILE": index} if index else {}
        self._answers: dict[tuple[tuple[str, ...], bytes], bytes | GitError] = {}

    def ask(self, *arguments: str, stdin: bytes = b"", may_decline: bool = False, patient: bool = False) -> bytes:
        """Git's output. If it `may_decline`, status 1 is an answer too. A `patient` call outlasts the check's time."""
        overrides = [word for setting in _NO_PROGRAMS for word in ("-c", setting)]
        return self._answer((*overrides, *arguments), stdin, may_decline, patient)

    def compare(self, *arguments: str) -> bytes:
        """Like `ask`, for a command that reads work-tree files, which git would pass through their filters."""
        overrides = []
        for name in {key.rpartition(".")[0] for key in self.settings if key.startswith("filter.")}:
            if "=" in name:
                raise GitError(f"can't turn off git's {name}")
            overrides += [f"{name}.clean=", f"{name}.smudge=", f"{name}.process=", f"{name}.required=false"]
        return self.ask(*(word for setting in sorted(overrides) for word in ("-c", setting)), *arguments)

    @contextmanager
    def serving(self, *arguments: str) -> Iterator[Popen[bytes]]:
        """A git that answers one request after another, such as `cat-file --batch`."""
        with _start(arguments, self._root, self._variables, keeps_errors=False) as process:
            try:
                yield process
            finally:
                process.kill()

    @cached_property
    def all_settings(self) -> Sequence[tuple[str, str]]:
        listed = records(self._answer(("config", "--list", "-z"), b"", may_decline=False, patient=True))
        return [(key, value if valued else "true") for key, valued, value in (each.partition("\n") for each in listed)]

    @cached_property
    def settings(self) -> Mapping[str, str]:
        return dict(self.all_settings)

    def _answer(self, arguments: tuple[str, ...], stdin: bytes, may_decline: bool, patient: bool) -> bytes:
        key = (arguments, stdin)
        if key not in self._answers:
            try:
                tick: Callable[[], None] = (lambda: None) if patient else self._tick
                tick()
                process = _start(arguments, self._root, self._variables)
                self._answers[key] = _finish(process, stdin, may_decline, tick, self._seconds)
            except GitError as error:
                self._answers[key] = error
        answer = self._answers[key]
        if isinstance(answer, GitError):
            raise answer
        return answer


def records(output: bytes) -> list[str]:
    return values.decode(output).split("\0")[:-1]


def _start(
    arguments: Sequence[str], root: str, variables: Mapping[str, str], *, keeps_errors: bool = True
) -> Popen[bytes]:
    from subprocess import DEVNULL, PIPE, Popen

    command = ["git", "--no-pager", *arguments]
    try:
        return Popen(
            [*map(values.encode, command)],
            cwd=root,
            env=_environment(root) | dict(variables),
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE if keeps_errors else DEVNULL,
        )
    except (OSError, ValueError) as error:
        raise GitError(f"git can't be started: {error}") from error


def _finish(process: Popen[bytes], stdin: bytes, may_decline: bool, tick: Callable[[], None], seconds: float) -> bytes:
    from subprocess import TimeoutExpired

    deadline = time.monotonic() + seconds
    with process:
        try:
            # `communicate` can't go on with its input after a timeout, so a call with input waits only once.
            while True:
                try:
                    output, errors = process.communicate(stdin or None, seconds if stdin else _POLL_SECONDS)
                    break
                except TimeoutExpired:
                    tick()
                    if time.monotonic() >= deadline:
                        raise GitError(f"git gave no answer in {seconds:g} seconds") from None
        finally:
            process.kill()
    if process.returncode == 0 or (may_decline and process.returncode == 1):
        return output
    reason = errors.decode(errors="replace").strip().partition("\n")[0]
    raise GitError(f"git failed: {reason or f'status {process.returncode}'}")


def _environment(root: str) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if not name.startswith("GIT_") or name in _INHERITED}
    # A relative folder on the PATH would find a `git` in the work tree.
    path = os.pathsep.join(filter(os.path.isabs, os.get_exec_path())) or os.defpath
    return {**kept, **_ENVIRONMENT, "PATH": path, "GIT_CEILING_DIRECTORIES": os.path.dirname(root)}
