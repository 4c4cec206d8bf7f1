"""Local state: where it is, and whether it holds anything for this call.

Every hook imports this module, so it starts no process, creates nothing and imports none of the modules beside it.
docs/state.md gives the format.
"""

from __future__ import annotations

import os
from zlib import crc32

from commandmod.model.tuples import NamedTuple
from filemod.git import layout

DECISIONS = "decisions"
LESSONS = "lessons"
SESSIONS = "sessions"
_PLAIN = frozenset("abcdefghijklmnopqrstuvwxyz0123456789-_")
_NAME_LENGTH = 64


class Session(NamedTuple):
    """Who is calling: one agent of one conversation."""

    root: str  # of the project
    id: str
    agent: str = ""  # a sub-agent's id; empty for the root agent
    harness: str = ""
    transcript: str | None = None

    @property
    def folder(self) -> str:
        return os.path.join(state_folder(self.root), SESSIONS, file_name(self.id))

    @property
    def inbox(self) -> str:
        return os.path.join(self.folder, f"inbox-{file_name(self.agent)}" if self.agent else "inbox")

    def has_mail(self) -> bool:
        return os.path.isdir(self.inbox)

    def question(self, call: str) -> str:
        """The name of the file that says that the user is asked about a call."""
        return f"asked-{crc32(call.encode(errors='replace')):08x}"

    def has_question(self, call: str) -> bool:
        return os.path.exists(os.path.join(self.folder, self.question(call)))


def state_folder(root: str) -> str:
    """In the repository's git directory, which its worktrees share, or else in the user's state folder."""
    if repository := layout.repository_of(layout.find_top_level(root)):
        return os.path.join(repository, "guard-check")
    return folder_without_repository(root)


def folder_without_repository(root: str) -> str:
    return os.path.join(user_folder(), "projects", file_name(os.path.realpath(root)))


def user_folder() -> str:
    base = os.environ.get("XDG_STATE_HOME", "")
    return os.path.join(base if os.path.isabs(base) else os.path.expanduser("~/.local/state"), "guard-check")


def project_name(root: str) -> str:
    """Which project of its repository this is: the same in every worktree, and "." for the whole of it."""
    top = layout.find_top_level(root)
    return os.path.relpath(os.path.realpath(root), top) if top else "."


def has_decisions(root: str) -> bool:
    return os.path.isdir(os.path.join(state_folder(root), DECISIONS))


def has_lessons(root: str) -> bool:
    return os.path.isdir(os.path.join(state_folder(root), LESSONS))


def file_name(text: str) -> str:
    """A name for any text, which can't lead out of its folder. Text that had to be changed gets a checksum."""
    if 0 < len(text) <= _NAME_LENGTH and _PLAIN.issuperset(text):
        return text
    plain = "".join(each if each in _PLAIN else "-" for each in text[-_NAME_LENGTH:].lower()).strip("-")
    return f"{plain or 'none'}.{crc32(text.encode('utf-8', 'surrogatepass')):08x}"
