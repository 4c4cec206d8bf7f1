"""The resident process. It loads the code once, and forks for each call.

It never looks at a project itself. Each call gets a fresh copy of it, with the client's directory and environment,
so nothing of a tree or a policy outlives the call, and a crash or a deadline ends only that copy.
"""

from __future__ import annotations

import fcntl
import gc
import marshal
import os
import select
import signal
import socket
import sys
from contextlib import suppress
from typing import NoReturn

from guardcheck.hooks.runner import Reply, run_hook
from guardcheck.resident.client import GREETING, REPLY_SECONDS
from guardcheck.resident.loading import Installation, warm_up

IDLE_SECONDS = 15 * 60.0
_LOOK_SECONDS = 2.0  # between looks at whether the socket is still there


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
        while _await_call(listener, path, identity, idle_seconds) and installation.is_unchanged():
            with listener.accept()[0] as connection:
                if os.fork() == 0:
                    lock.close()
                    listener.close()
                    _answer(connection)
        if _identity(path) == identity:
            with suppress(FileNotFoundError):
                os.unlink(path)
        lock.truncate(0)


def _identity(path: str) -> int | None:
    try:
        return os.lstat(path).st_ino
    except OSError:
        return None


def _await_call(listener: socket.socket, path: str, identity: int | None, seconds: float) -> bool:
    while seconds > 0 and _identity(path) == identity:
        if select.select([listener], [], [], min(seconds, _LOOK_SECONDS))[0]:
            return True
        seconds -= _LOOK_SECONDS
    return False


def _answer(connection: socket.socket) -> NoReturn:
    """If this fails, the client gets no reply and makes the check itself."""

    def finish(reply: Reply) -> NoReturn:
        try:
            connection.sendall(marshal.dumps(reply.encoded()))
            connection.close()  # the client need not wait for our memory to be freed
        finally:
            os._exit(0)

    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # git's exit status is needed
        connection.settimeout(REPLY_SECONDS)
        connection.sendall(GREETING)
        words, cwd, environment, payload = marshal.loads(b"".join(iter(lambda: connection.recv(1 << 16), b"")))
        os.chdir(cwd)
        _adopt(environment)
        run_hook(words, lambda: payload, finish)
    finally:
        os._exit(1)


def _adopt(environment: dict[bytes, bytes]) -> None:
    for name in os.environb.keys() - environment.keys():
        del os.environb[name]
    os.environb.update(environment.items() - os.environb.items())


if __name__ == "__main__":
    serve(sys.argv[1])
