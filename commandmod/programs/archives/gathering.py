"""Collects the files below a path, as an archiver finds them."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from commandmod.model import content, values
from commandmod.model import operations as ops
from commandmod.model.values import Value
from commandmod.programs.archives.packed import NOTHING_KNOWN, Contents, Member
from commandmod.programs.call import Call
from commandmod.world.protocols import Kind, View

# Given an entry's name and whether it is a directory. A directory that it refuses is skipped whole.
Takes = Callable[[str, bool], bool]


def inside(name: str, child: str) -> str:
    return f"{name.removesuffix('/')}/{child}" if name and child else name or child


def gather(
    view: View,
    located: str | None,
    name: str,
    takes: Takes | None = None,
    *,
    follow: bool = False,
    keep_broken: bool = False,
    deep: bool = True,
) -> Contents:
    """What is at `located`, parents first, under names that start with `name`.

    With `keep_broken`, a link that can't be followed is taken as a link.
    """
    if located is None:
        return NOTHING_KNOWN
    members: list[Member] = []
    complete = True
    pending: list[tuple[str, str, bool, tuple[str | None, ...]]] = [(located, name, True, ())]
    while pending:
        path, name, sure, ancestors = pending.pop()
        info = view.stat(path, follow)
        if follow and keep_broken and info.kind is Kind.ABSENT:
            info = view.stat(path, False)
        if info.kind in (Kind.ABSENT, Kind.UNKNOWN) or info.physical in ancestors:
            complete = complete and info.is_a(Kind.ABSENT) is True
            continue
        if takes and name and not takes(name, info.kind is Kind.DIRECTORY):
            continue
        sure = sure and info.sure
        data = view.content(path) if info.kind is Kind.FILE else content.UNKNOWN_CONTENT
        members.append(Member(name, info.kind, data, info.link if info.kind is Kind.SYMLINK else None, info.mode, sure))
        if info.kind is Kind.DIRECTORY and deep:
            listing = view.listing(path)
            complete = complete and listing is not None and listing.complete
            for entry in reversed(listing.entries if listing else ()):
                pending.append((inside(path, entry.name), inside(name, entry.name), sure, (*ancestors, info.physical)))
    return Contents(members, complete)


def combine(parts: Iterable[Contents]) -> Contents:
    parts = list(parts)
    return Contents([member for part in parts for member in part.members], all(part.complete for part in parts))


def read_source(call: Call, path: Value, name: Value, takes: Takes | None, *, follow: bool, deep: bool = True) -> None:
    """Report the read of what `gather` finds."""
    is_directory = call.stat(path).kind is Kind.DIRECTORY
    if takes is None or not isinstance(name, str):
        takes = None
    elif name and not takes(name, is_directory):
        return
    if deep:
        call.read_tree(
            path, takes=takes and (lambda below, folder: takes(inside(str(name), below), folder)), follows=follow
        )
    elif not is_directory:
        call.read(path)


def keep(call: Call, path: Value, name: Value, takes: Takes | None) -> None:
    """Note that what `gather` finds lives on in an archive."""
    top = call.stat(path, follow=False).physical
    if takes is None:
        call.keep(path)
    elif top and isinstance(name, str):
        call.keep(path, lambda location: _takes_file(takes, name, location[len(top) :].lstrip("/")))


def _takes_file(takes: Takes, name: str, below: str) -> bool:
    parts = below.split("/") if below else []
    names = (inside(name, "/".join(parts[:end])) for end in range(len(parts) + 1))
    return all(not each or takes(each, end < len(parts)) for end, each in enumerate(names))


def remove_gathered(call: Call, directory: Value, found: Contents, *, folders: bool) -> None:
    """Remove the members from below `directory`, and with `folders` the directories that this leaves empty."""
    for member in reversed(found.members):
        if member.kind is not Kind.DIRECTORY or (folders and values.basename(member.name) not in (".", "..")):
            empty: ops.EmptyDirectory = "only" if member.kind is Kind.DIRECTORY else "refuse"
            call.remove(values.below(directory, member.name), empty_directory=empty, optional=not member.sure)
