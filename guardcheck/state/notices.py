"""Says a trouble with the state folder once in a conversation. It is noted in the temporary folder, which may work."""

from __future__ import annotations

import os
from contextlib import suppress

from guardcheck.state import Session, file_name

_DUE = ".due"
_MOST_BYTES = 1000


def once(session: Session, text: str, *, heard_now: bool, topic: str = "") -> str:
    """What to say now. If it would not be heard, it is left for `due`. Where nothing can be noted, it is repeated."""
    path = _path(session) + topic
    if _is_ours(path):
        return ""
    with (
        suppress(OSError),
        open(os.open(path + ("" if heard_now else _DUE), os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file,
    ):
        file.write(text)
    return text


def due(session: Session) -> str:
    path = _path(session)
    if _is_ours(path + _DUE):
        with suppress(OSError), open(path + _DUE) as file:
            os.rename(path + _DUE, path)
            return file.read(_MOST_BYTES)
    return ""


def _is_ours(path: str) -> bool:
    try:
        return os.lstat(path).st_uid == os.getuid()
    except OSError:
        return False


def _path(session: Session) -> str:
    name = f"guard-check-{os.getuid()}-{file_name(f'{session.root} {session.id}')}"
    return os.path.join(os.environ.get("TMPDIR") or "/tmp", name)
