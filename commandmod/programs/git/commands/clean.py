"""clean, which removes the files that the index doesn't have."""

from __future__ import annotations

from commandmod.model import values
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.git.common import is_off
from commandmod.programs.git.state.git_call import GitCall
from commandmod.programs.git.state.steps import change_files
from commandmod.programs.git.state.untracked import Choice, Ignored, find_untracked
from commandmod.programs.git.state.writer import writer
from commandmod.shell.access import DELETE
from commandmod.world.repository import GitError


def clean(call: Call) -> Outcome:
    options = call.options
    if options.has("x") and options.has("X"):
        return False
    if options.has("dry-run") and not options.undeclared:
        return None
    return change_files(call, _clean, call.operands or ["."], DELETE)


def _clean(git: GitCall) -> Outcome:
    options, words = git.call.options, git.call.operands
    force = sum(option.name == "force" for option in options.given)
    if not (force or options.has("interactive") or options.undeclared):
        required = git.setting("clean.requireforce")
        if required is None or (isinstance(required, str) and not is_off(required)):
            return False
    patterns = [text for pattern in options.values("exclude") if (text := values.known(pattern)) is not None]
    if len(patterns) < len(options.values("exclude")):
        raise GitError("an ignore pattern is not known")
    git.may_fail |= options.has("interactive")
    ignored: Ignored = "no"
    if options.has("x", "X"):
        ignored = "too" if options.has("x") else "only"
    choice = Choice(ignored, patterns, enter=options.has("d") or bool(words), whole=True, repositories=force > 1)
    pathspec = git.pathspec(words, default=git.prefix)
    found = find_untracked(git.work, git.ledger.staged().files, pathspec, choice)
    writer(git, discards=True).sweep(found)
    git.discarded.update(each.path for each in found)
    return None if git.prefix else True  # it fails rather than remove its own directory
