"""One call in a fork of the resident process, which takes on the client's directory and environment."""

from __future__ import annotations

import marshal
import os
import signal
import socket
from typing import NoReturn

from guardcheck.hooks.runner import Reply, run_hook
from guardcheck.resident.client import GREETING, REPLY_SECONDS


def answer_call(connection: socket.socket) -> NoReturn:
    """If this raises, the client gets no reply and makes the check itself."""

    def finish(reply: Reply) -> NoReturn:
        try:
            connection.sendall(marshal.dumps(reply.encoded()))
            connection.close()  # the client need not wait for our memory to be freed
        finally:
            os._exit(0)

    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # git's exit status is needed
    connection.settimeout(REPLY_SECONDS)
    connection.sendall(GREETING)
    words, cwd, environment, payload = marshal.loads(b"".join(iter(lambda: connection.recv(1 << 16), b"")))
    os.chdir(cwd)
    _adopt(environment)
    run_hook(words, lambda: payload, finish)


def _adopt(environment: dict[bytes, bytes]) -> None:
    for name in os.environb.keys() - environment.keys():
        del os.environb[name]
    os.environb.update(environment.items() - os.environb.items())
