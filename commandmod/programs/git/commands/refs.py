"""branch, tag, fetch and push. They change no file, but later commands may name what they make."""

from __future__ import annotations

import re

from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.state.ledger import Refused, find_later
from commandmod.programs.git.state.place import locate
from commandmod.programs.git.state.session import Session, open_sessions, record, sole_session
from commandmod.programs.roles import follow_option_roles
from commandmod.world.repository import GitError

_MAKING = ("force", "quiet", "track", "no-track", "annotate", "sign", "message", "file", "create-reflog")


def claim_name(session: Session, kind: str, name: Value, forced: bool) -> Outcome:
    """Whether git accepts the name for a new ref."""
    if not isinstance(name, str):
        return None
    if session.has_ref(kind + name) and not forced:
        raise Refused(f"{name} exists already")
    above = name.rpartition("/")[0]
    plain = re.fullmatch(r"\w[\w-]*(?:[./]\w[\w-]*)*", name) and not name.endswith(".lock") and name != "HEAD"
    if plain and not (above and session.has_ref(kind + above)):
        return True
    session.hedged = True
    return None


def branch(call: Call) -> Outcome:
    if call.options.has("show-current"):
        session = sole_session(call)
        name = session and session.ledger.branch
        call.out(values.concat(name.removeprefix("refs/heads/") if name else values.UNKNOWN, "\n"))
        return True if session else None
    if call.options.has("move", "M", "copy", "C"):
        return record(call, _rename)
    return _set_refs(call, "refs/heads/")


def tag(call: Call) -> Outcome:
    follow_option_roles(call)
    return _set_refs(call, "refs/tags/")


def _set_refs(call: Call, kind: str) -> Outcome:
    options, operands = call.options, call.operands
    if options.has("delete", "D") and not options.has("remotes"):
        return record(call, lambda session: _delete(session, kind))
    if not operands or not options.only(*_MAKING):
        return None

    def make(session: Session) -> Outcome:
        outcome = claim_name(session, kind, operands[0], options.has("force"))
        start = operands[1] if len(operands) > 1 else "HEAD"
        if isinstance(operands[0], str):
            tip = find_later(session.repository, session.ledger, start)
            session.ledger = session.ledger.with_ref(kind + operands[0], tip)
        return outcome if start == "HEAD" and options.only("quiet") else None

    return record(call, make)


def _delete(session: Session, kind: str) -> Outcome:
    session.hedged |= kind == "refs/heads/" and not session.call.options.has("force", "D")  # it must be merged
    for name in session.call.operands:
        if isinstance(name, str) and kind + name != session.ledger.branch:
            session.ledger = session.ledger.with_ref(kind + name, None)
    return None


def _rename(session: Session) -> Outcome:
    call, ledger = session.call, session.ledger
    names = [f"refs/heads/{word}" if isinstance(word, str) else None for word in call.operands]
    old, new = [ledger.branch, *names][-2:] if 0 < len(names) < 3 else (None, None)
    if not (old and new):
        raise GitError("the branches are not known")
    if old != new:
        claim_name(session, "", new, call.options.has("force", "M", "C"))
        ledger = ledger.with_ref(new, find_later(session.repository, ledger, "HEAD" if old == ledger.branch else old))
        if call.options.has("move", "M"):
            ledger = ledger.with_ref(old, None)._replace(branch=new if old == ledger.branch else ledger.branch)
    session.ledger = ledger
    return None


def fetch(call: Call) -> Outcome:
    def note(session: Session) -> Outcome:
        session.ledger = session.ledger if session.ledger.fetched else session.ledger._replace(fetched=True)
        return None

    outcome = record(call, note)
    return call.opaque("git runs the program that it is given") if call.options.has("upload-pack") else outcome


def remote(call: Call) -> Outcome:
    return fetch(call) if call.operands[:1] == ["update"] else None


def push(call: Call) -> Outcome:
    if call.options.has("receive-pack"):
        return call.opaque("git runs the program that it is given")
    verified = call.options.last("verify", "no-verify") != "no-verify"
    if verified and any(session.has_hooks("pre-push") for session in open_sessions(call, locate(call))):
        return call.opaque("git push runs the repository's pre-push hook")
    return None
