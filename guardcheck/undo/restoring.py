"""Carries out a plan. What it replaces is copied, and all that it means to do is on the disk, before the first change.

Each path is reached from `/` one folder at a time, so no link is followed, not even one that appears while we work.
"""

from __future__ import annotations

import errno
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from commandmod.model.paths import lineage
from filemod.git import GitError
from guardcheck.undo import refs
from guardcheck.undo.copies import COPIES, Copies, open_file
from guardcheck.undo.entries import Entry, Kind, entry_at
from guardcheck.undo.journal import Journal, sync_folder
from guardcheck.undo.plan import Plan, is_removed_folder, needs_copy
from guardcheck.undo.records import Call, FileChange

_FOLDER = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY | os.O_NOFOLLOW
_MOST_SYNCS = 200  # past this, syncing the whole disk is quicker


def keep_copies(plan: Plan, journal: Journal) -> None:
    """Of what will be replaced, and of what is to come back from git. Raises `OSError` if one can't be written."""
    copies = journal.copies
    replaced = [location for location, change in plan.files.items() if needs_copy(change)]
    for location in replaced:
        now, wanted, _ = plan.files[location]
        with _at(location) as (folder, name), open_file(name, folder) as file:
            content, _ = copies.keep(file, durable=len(replaced) <= _MOST_SYNCS)
        plan.files[location] = FileChange(now._replace(content=content), wanted)
    written = (new for old, new, _ in plan.files.values() if new.kind is Kind.FILE and not old.has_content_of(new))
    copies.fetch({each.content for each in written if not copies.has(each.content, each.size)})
    if len(replaced) > _MOST_SYNCS:
        os.sync()
    sync_folder(f"{journal.folder}/{COPIES}")


def remove_drafts(undo: Call) -> None:
    """Those that an undo left when it was killed."""
    for folder in {location.rpartition("/")[0] for location in undo.files}:
        with suppress(OSError), _at(f"{folder}/{_draft_name(undo)}") as (descriptor, name):
            os.unlink(name, dir_fd=descriptor)


