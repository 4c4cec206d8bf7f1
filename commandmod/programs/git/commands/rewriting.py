"""Commands that rewrite all history, or take away the way back to commits that are on no ref."""

from __future__ import annotations

from commandmod.model import values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.common import overrides
from commandmod.programs.git.state.place import locate
from commandmod.programs.git.state.steps import opaque

_REFLOG = "the reflog, which is the only way back to dropped commits and older stashes"


def filter_history(call: Call) -> Outcome:
    """filter-branch and filter-repo."""
    if not call.options.has("analyze", "dry-run", "help", "version"):
        loss = "" if _is_fresh_clone(call) else "the history as it is, since any commit in it may be rewritten"
        call.act(ActionKind.REF, Does.MODIFY, values.UNKNOWN)
        call.act(ActionKind.REF, Does.DELETE, values.concat("refs/", values.UNKNOWN), loss=loss)
    return opaque(call)


def _is_fresh_clone(call: Call) -> bool:
    """Its history is all in the repository that it came from."""
    place = locate(call)
    if place.repository is None:
        return isinstance(place.top, str) and call.stat(place.top + "/.git/HEAD").edited
    log = call.peek(place.repository.git_directory() + "/logs/HEAD").read() or b""
    return log.count(b"\n") == 1 and b"\tclone: " in log


def reflog(call: Call) -> Outcome:
    action, options = call.operands[0] if call.operands else "show", call.options
    if action in ("expire", "delete", "drop") and not options.has("dry-run"):
        early = action != "expire" or any(map(_is_early, options.values("expire", "expire-unreachable")))
        _expire(call, early or _is_told_to_expire(call))
    elif action == "write":
        call.incomplete("git changes its reflogs")
    elif file := options.value("output"):
        call.write(file, None)
    return None


def gc(call: Call) -> Outcome:
    """gc, and the commands that do a part of it. They delete only what no ref and no reflog holds."""
    if _is_told_to_expire(call):
        _expire(call, early=True)
    call.incomplete("git changes its store of objects")
    return None


def _is_told_to_expire(call: Call) -> bool:
    return any("reflogexpire" in values.show(key) and _is_early(value) for key, value in overrides(call).items())


def _is_early(date: Value) -> bool:
    return date not in ("never", "false")


def _expire(call: Call, early: bool) -> None:
    call.act(ActionKind.REF, Does.DELETE, "reflog", loss=_REFLOG if early else "")
    call.incomplete("git changes its reflogs")
