"""Questions and answers, one JSON object on each line, with a `guard-check --serve` that runs somewhere else."""

from __future__ import annotations

import json
import os
import select
import shlex
import subprocess
import tempfile
import threading
import time
import weakref
from collections.abc import Mapping, Sequence
from typing import IO, Any

from guardcheck.policy.errors import PolicyError

# The errors that the far side may raise here, the most specific first.
ERRORS: tuple[type[Exception], ...] = (PolicyError, TypeError, ValueError, LookupError, OSError, RuntimeError)
_LONGEST_ANSWER = 256 * 1024 * 1024


class RemoteError(ConnectionError):
    """The far side gave no answer."""


class Connection:
    """It starts the far side at the first question, and again after that has failed. Threads take turns."""

    def __init__(self, argv: Sequence[str], opening: Mapping[str, object], timeout: float) -> None:
        self._argv, self._opening, self._timeout = [*argv, "--serve"], opening, timeout
        self._lock = threading.Lock()
        self._process: _Process | None = None

    def ask(self, method: str, *, patience: float = 0, **arguments: object) -> Any:
        """Raises `RemoteError`, or what the far side raised. `patience` is added to the time limit."""
        with self._lock:
            deadline = time.monotonic() + self._timeout + patience
            try:
                answer = self._exchange(method, arguments, deadline)
            except OSError as error:
                said = self._process.last_words() if self._process else ""
                self._drop()
                raise RemoteError(f"`{shlex.join(self._argv)}` {self._described(error)}{said}") from None
            except BaseException:  # a late answer must not be taken for the next one
                self._drop()
                raise
        return _result(answer)

    def close(self) -> None:
        with self._lock:
            self._drop()

    def _exchange(self, method: str, arguments: Mapping[str, object], deadline: float) -> dict[str, Any]:
        if self._process is None:
            self._process = _Process(self._argv)
            _result(self._process.exchange("load", self._opening, deadline))
        return self._process.exchange(method, arguments, deadline)

    def _drop(self) -> None:
        if self._process:
            self._process.end()
        self._process = None

    def _described(self, error: OSError) -> str:
        if isinstance(error, TimeoutError):
            return f"did not answer within {self._timeout:g} seconds"
        if isinstance(error, BrokenPipeError):
            return "ended without an answer"
        return f"could not be started: {error.strerror}" if error.strerror else str(error)


class _Process:
    def __init__(self, argv: Sequence[str]) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - a pipe that nobody reads would fill up
        pipe = subprocess.PIPE
        child = subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=self._errors, bufsize=0)
        assert child.stdin and child.stdout
        self._input, self._output, self._unread = child.stdin.fileno(), child.stdout.fileno(), bytearray()
        os.set_blocking(self._input, False)
        self.end = weakref.finalize(self, _end, child, (child.stdin, child.stdout, self._errors))

    def exchange(self, method: str, arguments: Mapping[str, object], deadline: float) -> dict[str, Any]:
        token = os.urandom(8).hex()
        self._send(json.dumps({"id": token, "method": method, "arguments": arguments}, default=_plain), deadline)
        while True:
            match _decoded(self._receive(deadline)):  # anything else is noise, such as a login's greeting
                case {"id": str(found), "method": None, **answer} if found == token:
                    return {str(key): value for key, value in answer.items()}

    def last_words(self) -> str:
        size = os.fstat(self._errors.fileno()).st_size
        lines = os.pread(self._errors.fileno(), 500, max(size - 500, 0)).decode(errors="replace").strip().splitlines()
        return f" ({lines[-1]})" if lines else ""

    def _send(self, text: str, deadline: float) -> None:
        rest = memoryview(f"{text}\n".encode())
        while rest:
            _wait(self._input, select.POLLOUT, deadline)
            rest = rest[os.write(self._input, rest) :]

    def _receive(self, deadline: float) -> bytearray:
        searched = 0
        while (end := self._unread.find(b"\n", searched)) < 0:
            if (searched := len(self._unread)) > _LONGEST_ANSWER:
                raise RemoteError("sent an answer with no end")
            _wait(self._output, select.POLLIN, deadline)
            if not (data := os.read(self._output, 1 << 16)):
                raise BrokenPipeError
            self._unread += data
        line = self._unread[:end]
        del self._unread[: end + 1]
        return line


def _wait(descriptor: int, event: int, deadline: float) -> None:
    poller, left = select.poll(), deadline - time.monotonic()
    poller.register(descriptor, event)
    if left <= 0 or not poller.poll(left * 1000):
        raise TimeoutError


def _end(child: subprocess.Popen[bytes], files: Sequence[IO[bytes]]) -> None:
    for file in files:
        file.close()
    child.kill()
    child.wait()


def _plain(value: Any) -> object:
    """Paths, and the frameworks' own classes for messages and arguments."""
    if isinstance(value, Mapping):
        return dict(value)
    return value.model_dump() if hasattr(value, "model_dump") else str(value)


def _decoded(line: bytearray) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _result(answer: Mapping[str, Any]) -> Any:
    if "result" in answer:
        return answer["result"]
    kind = next((each for each in ERRORS if each.__name__ == answer.get("error")), RuntimeError)
    error = kind(answer.get("message"))
    if isinstance(error, PolicyError):
        error.file, error.line = answer.get("file"), answer.get("line")
    raise error
