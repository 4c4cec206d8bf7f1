"""clean, which removes the files that the index doesn't have."""

from __future__ import annotations

from commandmod.model import values
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.git.common import is_off
from commandmod.programs.git.state.session import Session, rewrite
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
    return rewrite(call, _clean, call.operands or ["."], DELETE)


def _clean(session: Session) -> Outcome:
    options, words = session.call.options, session.call.operands
    force = sum(option.name == "force" for option in options.given)
    if not (force or options.has("interactive") or options.undeclared):
        required = session.setting("clean.requireforce")
        if required is None or (isinstance(required, str) and not is_off(required)):
            return False
    patterns = [text for pattern in options.values("exclude") if (text := values.known(pattern)) is not None]
    if len(patterns) < len(options.values("exclude")):
        raise GitError("an ignore pattern is not known")
    session.hedged |= options.has("interactive")
    ignored: Ignored = "no"
    if options.has("x", "X"):
        ignored = "too" if options.has("x") else "only"
    choice = Choice(ignored, patterns, enter=options.has("d") or bool(words), whole=True, repositories=force > 1)
    pathspec = session.pathspec(words, default=session.prefix)
    writer(session, discards=True).sweep(find_untracked(session.work, session.ledger.staged().files, pathspec, choice))
    return None if session.prefix else True  # it fails rather than remove its own directory
