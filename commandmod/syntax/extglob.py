"""The one option that changes the grammar. Bash parses a line before it runs it, so `shopt` counts from the next."""

from __future__ import annotations

from collections.abc import Iterable

from commandmod.syntax.nodes import AndOr, Command, Function, If, Redirected, Sequence, Simple, Word


def extglob_after(command: Command, enabled: bool) -> bool:
    """Whether extglob is on once the command has run, taking every `shopt` that this shell may reach to be reached."""
    if isinstance(command, Simple):
        argv = [word.constant or "" for word in command.words if isinstance(word, Word)]
        if argv[:1] in (["builtin"], ["command"]):
            del argv[0]
        if argv[:1] == ["shopt"] and "extglob" in argv:
            flags = "".join(word for word in argv if word.startswith("-"))
            return "s" in flags if ("s" in flags) != ("u" in flags) else enabled
    for inner in _run_in_this_shell(command):
        enabled = extglob_after(inner, enabled)
    return enabled


def _run_in_this_shell(command: Command) -> Iterable[Command]:
    if isinstance(command, Sequence):
        return command.commands
    if isinstance(command, AndOr):
        return (command.first, *(inner for _, inner in command.rest))
    if isinstance(command, If):
        branches = [inner for branch in command.branches for inner in branch]
        return branches if command.otherwise is None else (*branches, command.otherwise)
    if isinstance(command, Redirected):
        return (command.command,)
    return (command.body,) if isinstance(command, Function) else ()
