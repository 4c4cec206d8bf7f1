"""What a work tree holds beyond its index, and which bytes git could give back. Paths are absolute and physical.

Against a copy of the index, the answers tell what has changed since the copy was made, whatever has been committed or
checked out meanwhile.
"""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property

from commandmod.model import values
from commandmod.model.paths import within
from commandmod.model.tuples import NamedTuple
from filemod.git import layout
from filemod.git.process import Git, records

_MOST_PATHSPECS = 100  # git tries each one on each file
_BATCH_BYTES = 32 * 1024 * 1024
# A repository may have git trust time stamps more than we can, or write beside a copy of its index.
_THOROUGH = ("-c", "core.trustctime=true", "-c", "core.checkStat=default", "-c", "core.splitIndex=false")
_DEBUG_ENTRY = rb"(\d+) (\w+) 0\t([^\0]*)\0.*\n.*\n.*\n  uid: (\d+)\tgid: (\d+)\n  size: (\d+)\t.*\n"


class Indexed(NamedTuple):
    """A file as it was when git last looked at it."""

    mode: int
    blob: str
    uid: int
    gid: int
    size: int  # in the work tree, so not the blob's if git converts the file


class WorkTree:
    """Keeps its answers, so make it anew after a change. Each method raises `GitError` if git can't tell."""

    def __init__(self, top: str, tick: Callable[[], None], index: str = "") -> None:
        self.top, self._prefix = top, top.rstrip("/") + "/"
        self._git = Git(top, tick, index)

    def differing(self, folder: str) -> dict[str, bool]:
        """The tracked files whose status is not the index's, each with whether git sees another mode."""
        fields = records(self._compare("diff-files", "--raw", "-z", "--ignore-submodules=all", *self._below(folder)))
        modes = (each.lstrip(":").split()[:2] for each in fields[::2])
        return {self._prefix + path: old != new for path, (old, new) in zip(fields[1::2], modes, strict=True)}

    def refresh(self) -> None:
        """Note the files that were only touched. It writes the index, so it is for a copy."""
        self._compare("update-index", "-q", "--ignore-submodules", "--unmerged", "--refresh")

    def untracked(self, folder: str) -> list[str]:
        """The outermost paths with nothing tracked in them, ignored or not. Git enters none of them."""
        return self._located(self._git.ask("ls-files", "-z", "--others", "--directory", *self._below(folder)))

    def staged(self, commit: str) -> list[str]:
        """The files whose entries in the index are not the commit's."""
        if not commit:
            return self._located(self._git.ask("ls-files", "-z"))
        return self._located(self._git.ask("diff-index", "--cached", "--name-only", "-z", commit, "--"))

    def passed_over(self) -> tuple[list[str], list[str]]:
        """The files that git was told not to look at, and the submodules."""
        listing = b"\0" + self._git.ask("ls-files", "-z", "--stage", "-v")
        sparse = os.path.exists(f"{layout.git_directory(self.top)}/info/sparse-checkout")
        files = re.findall(rb"\0[a-z%s] 1[02][^\t]*\t([^\0]*)" % (b"" if sparse else b"S"), listing)
        submodules = re.findall(rb"\0. 160000 [^\t]*\t([^\0]*)", listing)
        return self._joined(map(values.decode, files)), self._joined(map(values.decode, submodules))

    def is_ignored(self, location: str) -> bool:
        asked = ("check-ignore", "--no-index", "-z", "--stdin")
        return bool(self._git.ask(*asked, stdin=b"./%s\0" % self._encoded(location), may_decline=True))

    def is_tracked(self, location: str) -> bool:
        """Whether the index has it, or anything below it."""
        path, tracked = self._encoded(location), self._tracked
        places = (bisect_left(tracked, start) for start in (path, path + b"/"))
        return any(place < len(tracked) and (tracked[place] + b"/").startswith(path + b"/") for place in places)

    def indexed(self, locations: Collection[str]) -> dict[str, Indexed]:
        few = len(locations) <= _MOST_PATHSPECS
        pathspecs = [":(literal)" + each.removeprefix(self._prefix) for each in locations] if few else []
        listing = self._git.ask("ls-files", "-z", "--stage", "--debug", "--", *pathspecs)
        return {
            location: Indexed(int(mode, 8), blob.decode(), int(uid), int(gid), int(size))
            for mode, blob, path, uid, gid, size in re.findall(_DEBUG_ENTRY, listing)
            if (location := self._prefix + values.decode(path)) in locations
        }

    def stages(self) -> set[bytes]:
        """Each entry of the index, as `git update-index --index-info` takes it."""
        return set(self._git.ask("ls-files", "-z", "--stage").split(b"\0")[:-1])

    def committed(self, commit: str, locations: Iterable[str]) -> dict[str, tuple[str, int]]:
        """The id and size of the blob that a commit has for each. A name that git can't be asked about is left out."""
        asked = [each for each in locations if commit and within(each, self.top) and {"\n", "\r"}.isdisjoint(each)]
        found = self._look_up([b"%s:%s" % (commit.encode(), self._encoded(each)) for each in asked])
        return {location: blob for location, blob in zip(asked, found, strict=True) if blob}

    def sizes(self, blobs: Iterable[str]) -> dict[str, int]:
        """Those that git still has."""
        return dict(filter(None, self._look_up([each.encode() for each in blobs])))

    def contents(self, sizes: Mapping[str, int]) -> Iterator[tuple[str, bytes]]:
        """The bytes of each blob, with only a batch in memory at a time."""
        pending = list(sizes)
        while pending:
            batch, room = [], _BATCH_BYTES
            while pending and room > 0:
                batch.append(pending.pop())
                room -= sizes[batch[-1]]
            request = "".join(each + "\n" for each in batch).encode()
            output = Git(self.top, lambda: None).ask("--no-replace-objects", "cat-file", "--batch", stdin=request)
            end = -1
            for blob in batch:
                start = output.index(b"\n", end + 1) + 1
                end = start + sizes[blob]
                yield blob, output[start:end]

    def _look_up(self, names: list[bytes]) -> list[tuple[str, int] | None]:
        if not names:
            return []
        output = self._git.ask("--no-replace-objects", "cat-file", "--batch-check", stdin=b"\n".join(names) + b"\n")
        answers = (re.fullmatch(rb"(\w+) blob (\d+)", line) for line in output.split(b"\n")[:-1])
        return [(found[1].decode(), int(found[2])) if found else None for found in answers]

    @cached_property
    def _tracked(self) -> list[bytes]:
        return self._git.ask("ls-files", "-z").split(b"\0")[:-1]

    def _compare(self, *arguments: str) -> bytes:
        """To turn the filters off, git has to be asked for their names, which most repositories can be spared."""
        own = layout.own_configuration_files(layout.git_directory(self.top) or self.top)
        configuration = layout.configuration([*layout.outer_configuration_files(), *own])
        ask = self._git.compare if configuration is None or b"filter" in configuration else self._git.ask
        return ask(*_THOROUGH, *arguments)

    def _below(self, folder: str) -> tuple[str, ...]:
        return () if folder == self.top else ("--", ":(literal)" + folder.removeprefix(self._prefix))

    def _encoded(self, location: str) -> bytes:
        return values.encode(location.removeprefix(self._prefix))

    def _located(self, listing: bytes) -> list[str]:
        return self._joined(records(listing))

    def _joined(self, paths: Iterable[str]) -> list[str]:
        return [self._prefix + path.rstrip("/") for path in paths]
