"""branch, tag and the plumbing for refs. They change no file, but may leave commits on no ref."""

from __future__ import annotations

import re

from commandmod.model import content, values
from commandmod.model.actions import Does
from commandmod.model.content import Content
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.commands.output import on_demand
from commandmod.programs.git.common import is_off
from commandmod.programs.git.state.git_call import GitCall, certain_git_call, git_calls
from commandmod.programs.git.state.ledger import Refused, short_name
from commandmod.programs.git.state.steps import change_records, forget_index
from commandmod.programs.roles import follow_option_roles
from commandmod.world.repository import GitError

_RELATIVE_TO_HEAD = ("merged", "no-merged", "contains", "no-contains")
_LISTING = (*_RELATIVE_TO_HEAD, "list", "all", "remotes", "points-at", "n", "verify")
_PASSED_ON = (*_RELATIVE_TO_HEAD, "all", "remotes", "verbose", "points-at", "sort", "format", "count", "no-color")


def accepts_ref_name(git: GitCall, kind: str, name: Value, forced: bool) -> Outcome:
    """Whether git accepts the name for a new ref."""
    if not isinstance(name, str):
        git.refusable = True
        return None
    if git.ledger.has_ref(kind + name) and not forced:
        raise Refused(f"{name} exists already")
    above = name.rpartition("/")[0]
    plain = re.fullmatch(r"\w[\w-]*(?:[./]\w[\w-]*)*", name) and not name.endswith(".lock") and name != "HEAD"
    if plain and not (above and git.ledger.has_ref(kind + above)):
        return True
    git.refusable = True
    return None


def track(git: GitCall, name: Value, start: Value) -> None:
    """A branch that starts from a remote's has that for its upstream."""
    if not git.call.options.has("no-track") and isinstance(start, str) and "/" in start:
        full = git.ledger.full_name(start) or ""
        if full.startswith("refs/remotes/") and not is_off(git.setting("branch.autosetupmerge")):
            remote, _, theirs = full.removeprefix("refs/remotes/").partition("/")
            if name == theirs or git.setting("branch.autosetupmerge") != "simple":
                set_upstream(git, name, remote, f"refs/heads/{theirs}")


def set_upstream(git: GitCall, name: Value, remote: Value, theirs: Value) -> None:
    git.configure(f"branch.{values.show(name)}.remote", remote)
    git.configure(f"branch.{values.show(name)}.merge", theirs)


def branch(call: Call) -> Outcome:
    if call.options.has("show-current"):
        git = certain_git_call(call)
        name = git and git.ledger.branch
        call.out(values.concat(short_name(name) if name else values.UNKNOWN, "\n"))
        return True if git else None
    if call.options.has("move", "M", "copy", "C"):
        return change_records(call, _rename)
    if call.options.has("set-upstream-to", "unset-upstream"):
        return change_records(call, _change_upstream)
    return _set_refs(call, "refs/remotes/" if call.options.has("remotes") else "refs/heads/")


def tag(call: Call) -> Outcome:
    follow_option_roles(call)
    return _set_refs(call, "refs/tags/")


def _set_refs(call: Call, kind: str) -> Outcome:
    options, operands = call.options, call.operands
    if options.has("delete", "D"):
        return change_records(call, lambda git: _delete(git, kind))
    if not operands or options.has(*_LISTING):
        return list_refs(call)

    def make(git: GitCall) -> Outcome:
        outcome = accepts_ref_name(git, kind, operands[0], options.has("force"))
        start, name = operands[1] if len(operands) > 1 else "HEAD", values.concat(kind, operands[0])
        if name == git.ledger.branch and isinstance(name, str):
            raise Refused("the branch is checked out")
        git.set_ref(name, git.ledger.find_later(start), drops=options.has("force"))
        if kind == "refs/heads/":
            track(git, operands[0], start)
        return outcome if start == "HEAD" and options.only("quiet") else None

    return change_records(call, make)


def _delete(git: GitCall, kind: str) -> Outcome:
    drops = kind != "refs/heads/" or git.call.options.has("force", "D")
    git.may_fail |= not drops  # it must be merged
    for word in git.call.operands:
        _delete_each(git, values.concat(kind, values.single(word)), drops)
    return None


def _delete_each(git: GitCall, name: Value, drops: bool) -> None:
    """A name that is not known stands for every ref that it may be."""
    if isinstance(name, str) and name == git.ledger.branch:
        return
    if not git.known or not (drops or isinstance(name, str)):
        git.act(Does.DELETE, name)
    elif not isinstance(name, str):
        git.may_fail = True
        for each in git.ledger.ref_names(name.prefix):
            if values.may_equal(each, name) is not False:
                _delete_each(git, each, drops)
    elif git.ledger.has_ref(name):
        git.set_ref(name, None, drops=drops)
    elif git.stale or git.unsure:
        git.act(Does.DELETE, name)


