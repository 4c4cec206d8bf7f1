"""The resident process. It loads the code once, and keeps one fork of itself waiting for the next call.

It never looks at a project itself. Each call gets a fresh fork, so nothing of a tree or a policy outlives the call,
and a crash or a deadline ends only that fork.
"""

from __future__ import annotations

import fcntl
import gc
import os
import select
import signal
import socket
import sys
from contextlib import suppress

from guardcheck.resident.loading import Installation, rehearse, warm_up
from guardcheck.resident.worker import answer_call

IDLE_SECONDS = 15 * 60.0
_LOOK_SECONDS = 2.0  # between looks at whether the socket is still there
_HEAD_START_SECONDS = 0.05  # that a call gets before the next fork competes with it
_TAKEN = b"+"


def serve(path: str, idle_seconds: float = IDLE_SECONDS) -> None:
    """Until it is idle, upgraded or its socket is removed. Returns at once if another process serves this path."""
    with open(path + ".pid", "a") as lock, socket.socket(socket.AF_UNIX) as listener:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return
        lock.truncate(0)
        print(os.getpid(), file=lock, flush=True)
        os.chdir("/")
        installation = Installation()
        warm_up()
        gc.freeze()  # or the collector would touch, and so copy, every page in each fork
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        with suppress(FileNotFoundError):
            os.unlink(path)
        listener.bind(path)
        listener.listen(socket.SOMAXCONN)
        identity = _identity(path)
        while _await_call(_fork(listener, installation, lock.fileno()), listener, path, identity, idle_seconds):
            pass
        if _identity(path) == identity:
            with suppress(FileNotFoundError):
                os.unlink(path)
        lock.truncate(0)


def _fork(listener: socket.socket, installation: Installation, lock: int) -> socket.socket:
    """Returns our end of a line to the fork. It says there when it has taken a call, and ends if we hang up first."""
    ours, theirs = socket.socketpair()
    if os.fork():
        theirs.close()
        return ours
    try:
        os.close(lock)
        ours.close()
        if not select.select([listener], [], [], 0)[0]:
            rehearse()
        if theirs not in select.select([listener, theirs], [], [])[0] and installation.is_unchanged():
            connection, _ = listener.accept()
            listener.close()
            theirs.sendall(_TAKEN)
            answer_call(connection)
    finally:
        os._exit(0)


def _await_call(fork: socket.socket, listener: socket.socket, path: str, identity: int | None, seconds: float) -> bool:
    """Whether the fork took a call."""
    with fork:
        while not select.select([fork], [], [], min(seconds, _LOOK_SECONDS))[0]:
            seconds -= _LOOK_SECONDS
            if seconds <= 0 or _identity(path) != identity:
                return False
        if fork.recv(1) != _TAKEN:
            return False
        select.select([fork, listener], [], [], _HEAD_START_SECONDS)
    return True


def _identity(path: str) -> int | None:
    try:
        return os.lstat(path).st_ino
    except OSError:
        return None


if __name__ == "__main__":
    serve(sys.argv[1])
