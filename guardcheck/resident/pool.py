"""The workers of the resident process. There is one, and more while calls run side by side."""

from __future__ import annotations

import os
import signal
import socket
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import IO

from guardcheck.hooks import runner
from guardcheck.resident.worker import DONE, work

_MOST_WORKERS = 16  # a further call waits, and after a second makes its own check
_SPARE_SECONDS = 10.0  # that a worker stays once parallel calls no longer need it
_GRACE_SECONDS = 2.0  # past a call's deadline


class Pool:
    """Each worker is known by our end of a line to it. It says there when a call is done, and ends if we hang up."""

    def __init__(self, private: Sequence[socket.socket | IO[str]]) -> None:
        """No worker may keep the `private` files open."""
        self._private = private
        self._pids: dict[socket.socket, int] = {}
        self._idle: dict[socket.socket, float] = {}  # since when, with the latest last
        self._busy: dict[socket.socket, float] = {}

    def lines(self) -> list[socket.socket]:
        return list(self._pids)

    def has_room(self) -> bool:
        return len(self._busy) < _MOST_WORKERS

    def assign(self, connection: socket.socket) -> None:
        """To the worker that was used last, whose caches are the warmest. If that fails, the client checks itself."""
        with suppress(OSError):
            line = self._idle.popitem()[0] if self._idle else self._fork(connection)
            self._busy[line] = time.monotonic()
            socket.send_fds(line, [DONE], [connection.fileno()])

    def hear(self, ready: Iterable[socket.socket]) -> None:
        for line in self._pids.keys() & ready:
            said = b""
            with suppress(OSError):
                said = line.recv(1)
            if said == DONE:
                del self._busy[line]
                self._idle[line] = time.monotonic()
            else:
                self._end(line)

    def tidy(self) -> None:
        """Ends the workers that are to spare, or stuck."""
        now = time.monotonic()
        spare = [line for line, since in list(self._idle.items())[:-1] if now - since > _SPARE_SECONDS]
        stuck = [line for line, since in self._busy.items() if now - since > runner.DEADLINE_SECONDS + _GRACE_SECONDS]
        for line in (*spare, *stuck):
            self._end(line)

    def _fork(self, connection: socket.socket) -> socket.socket:
        ours, theirs = socket.socketpair()
        with theirs:
            if pid := os.fork():
                self._pids[ours] = pid
                return ours
            try:
                for each in (ours, connection, *self._private, *self._pids):
                    each.close()
                work(theirs)
            finally:
                os._exit(0)

    def _end(self, line: socket.socket) -> None:
        pid = self._pids.pop(line)
        self._idle.pop(line, None)
        self._busy.pop(line, None)
        line.close()
        os.kill(pid, signal.SIGKILL)
        with suppress(ChildProcessError):
            os.waitpid(pid, 0)