def _rename(git: GitCall) -> Outcome:
    options, before = git.call.options, git.ledger
    names = [values.concat("refs/heads/", word) for word in git.call.operands]
    old, new = [before.branch, *names][-2:] if 0 < len(names) < 3 else (None, None)
    if not (old and new):
        raise Refused("there is no branch to rename")
    if old == new and isinstance(old, str):
        return None
    accepts_ref_name(git, "", new, options.has("force", "M", "C"))
    git.set_ref(new, before.head if old == before.branch else before.find_later(old), drops=True)
    for key in ("remote", "merge"):
        if setting := git.setting(f"branch.{values.show(short_name(old))}.{key}"):
            git.configure(f"branch.{values.show(short_name(new))}.{key}", setting)
    if options.has("move", "M"):
        git.ledger = git.ledger._replace(branch=new if old == before.branch else before.branch)
        git.set_ref(old, None)
    return None


def _change_upstream(git: GitCall) -> Outcome:
    name = git.call.operands[0] if git.call.operands else short_name(git.head_ref)
    git.act(Does.MODIFY, name)
    upstream = git.call.options.value("set-upstream-to")
    if isinstance(upstream, str):
        remote, _, theirs = values.show(short_name(upstream)).partition("/")
        is_local = not theirs or git.ledger.has_ref(f"refs/heads/{upstream}")
        set_upstream(git, name, "." if is_local else remote, f"refs/heads/{upstream if is_local else theirs}")
    else:
        set_upstream(git, name, upstream or "", upstream or "")
    return None


def list_refs(call: Call) -> Outcome:
    """branch, tag and for-each-ref. Git is asked for what they print, if a later step uses that."""
    options = call.options
    words = [*call.operands, *(option.value or "" for option in options.given)]
    plain = all(isinstance(word, str) and "signature" not in word for word in words) and options.only(
        *_PASSED_ON, "list"
    )
    gits = git_calls(call) if plain and call.output_used else []
    if len(gits) == 1:
        git, command, operands = gits[0], call.program.name, [str(word) for word in call.operands]
        call.out(on_demand(lambda: _listing(git, command, operands), None))
    return None


def _listing(git: GitCall, command: str, operands: list[str]) -> Content | None:
    ledger = git.ledger
    if any(git.repository.ref(str(name)) is None or tip is None for name, tip in ledger.refs):
        return None
    asked, patterns = _listing_options(git, operands)
    outdated = bool(ledger.stale or ledger.fetched or ledger.refs or git.unsure)
    if outdated and any(word == "--verbose" or re.search("track|object|date", word) for word in asked):
        return None
    lines = values.decode(git.repository.listing(command, asked, patterns)).split("\n")[:-1]
    if command == "branch" and ledger.switched and not git.call.options.has("format"):
        current = short_name(git.head_ref)
        lines = [("*" if line[2:] == current else line[0].replace("*", " ")) + line[1:] for line in lines]
    return content.SomeOf(lines) if outdated else content.of("".join(line + "\n" for line in lines))


def _listing_options(git: GitCall, operands: list[str]) -> tuple[list[str], list[str]]:
    """With their values attached, and the operands that are left. HEAD is spelled out, since the line may move it."""
    asked, left = [], list(operands)
    for option in (each for each in git.call.options.given if each.name != "list"):
        value = option.value
        if value is None and option.name in _RELATIVE_TO_HEAD:
            value = left.pop(0) if left else values.show(git.head_ref)
        asked.append(f"--{option.name}" if value is None else f"--{option.name}={value}")
    return asked, left


def update_ref(call: Call) -> Outcome:
    def act(git: GitCall) -> Outcome:
        name, *rest = call.operands
        name = git.head_ref if name == "HEAD" and not call.options.has("no-deref") else name
        git.refusable = len(rest) > (not call.options.has("d"))  # it must hold the old value that is given
        tip = None if call.options.has("d") else git.ledger.find_later(rest[0] if rest else values.UNKNOWN)
        if name == "refs/stash":
            git.act(Does.MODIFY if tip else Does.DELETE, name, loss="" if tip else "every stash")
        elif tip or name == git.head_ref:
            git.set_ref(name, tip, drops=True)
        else:
            _delete_each(git, name, drops=True)
        return None

    if call.options.has("stdin") or not call.operands:
        change_records(call, lambda git: git.act(Does.MODIFY, values.UNKNOWN))
        call.incomplete("which refs git update-ref changes is not known")
        forget_index(call, reported=False)
        return None
    return change_records(call, act)


def symbolic_ref(call: Call) -> Outcome:
    def act(git: GitCall) -> Outcome:
        name, target = call.operands[0], call.operands[-1]
        git.act(Does.DELETE if call.options.has("delete") else Does.MODIFY, name)
        if name == "HEAD":
            git.ledger = git.ledger._replace(branch=target, head=git.ledger.find_later(target), switched=True)
            raise GitError("the index belongs to another commit")
        return None

    if len(call.operands) > 1 or (call.operands and call.options.has("delete")):
        return change_records(call, act)
    git = certain_git_call(call) if call.operands == ["HEAD"] else None
    if git and (name := git.ledger.branch):
        call.out(values.concat(short_name(name) if call.options.has("short") else name, "\n"))
        return True
    return None
