"""Commands that we don't follow, and what is known of them all the same."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.commands.restore import reset_to, restore_paths
from commandmod.programs.git.common import title
from commandmod.programs.git.state.place import locate
from commandmod.programs.git.state.steps import REWRITE, change_files, forget_index, may_change, opaque
from commandmod.programs.roles import follow_option_roles
from commandmod.shell.access import WRITE


def changes_files(call: Call) -> Outcome:
    return opaque(call)


def bisect(call: Call) -> Outcome:
    if call.operands[:1] == ["run"] and call.operands[1:]:
        with call.maybe():
            call.run(call.operands[1:])
    return opaque(call)


def run_at(call: Call, directory: Value, code: Value) -> None:
    with call.staying(), call.maybe():
        call.enter(directory)
        call.run_shell(code)


def changes_store(call: Call) -> Outcome:
    """It adds objects or records that no later command goes by."""
    follow_option_roles(call)
    call.incomplete(f"{title(call)} may change what git stores")
    return None


def plumbing(call: Call) -> Outcome:
    """It changes the index, or what a commit is taken to hold."""
    forget_index(call)
    return changes_store(call)


def read_tree(call: Call) -> Outcome:
    options = call.options
    if options.has("u") and options.has("reset") and len(call.operands) == 1 and options.only("u", "reset"):
        return change_files(call, lambda git: reset_to(git, git.commit(call.operands[0])), ())
    return _overwrites(call, ()) if options.has("u") else plumbing(call)


def checkout_index(call: Call) -> Outcome:
    prefix = call.options.value("prefix")
    if prefix is not None:
        top = locate(call).top or "."
        call.unknown_target(values.below(top, values.concat(prefix, values.UNKNOWN)), WRITE)
        return None
    if not call.options.has("force", "stdin", "temp"):
        return call.opaque("git checkout-index makes the files that are missing")
    if call.options.only("force", "all", "index", "quiet") and (call.operands or call.options.has("all")):
        words = call.operands or ["."]
        return change_files(call, lambda git: restore_paths(git, None, words), words)
    return _overwrites(call, call.operands)


def _overwrites(call: Call, paths: Sequence[Value]) -> Outcome:
    may_change(call, locate(call), paths, REWRITE, "which files it writes is not modelled")
    return plumbing(call)
