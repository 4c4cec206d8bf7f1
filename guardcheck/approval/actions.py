"""What a call needs for its effects on anything but local files."""

from __future__ import annotations

import re
from collections.abc import Iterator

from commandmod.model import values
from commandmod.model.actions import Action, ActionKind, Does
from commandmod.model.event import Invocation
from guardcheck.approval.candidate import Candidate
from guardcheck.approval.secrets import USES_SECRET, Secrets
from guardcheck.verdict import ONLY_READS, Need

_CHANGES = {
    ActionKind.PUSH: "it pushes",
    ActionKind.NETWORK: "it sends data",
    ActionKind.SERVICE: "it changes a service",
    ActionKind.PACKAGE: "it adds or removes a package",
    ActionKind.PROCESS: "it signals a process",
    ActionKind.SYSTEM: "it changes the system",
}
# Reading is not enough for these: a query can call a function.
_NEVER = {
    ActionKind.DATABASE: "it uses a database",
    ActionKind.REMOTE_FILE: "it uses another machine's files",
}
# In an address, or in the HOST/OWNER/NAME of a repository.
_HOST = re.compile(r"://(?:[^/@]*@)?([^/:]*)|(?:^|=|^-R)([\w-]+(?:\.[\w-]+)+)(?::\d+)?/[^/]+/[^/]+$")
_FORGES = frozenset({"github.com", "api.github.com", "gitlab.com"})


def needs(call: Candidate) -> Iterator[Need]:
    for action in call.forecast.actions:
        if action.kind is ActionKind.SECRET:
            if not _is_public_file(action, call):
                yield Need(None, USES_SECRET, action.target, action.span)
        elif not call.covers_effects(action.cause.run):
            need = _of_action(action, call)
            is_coverable = need.level is None and not action.loss
            least = 4 if action.kind is ActionKind.PUSH else 3  # `git push origin` and `gh api` would cover any target
            yield need._replace(pattern=call.pattern_for(action.cause.run, least)) if is_coverable else need


def _is_public_file(secret: Action, call: Candidate) -> bool:
    secrets = Secrets(call)
    files = [read.location for read in call.forecast.reads if read.path == secret.target]
    return bool(files) and all(map(secrets.is_named_like_one, files)) and not secrets.among(files)


def _of_action(action: Action, call: Candidate) -> Need:
    kind, target, span = action.kind, action.target, action.span
    if kind in _NEVER:
        return Need(None, _NEVER[kind], target, span)
    if kind is ActionKind.SYSTEM and target in ("crontab", "journal") and action.does is Does.READ:
        return Need(None, "it reads outside the project", target, span)
    if action.does is Does.READ:
        host = _other_host(action, call.invocation(action.cause.run))
        return Need(None, "it connects to another machine", host, span) if host else Need("reads", ONLY_READS, "", span)
    if kind is not ActionKind.REF:
        return Need(None, _CHANGES.get(kind, "it changes more than files"), target, span)
    if action.loss:
        return Need(None, "it loses commits", action.loss, span)
    if not call.starts_in_project(action.cause.run):
        return Need(None, "it changes another repository", target, span)
    return Need("edits", "it changes git's index or refs", target, span)


def _other_host(action: Action, invocation: Invocation | None) -> str | None:
    """Even a request that only reads tells the host whatever is in its address."""
    from commandmod.programs.network.hosts import is_loopback

    if action.kind is ActionKind.NETWORK:
        return None if is_loopback(action.subject) else action.target
    if action.kind is not ActionKind.SERVICE or invocation is None or invocation.bin not in ("gh", "glab"):
        return None
    words = (*map(values.show, invocation.words[1:]), *(each or "…://…" for each in invocation.env.values()))
    hosts = (found[1] or found[2] for word in words if (found := _HOST.search(word)))
    return next((host for host in hosts if host not in _FORGES), None)
