"""The resident process. It loads the code once, and hands each call to a worker, which is a fork of itself.

It never looks at a project, so a crash, a deadline or a large input ends only one worker.
"""

from __future__ import annotations

import fcntl
import gc
import os
import select
import signal
import socket
import sys
import time
from contextlib import suppress
from typing import IO

IDLE_SECONDS = 15 * 60.0
_LOOK_SECONDS = 2.0  # between looks at the socket and the workers


def serve(path: str, idle_seconds: float = IDLE_SECONDS) -> None:
    """Until it is idle, upgraded or its socket is removed. Returns at once if another process serves this path."""
    with open(path + ".pid", "a") as lock, socket.socket(socket.AF_UNIX) as listener:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return
        lock.truncate(0)
        print(os.getpid(), file=lock, flush=True)
        with suppress(FileNotFoundError):
            os.unlink(path)
        listener.bind(path)
        identity = _identity(path)
        try:
            _answer_calls(listener, lock, identity, idle_seconds)
        finally:
            if _identity(path) == identity:
                os.unlink(path)
            lock.truncate(0)


def _answer_calls(listener: socket.socket, lock: IO[str], identity: int | None, idle_seconds: float) -> None:
    # Imported only now, so that a process which finds the lock taken costs little.
    from guardcheck.resident.installation import Installation
    from guardcheck.resident.loading import PACKAGES, warm_up
    from guardcheck.resident.pool import Pool

    os.chdir("/")
    signal.pthread_sigmask(signal.SIG_SETMASK, ())  # the harness may have blocked or ignored some
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    installation = Installation(package.__path__[0] for package in PACKAGES)
    warm_up()
    gc.freeze()  # or the collector would touch, and so copy, every page in each worker
    pool = Pool(private=(listener, lock))
    listener.listen(socket.SOMAXCONN)
    last_call = last_look = time.monotonic()
    while time.monotonic() - last_call < idle_seconds:
        awaited = [*pool.lines(), listener] if pool.has_room() else pool.lines()
        ready = select.select(awaited, [], [], min(_LOOK_SECONDS, idle_seconds))[0]
        pool.hear(ready)
        if listener in ready:
            if not installation.is_unchanged():
                return
            with listener.accept()[0] as connection:
                pool.assign(connection)
            last_call = time.monotonic()
        if time.monotonic() - last_look >= _LOOK_SECONDS:
            if _identity(listener.getsockname()) != identity:
                return
            pool.tidy()
            last_look = time.monotonic()


def _identity(path: str) -> int | None:
    try:
        return os.lstat(path).st_ino
    except OSError:
        return None


if __name__ == "__main__":
    serve(sys.argv[1])
