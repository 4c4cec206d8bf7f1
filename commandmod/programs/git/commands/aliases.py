"""A subcommand that git doesn't have is an alias, which is walked in its place, or another program."""

from __future__ import annotations

import shlex
from collections.abc import Sequence

from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.common import overrides
from commandmod.programs.git.state.place import locate
from commandmod.programs.git.state.session import opaque, open_sessions
from commandmod.shell.directory import Directory
from commandmod.world.repository import GitError


def run_alias(call: Call, name: Value, words: Sequence[Value], start: Directory) -> Outcome:
    """`start` is the directory before any `-C`."""
    expansion: list[Value] = [name]
    seen = set()
    while isinstance(first := expansion[0], str) and first[:1] != "-" and not call.program.subcommand(first):
        text = _definition(call, first)
        if first in seen or not isinstance(text, str):
            return False if first in seen else opaque(call)
        seen.add(first)
        if text.startswith("!"):
            call.enter(locate(call).top or ".")
            return call.run_shell(
                text[1:] + (' "$@"' if expansion[1:] or words else ""), ["sh", *expansion[1:], *words]
            )
        try:
            expansion[:1] = shlex.split(text) or [first]
        except ValueError:
            return False
    if not isinstance(expansion[0], str):
        return opaque(call)
    call.cwd = start
    return call.run(["git", *call.words[: len(call.words) - len(call.operands)], *expansion, *words])


def _definition(call: Call, name: str) -> Value | None:
    key = f"alias.{name.lower()}"
    if key in (given := overrides(call)):
        return given[key]
    try:
        texts = {session.setting(key) for session in open_sessions(call, locate(call))} - {None}
    except GitError:
        return None
    return texts.pop() if len(texts) == 1 else None
