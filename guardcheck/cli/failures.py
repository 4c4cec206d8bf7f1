"""Turns what goes wrong in a command into a message and an exit status."""

import io
import os
import sys
from collections.abc import Callable

from guardcheck.cli import USAGE_ERROR
from guardcheck.messages.text import printable
from guardcheck.policy.errors import PolicyError

_INTERRUPTED = 130
_BROKEN_PIPE = 141


class UsageError(Exception):
    """The command can't do what it was asked. The message names the cause."""


def reporting_failures(command: Callable[[], int]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # the terminal may not be able to show every path
    try:
        status = command()
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`; Python would complain again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    except (PolicyError, UsageError) as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return _INTERRUPTED
    return status


def _fail(message: str) -> int:
    print(f"guard-check: {printable(message)}", file=sys.stderr)
    return USAGE_ERROR
