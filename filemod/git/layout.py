"""What a repository's own files say, without starting git."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from typing import Any, TypeVar, cast

from commandmod.model import limits
from commandmod.world.repository import GitError

_MOST_CONFIGURATIONS = 50  # files may include each other in a circle
_APPLE_FOLDERS = (
    "/Library/Developer/CommandLineTools/usr/share/git-core",
    "/Applications/Xcode.app/Contents/Developer/usr/share/git-core",
)

_T = TypeVar("_T")
_remembered: ContextVar[dict[tuple[object, str], Any] | None] = ContextVar("remembered", default=None)


@contextmanager
def remembering() -> Iterator[None]:
    """For work during which no repository is made or moved, and that asks where one is many times over."""
    token = _remembered.set({})
    try:
        yield
    finally:
        _remembered.reset(token)


def _rememberable(find: Callable[[str], _T]) -> Callable[[str], _T]:
    @wraps(find)
    def found(path: str) -> _T:
        if (known := _remembered.get()) is None:
            return find(path)
        if (find, path) not in known:
            known[find, path] = find(path)
        return cast(_T, known[find, path])

    return found


@_rememberable
def find_top_level(directory: str) -> str | None:
    """The physical top of the work tree that holds the directory, which need not exist."""
    try:
        current = os.path.realpath(directory)
    except ValueError:  # a NUL byte
        return None
    while _marked_directory(current) is None:
        current, name = os.path.split(current)
        if not name:
            return None
    return current


@_rememberable
def git_directory(root: str) -> str | None:
    """Where `.git` leads: in a linked worktree or a submodule it is a file that names the directory."""
    marked = _marked_directory(root)
    return marked and os.path.realpath(marked)


def _marked_directory(root: str) -> str | None:
    marker = os.path.join(root, ".git")
    if os.path.isfile(marker):
        line = _first_line(marker)
        if not line.startswith("gitdir: "):
            return None
        marker = os.path.join(root, line.removeprefix("gitdir: "))
    return marker if os.path.lexists(os.path.join(marker, "HEAD")) else None


@_rememberable
def common_directory(own: str) -> str:
    """`own` is physical, and so is the result."""
    shared = _first_line(os.path.join(own, "commondir"))
    return os.path.realpath(os.path.join(own, shared)) if shared else own


def main_checkout(directory: str) -> str:
    """The same folder in the repository's main work tree. Outside a linked worktree, that is the folder itself."""
    shared = repository_of(find_top_level(directory)) or ""
    return counterpart(directory, os.path.dirname(shared)) if os.path.basename(shared) == ".git" else directory


def counterpart(directory: str, other: str) -> str:
    """The same folder in the work tree that holds `other`, if that is another one of the same repository."""
    own, theirs = find_top_level(directory), find_top_level(other)
    if not own or not theirs or own == theirs or repository_of(own) != repository_of(theirs):
        return directory
    return os.path.normpath(os.path.join(theirs, os.path.relpath(os.path.realpath(directory), own)))


def repository_of(top: str | None) -> str | None:
    """The git directory that this work tree shares with the others: the one with the configuration and the hooks."""
    own = top and git_directory(top)
    return own and common_directory(own)


def branch(own: str) -> str | None:
    """None if HEAD is detached. A repository in the reftable format always gives `refs/heads/.invalid`."""
    head = _first_line(os.path.join(own, "HEAD"))
    return head.removeprefix("ref: ") if head.startswith("ref: ") else None


def ref(directory: str, name: str) -> str | None:
    """What a loose or packed ref holds."""
    if loose := _first_line(os.path.join(directory, name)):
        return loose.removeprefix("ref: ")
    before, found, _ = read(os.path.join(directory, "packed-refs")).partition(b" %s\n" % os.fsencode(name))
    return os.fsdecode(before.rpartition(b"\n")[2]) if found else None


def user_file(name: str) -> str:
    """A file in the user's own git folder."""
    return os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git", name)


def system_files(name: str) -> list[str]:
    """Where git's `gitconfig` or `gitattributes` for the whole machine may lie, which depends on who built git."""
    return [os.path.join(folder, name) for folder in _system_folders(os.environ.get("PATH", os.defpath))]


@cache
def _system_folders(search_path: str) -> tuple[str, ...]:
    programs = (os.path.join(folder, "git") for folder in search_path.split(os.pathsep) if os.path.isabs(folder))
    program = next(filter(os.path.isfile, programs), "/usr/bin/git")
    prefixes = (os.path.dirname(os.path.dirname(each)) for each in (program, os.path.realpath(program)))
    return (*dict.fromkeys(["/etc", *(os.path.join(prefix, "etc") for prefix in prefixes)]), *_APPLE_FOLDERS)


def outer_configuration_files() -> list[str]:
    """The system's and the user's."""
    system, users = os.environ.get("GIT_CONFIG_SYSTEM"), os.environ.get("GIT_CONFIG_GLOBAL")
    files = [system] if system else system_files("gitconfig")
    return [*files, users] if users else [*files, os.path.expanduser("~/.gitconfig"), user_file("config")]


def own_configuration_files(own: str) -> list[str]:
    return [os.path.join(common_directory(own), "config"), os.path.join(own, "config.worktree")]


def configuration(files: list[str]) -> bytes | None:
    """The text of these files and those that they include, in lower case. None if they can't all be found."""
    texts = []
    for file in files:
        texts.append(text := read(file))
        for included in re.findall(rb"(?i)\bpath\s*=(.*)", text) if b"[include" in text.lower() else ():
            path = os.fsdecode(included.strip())
            if len(files) > _MOST_CONFIGURATIONS or any(character in path for character in '"\\#;%\0'):
                return None
            files.append(os.path.join(os.path.dirname(file), os.path.expanduser(path)))
    return b"\n".join(texts).lower()


def written_values(text: bytes, name: str) -> list[str]:
    """Of the keys with this name, in any section."""
    key = os.fsencode(name)
    found = re.findall(rb"(?m)(?:^|\])[ \t]*%s[ \t]*=(.*)" % key, text) if key in text else []
    return [os.fsdecode(value.strip()) for value in found]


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
