"""What spans several calls: a conversation's requirements, and the check of a turn's whole diff.

    start, prompt:  beginning ──► baseline
    around a call:  calls ──► account, accepted
    stop:           ending ──► account, review

Each hook comes by way of `events`, which imports the others only if they have work to do.
"""

from __future__ import annotations

import os
from zlib import crc32

from guardcheck.state import Session

# The files in a session's folder
PROGRESS, BEGINNING = "progress", "beginning"  # of the conversation
TURN, ACCEPTED, COPIES = "turn", "accepted", "copies"  # of its turn
UNDER_WAY = "under-way"  # empty, or what the end of the turn has to tell of its start
SENT_BACK = "sent-back"  # empty


def name_of(session: Session, what: str) -> str:
    """A conversation may work in several projects of a repository, or several worktrees."""
    return f"{what}-{crc32(session.root.encode(errors='surrogatepass')):08x}"


def has(session: Session, what: str) -> bool:
    return os.path.lexists(os.path.join(session.folder, name_of(session, what)))
