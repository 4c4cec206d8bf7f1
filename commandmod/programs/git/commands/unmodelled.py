"""Commands that we don't follow, and what is known of them all the same."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.state.git_call import REWRITE, forget_state, may_change, opaque
from commandmod.programs.git.state.place import locate
from commandmod.programs.roles import follow_option_roles
from commandmod.shell.access import WRITE


def moves_head(call: Call) -> Outcome:
    """merge, pull, rebase and their like, with any commands that they are told to run."""
    follow_option_roles(call)
    for code in (option.value for option in call.options.given if option.role == "CODE"):
        _run_at(call, locate(call).top or ".", code or "")
    return opaque(call)


def bisect(call: Call) -> Outcome:
    if call.operands[:1] == ["run"] and call.operands[1:]:
        with call.maybe():
            call.run(call.operands[1:])
    return opaque(call)


def submodule(call: Call) -> Outcome:
    action, *rest = call.operands or ["status"]
    if action in ("status", "summary"):
        return None
    command = [word for word in rest if word not in ("--recursive", "--quiet", "-q")]
    if action == "foreach" and command:
        inside = values.concat(locate(call).top or ".", "/", values.UNKNOWN)
        _run_at(call, inside, values.join(" ", command))
    return call.opaque("what git submodule does is not modelled")


def _run_at(call: Call, directory: Value, code: Value) -> None:
    start = call.cwd
    with call.maybe():
        call.enter(directory)
        call.run_shell(code)
    call.cwd = start


def plumbing(call: Call) -> Outcome:
    """It sets the index or refs."""
    forget_state(call)
    return None


def symbolic_ref(call: Call) -> Outcome:
    return plumbing(call) if len(call.operands) > 1 or call.options.has("delete") else None


def read_tree(call: Call) -> Outcome:
    return _overwrites(call, ()) if call.options.has("u") else plumbing(call)


def checkout_index(call: Call) -> Outcome:
    prefix = call.options.value("prefix")
    if prefix is not None:
        top = locate(call).top or "."
        call.unknown_target(values.below(top, values.concat(prefix, values.UNKNOWN)), WRITE)
        return None
    if not call.options.has("force", "stdin", "temp"):
        return call.opaque("git checkout-index makes the files that are missing")
    return _overwrites(call, call.operands)


def _overwrites(call: Call, paths: Sequence[Value]) -> Outcome:
    may_change(call, locate(call), paths, REWRITE, "which files it writes is not modelled")
    return plumbing(call)
