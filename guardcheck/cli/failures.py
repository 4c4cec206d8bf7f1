"""Turns what goes wrong in a command into a message and an exit status."""

import io
import os
import sys
from collections.abc import Callable
from typing import BinaryIO, TextIO

from guardcheck.cli import USAGE_ERROR
from guardcheck.messages.text import printable
from guardcheck.policy.errors import PolicyError

_INTERRUPTED = 130
_BROKEN_PIPE = 141


class UsageError(Exception):
    """The command can't do what it was asked. The message names the cause."""


def reporting_failures(command: Callable[[], int]) -> int:
    """No failure may end in status 0 or 1, which are verdicts."""
    _prepare_streams()
    try:
        try:
            status = command()
        except SystemExit:  # after --help
            sys.stdout.flush()
            raise
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`
        _drop_output(sys.stdout)
        return _BROKEN_PIPE
    except (PolicyError, UsageError) as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(_described(error))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception as error:
        return _fail(f"internal error, {type(error).__name__}: {error}. Please report it.")
    return status


def standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise UsageError("standard input is closed")
    return sys.stdin.buffer


def _prepare_streams() -> None:
    """A caller that wants only the status may close the others."""
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # the terminal may not be able to show every path


def _described(error: OSError) -> str:
    if error.filename:
        return f"{error.filename}: {error.strerror}"
    try:
        os.getcwd()
    except FileNotFoundError:
        return "the working directory no longer exists"
    return error.strerror or str(error)


def _fail(message: str) -> int:
    try:
        sys.stdout.flush()
    except OSError:
        _drop_output(sys.stdout)
    try:
        print(f"guard-check: {printable(message)}", file=sys.stderr, flush=True)
    except OSError:
        _drop_output(sys.stderr)
    return USAGE_ERROR


def _drop_output(stream: TextIO) -> None:
    """Python would try again to flush it at exit, complain, and change the status."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
