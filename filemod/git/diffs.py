"""Which files differ between a commit and another, the index or the work tree. Git finds the renames."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from tempfile import TemporaryDirectory

from commandmod.model import values
from commandmod.model.tuples import NamedTuple
from commandmod.world.repository import SUBMODULE, GitError
from filemod.git import layout
from filemod.git.blobs import Blobs
from filemod.git.process import Git, records

SECONDS = 600.0  # for one answer of git
# No setting of the user's or the repository's may hide a file, or a rename.
_DIFF = ("-c", "diff.autoRefreshIndex=true", "-c", "core.splitIndex=false", "--no-replace-objects", "diff")
_RAW = ("--raw", "-z", "--no-abbrev", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=dirty")
_RENAMES = ("-M", "-l0")


class Side(NamedTuple):
    path: str
    mode: int
    id: str  # empty for a file of the work tree that git has not stored


Pair = tuple[Side | None, Side | None]  # before and after


class Differ:
    """Close it when the blobs have been read. `index` is a file to use in place of the repository's own."""

    def __init__(self, root: str, tick: Callable[[], None] = lambda: None, index: str = "") -> None:
        self.root, self._tick, self._index = root, tick, index
        self.git = Git(root, tick, index, SECONDS)
        self.blobs = Blobs(self.git)

    def close(self) -> None:
        self.blobs.close()

    @cached_property
    def empty_tree(self) -> str:
        """The base of a first commit."""
        return self.git.ask("hash-object", "-t", "tree", "--stdin").decode().strip()

    def between(self, base: str, head: str) -> list[Pair]:
        return [*_pairs(self.git.ask(*_DIFF, *_RAW, *_RENAMES, base, head, "--"))]

    def staged(self, base: str) -> list[Pair]:
        return [*_pairs(self.git.ask(*_DIFF, *_RAW, *_RENAMES, "--cached", "--ita-invisible-in-index", base, "--"))]

    def work_tree(self, base: str) -> list[Pair]:
        """With the files that are neither tracked nor ignored. Git only sees them once a copy of the index has them."""
        with TemporaryDirectory(prefix="guard-check-") as folder:
            copy = os.path.join(folder, "index")
            with suppress(FileNotFoundError):  # nothing has been added yet
                shutil.copy2(self._index or f"{layout.git_directory(self.root)}/index", copy)
            git, unread = Git(self.root, self._tick, copy, SECONDS), "1" * len(self.empty_tree)
            untracked = records(self.git.ask("ls-files", "-z", "--others", "--exclude-standard"))
            entries = "".join(_entry(path, unread) for path in untracked)
            if entries:
                git.ask(
                    "-c", "core.splitIndex=false", "update-index", "-z", "--index-info", stdin=values.encode(entries)
                )
            pairs = [*_pairs(git.compare(*_DIFF, *_RAW, *_RENAMES, base, "--"))]
        return [(old, new if self._is_stored(new) else new and new._replace(id="")) for old, new in pairs]

    def _is_stored(self, side: Side | None) -> bool:
        """In its search for renames, git works out the ids of files without storing them."""
        return bool(side and side.id and (side.mode == SUBMODULE or self.blobs.size(side.id) is not None))


def _entry(path: str, blob: str) -> str:
    """Of folders, git lists only other repositories, which it would add as submodules."""
    return f"{SUBMODULE:o} {blob}\t{path[:-1]}\0" if path.endswith("/") else f"100644 {blob}\t{path}\0"


def _pairs(raw: bytes) -> Iterator[Pair]:
    fields = iter(records(raw))
    for field in fields:
        old_mode, new_mode, old_id, new_id, status = field[1:].split()
        old_path = next(fields)
        if status == "U":
            raise GitError(f"{old_path} has a conflict that is not resolved")
        new_path = next(fields) if status.startswith("R") else old_path
        yield _side(old_path, old_mode, old_id), _side(new_path, new_mode, new_id)


def _side(path: str, mode: str, blob: str) -> Side | None:
    return Side(path, int(mode, 8), blob if blob.strip("0") else "") if mode.strip("0") else None
