"""Work in a process of its own, which can be killed at any write."""

import itertools
import os
import signal
import sys

WRITES = {"open", "write", "pwrite", "flush", "fsync", "replace", "rename", "unlink", "mkdir", "rmdir"}
WRITES |= {"chmod", "chown", "symlink", "link", "utime", "fork_exec"}


def in_child(work):
    """Starts it in a process of its own, whose exit status is what it returns."""
    if child := os.fork():
        return child
    status = 99
    try:
        status = work()
    finally:
        os._exit(status)


def status_of(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def killed_at(step, work, writes=WRITES):
    """Whether `work` got as far as its `step`-th call that may write, just after which it was killed."""
    calls = itertools.count(1)

    def watch(frame, event, function):
        wrote = event == "c_return" and function.__name__ in writes and not isinstance(function.__self__, str | bytes)
        if wrote and next(calls) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    def watched():
        sys.setprofile(watch)
        work()
        return 0

    status = status_of(in_child(watched))
    assert status in (0, -signal.SIGKILL)
    return status != 0
