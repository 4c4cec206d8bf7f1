"""Every question that the walker has about the outside, in one small protocol for each job.

`commandmod.parse` answers with a world that knows nothing, and `filemod.resolve` with one backed by the tree.
Paths given to a world are relative to its starting directory or absolute, and are not cleaned.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from enum import Enum
from typing import TYPE_CHECKING, Protocol, Self

from commandmod.model.content import Content
from commandmod.model.operations import Step
from commandmod.model.platform import Tools
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome, Value

if TYPE_CHECKING:
    from commandmod.world.repository import Repository


class Kind(Enum):
    ABSENT = "absent"
    FILE = "file"
    DIRECTORY = "directory"
    SYMLINK = "symlink"
    SPECIAL = "special"  # a device, pipe or socket
    UNKNOWN = "unknown"


class FileInfo(NamedTuple):
    """What is at a path. Unless it is `sure`, this is only the likeliest answer."""

    kind: Kind
    sure: bool
    physical: str | None = None  # absolute, with no link in it
    mode: int | None = None  # permission bits
    link: str | None = None  # where a symlink points
    edited: bool = False  # the line has written it
    linked: bool = False  # a file that may have another name too
    disputed: bool = False  # the ways of the line disagree on what is there

    def is_a(self, kind: Kind) -> Outcome:
        return self.kind is kind if self.sure else None

    @property
    def exists(self) -> Outcome:
        return self.kind is not Kind.ABSENT if self.sure else None


NO_IDEA = FileInfo(Kind.UNKNOWN, sure=False)


class Entry(NamedTuple):
    name: str
    kind: Kind  # links are not followed
    sure: bool  # False if the line may have removed it, or never made it


class Listing(NamedTuple):
    entries: Sequence[Entry]  # sorted by name
    complete: bool  # False once an opaque step may have added or removed entries


class View(Protocol):
    """The files, read-only."""

    def stat(self, path: str, follow: bool = True) -> FileInfo: ...

    def listing(self, path: str) -> Listing | None:
        """None unless the path is known to lead to a directory that we can list."""

    def note_search(self, path: str) -> None:
        """Names have been taken from this directory, as by `listing`, which the caller has no need of."""

    def note_limit(self) -> None:
        """A search has met more files than we follow one by one, so the rest are known only by their shape."""

    def content(self, path: str) -> Content:
        """A file's bytes. This is a look of our own, not a read by the line."""

    def changed(self) -> Collection[str]:
        """The physical paths at or below which the line may have changed something so far."""


class Handle(Protocol):
    """An open file. It follows the file, not its name."""

    def write(self, view: View, data: Content, surely: bool, optional: bool) -> None:
        """`surely`: every way of the line that opened the file comes to this write."""

    def is_at(self, view: View, path: str) -> bool:
        """Whether the path may lead to this file."""

    def reopen(self, view: View, append: bool) -> None:
        """It has been opened for writing once more, by a name such as /dev/stdout."""

    def content(self, view: View) -> Content: ...


class Paths(View, Protocol):
    """Where paths lead as the line moves about."""

    blind: bool  # it knows no file, so paths, globs and `~` stay as written
    start: str  # where the line starts, physically: "." if blind
    logical_start: str  # the same by the name it was reached by
    # Each directory that the line has renamed, from and to; None if the ways of the line disagree.
    renames: tuple[tuple[str, str | None], ...]

    def anchor(self, path: Value) -> Value:
        """A partly unknown path, with the directories that it is known to start with made physical."""

    def presume(self, outcome: Outcome) -> Outcome:
        """How to go on after a step that depends on files. With no tree to ask, it is taken to work."""


class Recorder(Protocol):
    """What the line does."""

    def apply(self, step: Step) -> Outcome:
        """Record a step, and carry it out as far as this world has files."""

    def open(self, step: Step) -> tuple[Outcome, Handle]:
        """`apply` a read or a write, and keep the file open. What is then written counts as part of that one step."""

    def keep(self, path: str, takes: Callable[[str], bool] | None = None) -> None:
        """Note that the files at or below the path, or those that it `takes`, live on in an archive or a commit."""

    def take_back(self, path: str) -> None:
        """Note that a file which was kept is in its place again, and nowhere else, as after `git stash pop`."""

    def disturb(self) -> None:
        """An opaque step has run, so any file may have changed."""


class Machine(Protocol):
    """What there is beside the files."""

    environment: Mapping[str, str | None]  # the outer variables that are believed; None is unset
    inherited: Mapping[str, str]  # all of them, for a program to tell that none moves its files

    def temporary(self, directory: str, template: str) -> str | None:
        """A path that nothing uses yet, for `mktemp`."""

    def repository(self, directory: str) -> Repository | None:
        """The git repository that the directory lay in before the line."""

    def vetted(self, path: str) -> bool:
        """Whether a script is committed and unmodified, or installed outside the project."""

    def local_program(self, name: str, directory: str | None) -> str | None:
        """Where the outer PATH may find this program in the project, in a temporary folder, or as the line wrote it."""

    def program_name(self, name: str) -> str:
        """The name of the file that the outer PATH leads to, which on a disk that ignores case may be another."""

    def makers(self, name: str, folders: Sequence[str]) -> tuple[Tools, ...]:
        """Whose program the name leads to, from these folders and then PATH. Both, if that can't be told."""

    def tick(self) -> None:
        """Raise `LimitExceeded` if time is up."""


class Ways(Protocol):
    """Control flow: a line may go several ways, and its steps may come in several orders."""

    def fork(self) -> Self: ...

    def join(self, other: Self) -> None:
        """Become a world that may be this one or the other."""

    def widen(self, before: Self) -> bool:
        """Forget the content of files that differ from `before`, as a loop goes on. Says whether any was news."""

    def read_count(self) -> int:
        """How many reads it has recorded, which is the number of the next."""

    def mark(self) -> int:
        """This moment, for `forget_order`."""

    def forget_order(self, mark: int) -> None:
        """The steps since the mark may have come in another order, so forget what several of them wrote."""


class World(Paths, Recorder, Machine, Ways, Protocol):
    def snapshot(self) -> View:
        """The files as they are now, for output that is computed later."""
