"""A fork of the resident process. It answers one call after another, each in its client's directory and environment.

Between calls it keeps only what follows from a text, such as a parsed policy, and nothing that it saw on the disk.
"""

from __future__ import annotations

import os
import resource
import signal
import socket
import sys
import time
from functools import lru_cache
from typing import NoReturn

from guardcheck.hooks.runner import Reply, reply_to
from guardcheck.resident.client import GREETING, REPLY_SECONDS

DONE = b"."
DEBUG_VARIABLE = "GUARD_CHECK_DEBUG"
SIGNATURE = "guard-check: answered by the resident process at "
_MOST_GROWTH = 40 * 1024 * 1024  # room for every module that it may still load


def work(line: socket.socket) -> None:
    """Until the server hangs up, a call fails, or memory has grown. If this raises, the client checks by itself."""
    most_memory = _peak_memory() + _MOST_GROWTH
    while descriptors := socket.recv_fds(line, 1, 1)[1]:
        os.set_inheritable(descriptors[0], False)
        with socket.socket(fileno=descriptors[0]) as connection:
            if _answer(connection).failed or _peak_memory() > most_memory:
                line.close()
                return
            line.sendall(DONE)  # before the client sees the end, so that its next call finds us idle
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.chdir("/")


def _answer(connection: socket.socket) -> Reply:
    def send(reply: Reply) -> None:
        status, output, errors = reply.encoded()
        if os.environ.get(DEBUG_VARIABLE):
            errors += os.fsencode(f"{SIGNATURE}{connection.getsockname()}\n")
        connection.sendall(b"%d %d %d\n%s%s" % (status, len(output), len(errors), output, errors))

    def give_up(reply: Reply) -> NoReturn:
        try:
            send(reply)
        finally:
            os._exit(0)

    connection.settimeout(REPLY_SECONDS)
    connection.sendall(GREETING)
    with connection.makefile("rb") as request:
        count, size = map(int, request.readline().split())
        cwd, *fields = request.read(size).split(b"\0")
        os.chdir(cwd)
        _adopt(tuple(fields[count:]))
        reply = reply_to(list(map(os.fsdecode, fields[:count])), request.read, give_up)
    send(reply)
    return reply


@lru_cache(maxsize=1)  # the next call most often has the same
def _adopt(variables: tuple[bytes, ...]) -> None:
    os.environb.clear()
    os.environb.update((name, value) for name, _, value in (each.partition(b"=") for each in variables) if name)
    time.tzset()


def _peak_memory() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
