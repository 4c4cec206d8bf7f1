"""branch, tag, fetch and push. They change no file, but later commands may name what they make."""

from __future__ import annotations

import re

from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.common import is_on
from commandmod.programs.git.state.git_call import GitCall, certain_git_call, change_records, git_calls
from commandmod.programs.git.state.ledger import Refused
from commandmod.programs.roles import follow_option_roles
from commandmod.world.repository import GitError

_MAKING = ("force", "quiet", "track", "no-track", "annotate", "sign", "message", "file", "create-reflog")


def accepts_ref_name(git: GitCall, kind: str, name: Value, forced: bool) -> Outcome:
    """Whether git accepts the name for a new ref."""
    if not isinstance(name, str):
        return None
    if git.ledger.has_ref(kind + name) and not forced:
        raise Refused(f"{name} exists already")
    above = name.rpartition("/")[0]
    plain = re.fullmatch(r"\w[\w-]*(?:[./]\w[\w-]*)*", name) and not name.endswith(".lock") and name != "HEAD"
    if plain and not (above and git.ledger.has_ref(kind + above)):
        return True
    git.may_fail = True
    return None


def branch(call: Call) -> Outcome:
    if call.options.has("show-current"):
        git = certain_git_call(call)
        name = git and git.ledger.branch
        call.out(values.concat(name.removeprefix("refs/heads/") if name else values.UNKNOWN, "\n"))
        return True if git else None
    if call.options.has("move", "M", "copy", "C"):
        return change_records(call, _rename)
    return _set_refs(call, "refs/heads/")


def tag(call: Call) -> Outcome:
    follow_option_roles(call)
    return _set_refs(call, "refs/tags/")


def _set_refs(call: Call, kind: str) -> Outcome:
    options, operands = call.options, call.operands
    if options.has("delete", "D") and not options.has("remotes"):
        return change_records(call, lambda git: _delete(git, kind))
    if not operands or not options.only(*_MAKING):
        return None

    def make(git: GitCall) -> Outcome:
        outcome = accepts_ref_name(git, kind, operands[0], options.has("force"))
        start = operands[1] if len(operands) > 1 else "HEAD"
        if isinstance(operands[0], str):
            tip = git.ledger.find_later(start)
            git.ledger = git.ledger.with_ref(kind + operands[0], tip)
        return outcome if start == "HEAD" and options.only("quiet") else None

    return change_records(call, make)


def _delete(git: GitCall, kind: str) -> Outcome:
    git.may_fail |= kind == "refs/heads/" and not git.call.options.has("force", "D")  # it must be merged
    for name in git.call.operands:
        if isinstance(name, str) and kind + name != git.ledger.branch:
            git.ledger = git.ledger.with_ref(kind + name, None)
    return None


def _rename(git: GitCall) -> Outcome:
    call, ledger = git.call, git.ledger
    names = [f"refs/heads/{word}" if isinstance(word, str) else None for word in call.operands]
    old, new = [ledger.branch, *names][-2:] if 0 < len(names) < 3 else (None, None)
    if not (old and new):
        raise GitError("the branches are not known")
    if old != new:
        accepts_ref_name(git, "", new, call.options.has("force", "M", "C"))
        ledger = ledger.with_ref(new, ledger.find_later("HEAD" if old == ledger.branch else old))
        if call.options.has("move", "M"):
            ledger = ledger.with_ref(old, None)._replace(branch=new if old == ledger.branch else ledger.branch)
    git.ledger = ledger
    return None


def fetch(call: Call) -> Outcome:
    def note(git: GitCall) -> Outcome:
        git.ledger = git.ledger if git.ledger.fetched else git.ledger._replace(fetched=True)
        return None

    outcome = change_records(call, note)
    return call.opaque("git runs the program that it is given") if call.options.has("upload-pack") else outcome


def remote(call: Call) -> Outcome:
    return fetch(call) if call.operands[:1] == ["update"] else None


def push(call: Call) -> Outcome:
    if call.options.has("receive-pack"):
        return call.opaque("git runs the program that it is given")
    if is_on(call, "verify", default=True) and any(git.has_hooks("pre-push") for git in git_calls(call)):
        return call.opaque("git push runs the repository's pre-push hook")
    return None
