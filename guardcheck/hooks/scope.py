"""Which project an entry guards for this event, and which entry speaks when several see the same event."""

from __future__ import annotations

import json
import os
import time
from contextlib import suppress
from zlib import crc32

from commandmod.model.paths import upwards, within
from filemod.git.layout import counterpart, main_checkout
from guardcheck.harnesses.base import TIMEOUT_SECONDS
from guardcheck.harnesses.event import Event, HookError
from guardcheck.hooks.options import LOCAL, PROJECT, Options
from guardcheck.policy.model import POLICY_NAME
from guardcheck.state import Session

_CLAIMS = "claims"


def applies(event: Event, options: Options) -> bool:
    """An entry for one project that stands in the user's settings is started in every other too."""
    if options.scope != PROJECT or not options.root:
        return True
    folders = map(os.path.realpath, (event.cwd, event.project or _own_directory() or event.cwd))
    return any(within(folder, counterpart(options.root, folder)) for folder in folders)


def project_of(event: Event, options: Options) -> str | None:
    """The folder whose policy holds wherever the call runs. In another worktree it is the same folder there."""
    installed_for = None if options.scope == LOCAL and event.project else options.root  # that file moves with it
    if installed_for and not os.path.isdir(installed_for):
        raise HookError(f"the hook was installed for {installed_for}, which is gone; run `guard-check install` again")
    root = installed_for or event.project or _own_project()
    if root and installed_for and event.project:
        root = counterpart(root, event.project)
    return root and counterpart(root, event.cwd)


def _own_project() -> str | None:
    """Codex names no project, but it starts its hooks in one."""
    here = _own_directory()
    folders = (*upwards(here), *upwards(main_checkout(here))) if here else ()
    return here if any(os.path.lexists(os.path.join(folder, POLICY_NAME)) for folder in folders) else None


def _own_directory() -> str | None:
    with suppress(FileNotFoundError):
        return os.getcwd()
    return None


def speaks(event: Event, options: Options, session: Session) -> bool:
    """False if an entry of another kind is answering this very event, under the same policy.

    Whether another entry will run can't be told from the settings, so an entry keeps quiet only once the other has
    claimed the event. One that meets an event for the second time takes it for a new one, and claims it.
    """
    if options.scope is None:
        return True
    from guardcheck.state import sessions, store

    call = json.dumps([event.arguments, event.cwd, options.policy, options.policy_ref]).encode()
    key, entry = f"{event.kind} {event.agent} {event.call_id} {crc32(call)}", f"{options.harness} {options.scope}"
    try:
        sessions.prepare(session)
        with store.locked(session.folder):
            now, claims = time.time(), json.loads(sessions.load(session, _CLAIMS) or b"{}")
            claims = {each: claim for each, claim in claims.items() if 0 <= now - claim[0] < TIMEOUT_SECONDS}
            first = key not in claims or entry in claims[key]
            claims[key] = [now, entry] if first else [*claims[key], entry]
            return not sessions.save(session, _CLAIMS, json.dumps(claims).encode()) or first
    except (OSError, ValueError):
        return True
