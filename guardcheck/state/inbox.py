"""Messages that wait for an agent's next hook. The inbox folder exists only while it holds one."""

from __future__ import annotations

import os
from contextlib import suppress

from guardcheck.state import Session, file_name, sessions, state_folder, store

_DELIVERED = "delivered"


def put(recipient: Session, name: str, text: str) -> None:
    """A message of the same name that still waits is replaced. Raises `OSError`."""
    sessions.prepare(recipient)
    with store.locked(recipient.folder):
        store.make_folder(recipient.inbox)
        store.write(os.path.join(recipient.inbox, file_name(name)), text.encode("utf-8", "backslashreplace"))


def forward(sender: Session, recipient: Session) -> None:
    """Pass on what an agent has left unread. Raises `OSError`."""
    store.check_format(state_folder(sender.root))
    with store.locked(sender.folder):
        for name in store.names_in(sender.inbox):
            store.make_folder(recipient.inbox)
            os.rename(os.path.join(sender.inbox, name), os.path.join(recipient.inbox, name))
        _remove_if_empty(sender.inbox)


def collect(recipient: Session, room: int) -> list[str]:
    """Take the messages that fit in `room` bytes, and at least one. Of parallel callers, one gets each."""
    texts: list[str] = []
    with suppress(OSError):
        store.check_format(state_folder(recipient.root))
        with store.locked(recipient.folder):
            delivered = os.path.join(recipient.folder, _DELIVERED)
            store.make_folder(delivered)
            for name in store.names_in(recipient.inbox):
                path = os.path.join(recipient.inbox, name)
                data = store.read(path) or b""
                if (room := room - len(data)) < 0 and texts:
                    break
                os.rename(path, os.path.join(delivered, name))  # kept, in case this process dies before it answers
                texts.append(data.decode("utf-8", "replace"))
            _remove_if_empty(recipient.inbox)
    return texts


def _remove_if_empty(inbox: str) -> None:
    if os.path.isdir(inbox) and not store.names_in(inbox):
        store.remove_drafts(inbox)
        os.rmdir(inbox)
