"""fetch, ls-remote and remote, and the addresses and refspecs that they share with push."""

from __future__ import annotations

import re

from commandmod.model import values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.commands.config import configuration_file
from commandmod.programs.git.state.git_call import GitCall
from commandmod.programs.git.state.steps import change_records
from commandmod.programs.sending import print_credential

_HOST = re.compile(r"(?:\w+://)?(?:[^/@]*@)?(\[[^/\]]*\]|[^/:]+)(?::|(?<=[^:])/|$)")
_CONFIGURING = ("add", "set-url", "rename", "remove", "rm", "set-branches")


def split_refspec(word: Value) -> tuple[bool, Value, Value | None]:
    """Whether it forces, its source, and its destination if it has one."""
    forced = values.prefix(word).startswith("+")
    word = values.drop_prefix(values.single(word), forced)
    parts = values.parts_of(word)
    for index, part in reversed(list(enumerate(parts))):
        if isinstance(part, str) and ":" in part:
            before, _, after = part.rpartition(":")
            return forced, values.concat(*parts[:index], before), values.concat(after, *parts[index + 1 :])
    return forced, word, None


def check_address(call: Call, remote: Value | None, does: Does | None) -> None:
    """A remote that the line spells out may be any host or program, unlike one that the project has set up."""
    if remote is None or (isinstance(remote, str) and re.fullmatch(r"\w[\w.-]*", remote)):
        return
    text = values.show(remote)
    if "::" in text.partition("/")[0]:
        call.opaque("git runs the remote helper that the address names")
    elif ":" not in text.partition("/")[0] or text.startswith("file:") or not (host := _HOST.match(text)):
        call.incomplete(f"git goes to the repository at {text}")
    elif does:
        call.act(ActionKind.NETWORK, does, values.UNKNOWN if "…" in host[1] else host[1])


def fetch(call: Call) -> Outcome:
    outcome = change_records(call, _fetch)
    for address in call.operands[: None if call.options.has("multiple") else 1]:
        check_address(call, address, Does.READ)
    return outcome


def _fetch(git: GitCall) -> Outcome:
    options, operands = git.call.options, git.call.operands
    several = not operands or options.has("all", "multiple") or git.call.program.name == "remote"
    tracking = values.UNKNOWN_NAME if several or ":" in values.show(operands[0]) else operands[0]
    git.act(Does.MODIFY, values.concat("refs/remotes/", tracking, "/", values.UNKNOWN), optional=True)
    for forced, source, target in map(split_refspec, () if several or options.has("dry-run") else operands[1:]):
        if target and not values.prefix(target).startswith("refs/remotes/"):
            name = target if values.prefix(target).startswith("refs/") else values.concat("refs/heads/", target)
            if isinstance(name, str) and "*" in name:
                name = values.concat(name.partition("*")[0], values.UNKNOWN)
            theirs = source if tracking == "." else values.concat(tracking, "/", source)
            git.set_ref(name, git.before.find_later(theirs), drops=forced or options.has("force"))
            git.refusable = True
    if options.has("prune-tags"):
        git.act(Does.DELETE, values.concat("refs/tags/", values.UNKNOWN), optional=True)
    if not git.ledger.fetched:
        git.ledger = git.ledger._replace(fetched=True)
    return None


def ls_remote(call: Call) -> Outcome:
    if not call.options.has("get-url"):
        call.act(ActionKind.PUSH, Does.READ, values.UNKNOWN)
        check_address(call, call.operands[0] if call.operands else None, Does.READ)
    return None


def credential(call: Call) -> Outcome:
    if call.operands[-1:] in (["fill"], ["get"]):
        print_credential(call, "git credential")
    return call.opaque("git credential runs a credential helper")


def remote(call: Call) -> Outcome:
    action, *rest = call.operands or ["get-url"]
    if action in ("update", "prune", "set-head"):
        return change_records(call, _fetch)
    if action in _CONFIGURING:
        if action in ("rename", "remove", "rm") and rest:
            call.act(ActionKind.REF, Does.DELETE, values.concat(rest[0], "/", values.UNKNOWN), optional=True)
        if call.options.has("fetch"):
            change_records(call, _fetch)
        file = configuration_file(call)
        if file is not None:
            call.write(file, None, optional=True, create=False)
    elif action == "show" and rest:
        call.act(ActionKind.PUSH, Does.READ, values.UNKNOWN)
        for address in rest:
            check_address(call, address, Does.READ)
    elif action not in ("get-url", "show"):
        call.incomplete(f"what git remote {values.show(action)} does is not known")
    return None
