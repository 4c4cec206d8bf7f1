"""The shell command that a harness runs: writing it, and knowing it again."""

from __future__ import annotations

import os
import shlex
import sys

import guardcheck
from guardcheck.cli.installation.layouts import OR_BLOCK
from guardcheck.hooks.options import Options

CLIENT = "guardcheck/resident/client.py"
_OPERATORS = frozenset(";&|()<>")


def hook_command(options: Options, *, resident: bool) -> str:
    return " ".join(map(_quoted, [*_program(resident), "hook", *options.words()]))


def _program(resident: bool) -> list[str]:
    """`-P` keeps the project's own modules from standing in for ours; `-S` spares the client most of its start-up."""
    import sysconfig

    if resident:
        packages = os.path.dirname(os.path.dirname(os.path.abspath(guardcheck.__file__)))
        return [sys.executable, "-P", "-S", os.path.join(packages, CLIENT)]
    for script in (os.path.abspath(sys.argv[0]), os.path.join(sysconfig.get_path("scripts"), "guard-check")):
        if os.path.basename(script) == "guard-check" and os.path.isfile(script) and os.access(script, os.X_OK):
            return [script]
    return [sys.executable, "-P", "-m", "guardcheck"]


def _quoted(word: str) -> str:
    """Harnesses fill in `$NAME` before the shell sees any quote, so a `$` is kept apart from what follows it."""
    return shlex.quote(word).replace("$", "$''")


def runs_our_hook(command: str) -> bool:
    """Anywhere in it, as in a wrapper that the user wrote."""
    return _hook_position(_words(command)) is not None


def is_only_our_hook(command: str) -> bool:
    """Whether it does nothing else, which makes it ours to replace and remove."""
    words = _words(command.removesuffix(OR_BLOCK))
    position = _hook_position(words)
    if position is None or any(word and set(word) <= _OPERATORS for word in words):
        return False
    return all(word.startswith("-") for word in words[1:position])


def _hook_position(words: list[str]) -> int | None:
    for index, word in enumerate(words[:-1]):
        ours = os.path.basename(word) in ("guard-check", "guardcheck") or word.endswith(CLIENT)
        if ours and words[index + 1] == "hook":
            return index
    return None


def _words(command: str) -> list[str]:
    reader = shlex.shlex(command, posix=True, punctuation_chars=True)
    reader.whitespace_split = True
    try:
        return list(reader)
    except ValueError:
        return []
