"""Replaces a file so that no reader and no crash sees half of one."""

from __future__ import annotations

import os
import stat
from contextlib import suppress

DRAFT_PREFIX = ".draft-"


def replace(
    location: str, data: bytes, *, like: os.stat_result | None = None, mode: int = 0o666, durable: bool = True
) -> None:
    """Give the name to a complete new file, with the owner and mode of `like`, or else `mode` less the umask.

    Unless it is `durable`, the write survives the end of the process but may not survive that of the machine.
    """
    draft = os.path.join(os.path.dirname(location), DRAFT_PREFIX + os.urandom(8).hex())
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if like else mode)
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            if like:
                with suppress(PermissionError):  # only root may give a file away
                    os.fchown(descriptor, like.st_uid, like.st_gid)
                os.fchmod(descriptor, stat.S_IMODE(like.st_mode))
            if durable:
                os.fsync(descriptor)
        os.replace(draft, location)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise
