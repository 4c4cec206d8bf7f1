"""The `sr-file` program. It makes the change; the guard, which sees the command first, checks the citations."""

from __future__ import annotations

import errno
import os
import stat
import sys
from collections.abc import Sequence

from grounding import atomic, editing
from grounding.grammar import FileCommand, GrammarError, asks_for_help, read

USAGE = """\
usage: sr-file write PATH [--content TEXT] [CITATION...]
       sr-file edit PATH --old-string OLD --new-string NEW [--replace-all] [CITATION...]
       sr-file delete PATH [CITATION...]

Change one file, and say whose words ask for it. Without --content, write takes standard input.
An edit needs exactly one match, unless --replace-all is given. On any error the file is untouched.

citations, which guard-check looks up in the session's transcript:
  --cite:user QUOTE              words that the user typed
  --cite:tool_result QUOTE       words that a tool printed
  --cite:user,tool_result QUOTE  either

exit status: 0 done, 1 the file could not be changed, 2 bad usage
"""
_DESCRIPTORS = ("/dev/std", "/dev/fd/", "/proc/")  # these may lead to a file that the command line doesn't name


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if asks_for_help(arguments):
        sys.stdout.write(USAGE)
        return 0
    try:
        command = read(arguments).command
    except GrammarError as error:
        print(f"sr-file: {error}\nTry 'sr-file --help'.", file=sys.stderr)
        return 2
    try:
        _carry_out(command)
    except (OSError, editing.EditError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        print(f"sr-file: cannot {command.verb} {command.path!r}: {reason}", file=sys.stderr)
        return 1
    return 0


def _carry_out(command: FileCommand) -> None:
    if command.verb == "delete":
        os.unlink(command.path)
        return
    status = _status(command)
    location = os.path.realpath(command.path)  # a link stays a link
    if command.verb == "edit":
        old, new = os.fsencode(command.old_string or ""), os.fsencode(command.new_string or "")
        data = editing.edited(_read(location), old, new, replace_all=command.replace_all)
    else:
        data = _standard_input() if command.content is None else os.fsencode(command.content)
        if status is None:
            os.makedirs(os.path.dirname(command.path) or ".", exist_ok=True)
            status = _status(command)  # `new/../old` leads to a file only now
        if status and editing.adapts(data):
            data = editing.written(_read(location), data)
    atomic.replace(location, data, like=status)


def _status(command: FileCommand) -> os.stat_result | None:
    """Of the file that will be replaced; None if a write makes a new one."""
    try:
        status = os.stat(command.path)
    except FileNotFoundError:
        if command.verb == "write" and os.path.basename(command.path) not in ("", ".", ".."):
            return None
        raise
    if not stat.S_ISREG(status.st_mode) or os.path.abspath(command.path).startswith(_DESCRIPTORS):
        raise OSError(errno.EINVAL, "Is a directory" if stat.S_ISDIR(status.st_mode) else "Not a regular file")
    if not os.access(command.path, os.W_OK):  # renaming over it would succeed, against its owner's wish
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    return status


def _standard_input() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise OSError(errno.EINVAL, "give --content, or the content on standard input")
    return sys.stdin.buffer.read()


def _read(location: str) -> bytes:
    with open(location, "rb") as file:
        return file.read()


if __name__ == "__main__":
    sys.exit(main())
