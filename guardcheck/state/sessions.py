"""Short-lived files that the hooks of one conversation leave for each other. Failing to keep one is no error."""

from __future__ import annotations

import os
import time
from contextlib import suppress

from guardcheck.state import Session, file_name, state_folder, store

KEPT_DAYS = 14


def save(session: Session, name: str, data: bytes) -> bool:
    try:
        prepare(session)
        store.write(path_of(session, name), data, durable=False)
    except OSError:
        return False
    return True


def load(session: Session, name: str) -> bytes | None:
    try:
        store.check_format(state_folder(session.root))
        return store.read(path_of(session, name))
    except OSError:
        return None


def take(session: Session, name: str) -> bytes | None:
    """Load it and remove it. Of parallel callers, one gets it."""
    data = load(session, name)
    if data is not None:
        try:
            os.unlink(path_of(session, name))
        except OSError as error:
            return None if isinstance(error, FileNotFoundError) else data
    return data


def path_of(session: Session, name: str) -> str:
    return os.path.join(session.folder, file_name(name))


def prepare(session: Session) -> None:
    """Make the session's folder. A new one is the occasion to remove those that have long been idle."""
    store.prepare(state_folder(session.root))
    folder = session.folder
    if not os.path.isdir(folder):
        store.make_folder(folder)
        _prune(os.path.dirname(folder))


def adopt(session: Session, folder: str) -> None:
    """Take over the files of its earlier folder, which may be on another disk."""
    import shutil

    with suppress(OSError):
        prepare(session)
        with store.locked(session.folder):
            shutil.copytree(folder, session.folder, dirs_exist_ok=True)
            shutil.rmtree(folder)


def _prune(sessions: str) -> None:
    oldest = time.time() - KEPT_DAYS * 24 * 3600
    for name in store.names_in(sessions):
        with suppress(OSError):
            if os.lstat(folder := os.path.join(sessions, name)).st_mtime < oldest:
                import shutil

                shutil.rmtree(folder)
