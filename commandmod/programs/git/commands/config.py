"""config, which rewrites one of git's configuration files unless it only looks, and the aliases defined there."""

from __future__ import annotations

import shlex
from collections.abc import Sequence

from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.common import overrides, setting_key
from commandmod.programs.git.state.git_call import GitCall, git_calls
from commandmod.programs.git.state.place import changes_state, locate
from commandmod.programs.git.state.steps import change_records, forget_index, opaque
from commandmod.programs.omissions import why_incomplete
from commandmod.programs.scanner import scan
from commandmod.shell.directory import Directory
from commandmod.world.protocols import Kind
from commandmod.world.repository import GitError

_READS = ("get", "get-all", "get-regexp", "get-urlmatch", "get-color", "get-colorbool", "list")
_EDITS = ("unset", "unset-all", "rename-section", "remove-section", "edit")


def config(call: Call) -> Outcome:
    """Its options end at the first operand: `git config a.b --get` sets a.b to `--get`."""
    action = call.options.last(*_READS, *_EDITS)
    if action is None and call.operands and (chosen := call.program.subcommand(call.operands[0])):
        action, before = str(call.operands[0]), call.words[: len(call.words) - len(call.operands)]
        call.options = scan(chosen, [*before, *call.operands[1:]])
        call.program, call.operands = chosen, call.options.operands
        if reason := why_incomplete(call):
            call.incomplete(reason)
    options, operands = call.options, call.operands
    if options.has("includes") and options.has("file", "blob"):
        call.incomplete("git reads the files that this one includes")
    sets = action in (None, "set") and (len(operands) > 1 or not all(isinstance(word, str) for word in operands))
    if not (sets or action in _EDITS):
        if file := options.value("file"):
            call.read(file)
        return None
    if (file := configuration_file(call)) is None:
        return False
    outcome = call.write(file, None, optional=not sets, create=sets)
    if not options.has("file"):
        _note(call, operands[0] if operands else values.UNKNOWN, operands[1] if sets and operands[1:] else None)
    return outcome if sets else None


def configuration_file(call: Call) -> Value | None:
    options = call.options
    if file := options.value("file") or call.variable("GIT_CONFIG"):
        return file
    if options.has("system"):
        return call.variable("GIT_CONFIG_SYSTEM") or "/etc/gitconfig"
    if options.has("global"):
        return call.variable("GIT_CONFIG_GLOBAL") or _users_file(call)
    place = locate(call)
    if place.repository is None:
        return place.top and values.concat(place.top, "/.git/config")
    try:
        return place.repository.common_directory() + "/config"
    except GitError:
        return values.UNKNOWN


def _users_file(call: Call) -> Value:
    home = call.variable("HOME") or values.UNKNOWN
    usual = values.concat(home, "/.gitconfig")
    other = values.concat(call.variable("XDG_CONFIG_HOME") or values.concat(home, "/.config"), "/git/config")
    return other if call.stat(usual).kind is Kind.ABSENT and call.stat(other).kind is Kind.FILE else usual


def _note(call: Call, key: Value, value: Value | None) -> None:
    def act(git: GitCall) -> Outcome:
        git.configure(setting_key(str(key)), values.UNKNOWN if value is None else value)
        return None

    if changes_state(key):
        forget_index(call, reported=False)
    else:
        change_records(call, act)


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
        texts = {git.setting(key) for git in git_calls(call)} - {None}
    except GitError:
        return None
    return texts.pop() if len(texts) == 1 else None
