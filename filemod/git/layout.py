"""What a repository's own files say, without starting git."""

from __future__ import annotations

import os

from commandmod import limits
from commandmod.repository import GitError


def find_top_level(directory: str) -> str | None:
    """The physical top of the work tree that holds the directory, which need not exist."""
    try:
        current = os.path.realpath(directory)
    except ValueError:  # a NUL byte
        return None
    while git_directory(current) is None:
        current, name = os.path.split(current)
        if not name:
            return None
    return current


def git_directory(root: str) -> str | None:
    """Where `.git` leads: in a linked worktree or a submodule it is a file that names the directory."""
    marker = os.path.join(root, ".git")
    if os.path.isfile(marker):
        line = _first_line(marker)
        if not line.startswith("gitdir: "):
            return None
        marker = os.path.join(root, line.removeprefix("gitdir: "))
    return os.path.realpath(marker) if os.path.lexists(os.path.join(marker, "HEAD")) else None


def common_directory(own: str) -> str:
    return os.path.realpath(os.path.join(own, _first_line(os.path.join(own, "commondir"))))


def branch(own: str) -> str | None:
    """None if HEAD is detached. A repository in the reftable format always gives `refs/heads/.invalid`."""
    head = _first_line(os.path.join(own, "HEAD"))
    return head.removeprefix("ref: ") if head.startswith("ref: ") else None


def has_ref(common: str, name: str) -> bool:
    loose, packed = os.path.join(common, name), os.path.join(common, "packed-refs")
    return os.path.isfile(loose) or b" %s\n" % os.fsencode(name) in read(packed)


def user_file(name: str) -> str:
    """A file in the user's own git folder."""
    return os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git", name)


def may_configure(own: str, name: str) -> bool:
    """Whether any configuration file could set a variable of this name, which is in lower case."""
    files = (
        os.environ.get("GIT_CONFIG_SYSTEM", "/etc/gitconfig"),
        os.environ.get("GIT_CONFIG_GLOBAL", os.path.expanduser("~/.gitconfig")),
        user_file("config"),
        os.path.join(common_directory(own), "config"),
        os.path.join(own, "config.worktree"),
    )
    text = b"".join(map(read, files)).lower()
    return name.encode() in text or b"[include" in text


def read(path: str) -> bytes:
    """A regular file's bytes, or none if there is no such file."""
    if not os.path.isfile(path):
        return b""
    try:
        with open(path, "rb") as file:
            data = file.read(limits.CONTENT_BYTES + 1)
    except OSError as error:
        raise GitError(f"can't read {path}: {error.strerror}") from error
    if len(data) > limits.CONTENT_BYTES:
        raise GitError(f"{path} is too large to read")
    return data


def _first_line(path: str) -> str:
    try:
        return os.fsdecode(read(path).partition(b"\n")[0].partition(b"\0")[0].rstrip())
    except GitError:
        return ""