class Restorer:
    """A path that fails is added to the plan's `refused`, and the others go on."""

    def __init__(self, plan: Plan, copies: Copies, undo: Call) -> None:
        self._plan, self._copies, self._draft = plan, copies, _draft_name(undo)
        self._written: dict[tuple[int, str], str] = {}  # files that had several names, by their inode and content

    def run(self) -> None:
        """Make room, then folders and moves, then files, and modes last, since a mode may close a folder."""
        files = self._plan.files
        downwards, arrivals = sorted(files), set(self._plan.moves.values())
        self._each(self._open_up, (each for each in downwards if files[each].before.kind is Kind.DIRECTORY))
        self._each(self._remove, (each for each in downwards if self._is_in_the_way(each, arrivals)))
        self._arrange_folders(downwards, arrivals)
        self._each(self._write, (each for each in downwards if each not in arrivals and self._is_written(each)))
        self._each(self._set_mode, (each for each in downwards[::-1] if files[each].after.kind is not Kind.ABSENT))
        try:
            refs.restore(self._plan.git, self._copies)
        except GitError as error:
            self._plan.refused.update({each.key: str(error) for each in self._plan.git})

    def _arrange_folders(self, downwards: list[str], arrivals: set[str]) -> None:
        """A folder that something moves out of, or whose place it takes, has to wait for the move."""
        files, moves = self._plan.files, self._plan.moves
        removed = [each for each in downwards[::-1] if is_removed_folder(each, files[each], moves)]
        made = [each for each in downwards if each not in arrivals and self._is_made(each)]
        around_moves = {folder for source in moves for folder in lineage(source)}
        self._each(self._remove_folder, (each for each in removed if each not in around_moves))
        self._each(self._make_folder, (each for each in made if each not in moves))
        self._each(self._move, moves)
        self._each(self._remove_folder, (each for each in removed if each in around_moves))
        self._each(self._make_folder, (each for each in made if each in moves))

    def _each(self, step: Callable[[str, int, str], None], locations: Iterable[str]) -> None:
        refused = self._plan.refused
        for location in (each for each in locations if each not in refused):
            try:
                with _at(location) as (folder, name):
                    step(location, folder, name)
            except OSError as error:
                refused[location] = refused[self._plan.moves.get(location, location)] = error.strerror or str(error)

    def _is_made(self, location: str) -> bool:
        now, wanted, _ = self._plan.files[location]
        return wanted.kind is Kind.DIRECTORY and (location in self._plan.moves or now.kind is not Kind.DIRECTORY)

    def _is_written(self, location: str) -> bool:
        now, wanted, _ = self._plan.files[location]
        return wanted.kind in (Kind.FILE, Kind.LINK) and (
            location in self._plan.moves or not now.has_content_of(wanted)
        )

    def _is_in_the_way(self, location: str, arrivals: set[str]) -> bool:
        now, wanted, _ = self._plan.files[location]
        if now.kind in (Kind.ABSENT, Kind.DIRECTORY) or location in self._plan.moves:
            return False
        return wanted.kind in (Kind.ABSENT, Kind.DIRECTORY) or location in arrivals

    def _open_up(self, location: str, folder: int, name: str) -> None:
        if (now := _unchanged(self._plan.files[location].before, folder, name)).mode & 0o700 != 0o700:
            os.chmod(name, now.mode | 0o700, dir_fd=folder)

    def _remove(self, location: str, folder: int, name: str) -> None:
        _unchanged(self._plan.files[location].before, folder, name)
        os.unlink(name, dir_fd=folder)

    def _remove_folder(self, location: str, folder: int, name: str) -> None:
        os.rmdir(name, dir_fd=folder)

    def _make_folder(self, location: str, folder: int, name: str) -> None:
        os.mkdir(name, 0o700, dir_fd=folder)

    def _move(self, location: str, folder: int, name: str) -> None:
        with _at(self._plan.moves[location]) as (new_folder, new_name):
            if entry_at(new_name, new_folder).kind is not Kind.ABSENT:
                raise OSError(errno.EEXIST, os.strerror(errno.EEXIST))
            os.rename(name, new_name, src_dir_fd=folder, dst_dir_fd=new_folder)

    def _write(self, location: str, folder: int, name: str) -> None:
        planned, wanted, _ = self._plan.files[location]
        first_name = self._written.get((wanted.inode, wanted.content))
        is_same_file = wanted.kind is Kind.FILE and planned.inode == wanted.inode
        if is_same_file and (wanted.names > 1 or not os.access(".", os.W_OK, dir_fd=folder)):
            if first_name is None:
                self._write_in_place(_unchanged(planned, folder, name), wanted, folder, name)
        else:
            try:
                self._write_draft(wanted, first_name, folder)
                if entry_at(name, folder).kind is not Kind.ABSENT:
                    _unchanged(planned, folder, name)
                os.rename(self._draft, name, src_dir_fd=folder, dst_dir_fd=folder)
            finally:
                with suppress(FileNotFoundError):
                    os.unlink(self._draft, dir_fd=folder)
        if wanted.kind is Kind.FILE and wanted.names > 1:
            self._written.setdefault((wanted.inode, wanted.content), location)

    def _write_draft(self, wanted: Entry, first_name: str | None, folder: int) -> None:
        if wanted.kind is Kind.LINK:
            os.symlink(wanted.content, self._draft, dir_fd=folder)
        elif first_name:
            with _at(first_name) as (other, name):
                os.link(name, self._draft, src_dir_fd=other, dst_dir_fd=folder, follow_symlinks=False)
        else:
            self._fill(wanted, self._draft, folder, os.O_CREAT | os.O_EXCL)
        _give_mode(wanted, folder, self._draft)

    def _write_in_place(self, now: Entry, wanted: Entry, folder: int, name: str) -> None:
        """The call changed the file under names that we may not know, or in a folder that takes no new file."""
        if not now.mode & 0o200:
            os.chmod(name, now.mode | 0o200, dir_fd=folder)
        self._fill(wanted, name, folder, os.O_TRUNC | os.O_NOFOLLOW)

    def _fill(self, wanted: Entry, name: str, folder: int, flags: int) -> None:
        with (
            self._copies.verified(wanted.content, wanted.size) as fill,
            open(os.open(name, os.O_WRONLY | flags, 0o600, dir_fd=folder), "wb") as file,
        ):
            fill(file)

    def _set_mode(self, location: str, folder: int, name: str) -> None:
        _give_mode(self._plan.files[location].after, folder, name)


def _give_mode(wanted: Entry, folder: int, name: str) -> None:
    now = entry_at(name, folder)
    if now.kind is not wanted.kind:
        raise OSError("it changed during the undo")
    if (now.uid, now.gid) != (wanted.uid, wanted.gid):
        with suppress(PermissionError):  # only root may give a file away
            os.chown(name, wanted.uid, wanted.gid, dir_fd=folder, follow_symlinks=False)
    if now.kind is not Kind.LINK and entry_at(name, folder).mode != wanted.mode:
        os.chmod(name, wanted.mode, dir_fd=folder)


def _unchanged(planned: Entry, folder: int, name: str) -> Entry:
    now = entry_at(name, folder)
    if now.kind is not planned.kind or (now.kind is not Kind.DIRECTORY and now.identity != planned.identity):
        raise OSError("it changed during the undo")
    return now


def _draft_name(undo: Call) -> str:
    return f".guard-check-undo-{undo.started:x}"


@contextmanager
def _at(location: str) -> Iterator[tuple[int, str]]:
    """A descriptor of its folder, and its name there."""
    *folders, name = location[1:].split("/")
    descriptor = os.open("/", _FOLDER)
    try:
        for each in folders:
            descriptor, outer = os.open(each, _FOLDER, dir_fd=descriptor), descriptor
            os.close(outer)
        yield descriptor, name
    finally:
        os.close(descriptor)
