"""What a line will do to this tree.

Paths are physical: relative to the project root inside it, and absolute outside.
Fields that are left out of `repr` serve `guardcheck`, and may change.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from enum import Enum, StrEnum, auto
from typing import TYPE_CHECKING, Protocol

from attrs import field, frozen

from commandmod.model.actions import Action
from commandmod.model.causes import NO_CAUSE, Cause, Caused, Run, producing
from commandmod.model.content import Content
from commandmod.model.event import Invocation, Omission, Span, Unknown
from commandmod.model.flows import Exit, Exposure, Flows
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome

if TYPE_CHECKING:
    from commandmod.world.protocols import Kind
    from grounding import FileCommand

SHOWN_BYTES = 1024 * 1024


class ChangeKind(StrEnum):
    CREATE = "create"
    MODIFY = "modify"
    DELETE = "delete"
    METADATA = "metadata"


class FileType(StrEnum):
    FILE = "file"
    SYMLINK = "symlink"
    DIRECTORY = "directory"


class Subtree(Protocol):
    def changes(self, change: Change, wanted: Callable[[str, bool], bool] | None) -> Iterator[Change]: ...


@frozen
class Change(Caused):
    """One step on one path."""

    path: str
    kind: ChangeKind
    type: FileType
    existed: bool  # before the line
    certain: bool
    span: Span
    grounded: FileCommand | None = None
    location: str = field(default="", repr=False)  # the absolute path
    data: Content | None = field(default=None, repr=False, eq=False)  # a file's bytes after the step
    subtree: Subtree | None = field(default=None, repr=False, eq=False)  # for a directory that stands for its contents
    sweep: bool = field(default=False, repr=False)  # part of a recursive, glob or find removal, or of a discard
    moved_to: str | None = field(default=None, repr=False)  # for a deletion by a move, the new location
    link: str | None = field(default=None, repr=False)  # where a new symlink points
    cause: Cause = field(default=NO_CAUSE, repr=False, eq=False)

    @property
    def is_directory(self) -> bool:
        return self.type is FileType.DIRECTORY

    @property
    def content(self) -> str | None:
        """The file's text after the step. None if it is unknown, binary, over 1 MiB or withheld, or no file."""
        if self.data is None or (self.data.size() or 0) > SHOWN_BYTES:
            return None
        data = self.data.read()
        try:
            return None if data is None or b"\0" in data else data.decode()
        except UnicodeDecodeError:
            return None

    def inside(self, wanted: Callable[[str, bool], bool] | None = None) -> Iterator[Change]:
        """The changes that a directory stands for, listed as they are asked for.

        `wanted` is given each entry's location and whether it is a directory; one that it refuses is skipped whole.
        Raises `LimitExceeded` past the limit on files or time, or if a directory has changed since the check.
        """
        return self.subtree.changes(self, wanted) if self.subtree else iter(())


@frozen
class Read(Caused):
    path: str
    recursive: bool  # a directory, with what is in it
    span: Span
    search: bool = False  # a recursive search such as `grep -r`
    location: str = field(default="", repr=False)
    exists: bool = field(default=True, repr=False)  # False if there is surely nothing to read
    named: str = field(default="", repr=False)  # the absolute path that was asked for, which may be a link
    # Lists the locations of the files that a recursive read takes; it is given `wanted`, as `Change.inside` is.
    files: Callable[[Callable[[str, bool], bool] | None], Iterator[str]] | None = field(
        default=None, repr=False, eq=False
    )
    follows: bool = field(default=False, repr=False)  # it goes through links, so its files may lie anywhere
    cause: Cause = field(default=NO_CAUSE, repr=False, eq=False)

    @property
    def is_futile(self) -> bool:
        return not self.exists


class Attempt(NamedTuple):
    """A step that changes nothing in the tree as it is: it fails, or finds its work done."""

    path: str  # absolute
    span: Span
    cause: Cause


class Standing(Enum):
    """Whether a file could be got back. A directory is `RECOVERABLE` only if all that is in it is."""

    RECOVERABLE = auto()  # a commit or a remote holds it as it is, or a tool can make it again
    UNCOMMITTED = auto()
    IGNORED = auto()
    IN_IGNORED_FOLDER = auto()
    UNVERSIONED = auto()  # no repository looks after it
    UNKNOWN = auto()  # git can't tell


class Recovery(Protocol):
    """What could be got back of the tree before the line."""

    def standing(self, location: str) -> Standing: ...

    def is_tracked(self, location: str) -> bool: ...

    def is_in_project(self, location: str) -> bool:
        """In this project or another checkout, as opposed to the user's own files and the system's."""

    def keeps_most(self, location: str, data: Content) -> bool | None:
        """Whether new content has at least half of the file's lines."""

    def is_text(self, location: str) -> bool: ...

    def is_committed_text(self, location: str, data: Content) -> bool:
        """Whether new content is the file's at HEAD."""

    def twins(self, location: str) -> Iterator[str]:
        """Files with the same bytes: beside it, or at its place in the main worktree."""


class BeforeAndAfter(Protocol):
    """The tree before and after the line, by absolute paths. A `location` or `directory` is physical."""

    def original(self, location: str) -> Content | None:
        """The bytes of a file before the line; None if it was no file. `Change.data.extends` recognises them."""

    def survives(self, location: str) -> bool:
        """Whether those bytes are surely still somewhere: moved, copied, appended to, archived or committed."""

    def existing(self, directory: str, wanted: Callable[[str, bool], bool] | None = None) -> Iterator[tuple[str, bool]]:
        """All that lay below a directory before the line, each with whether it is a directory. No link is followed."""

    def kind(self, path: str, *, follow: bool = False) -> Kind:
        """What lay there before the line. `ABSENT` also if the guard may not look."""

    def physical(self, path: str) -> str:
        """Where the path led before the line, or would have led."""

    def names(self, directory: str) -> list[str]: ...

    def is_mount(self, location: str) -> bool: ...

    def is_clobbered(self, location: str) -> bool:
        """Whether it is truncated before the command that writes it has read it, as in `sort f > f`."""

    def recovery(self, home: str, locations: Sequence[str]) -> Recovery:
        """For questions about what is at or below these."""

    def tick(self) -> None:
        """Raise `LimitExceeded` if the check's time is up."""

    def extend(self, seconds: float) -> None:
        """Leave the check at least this long from now."""

    def restart(self, seconds: float) -> None:
        """Start the clock again, for a question that comes after the check."""

    def finish(self) -> None:
        """End the check. Its clock stops, and a file that changes from now on is no longer read."""


def _shown(*_: object) -> list[Exposure]:
    """A file tool shows what it reads."""
    return [Exposure(Exit.SHOWN)]


@frozen
class Forecast:
    invocations: tuple[Invocation, ...]
    steps: tuple[Change, ...]  # in running order; a directory that is removed, moved or copied is one step
    reads: tuple[Read, ...]
    unknowns: tuple[Unknown, ...]
    root: str
    cwd: str
    tree: BeforeAndAfter = field(repr=False, eq=False)
    actions: tuple[Action, ...] = ()
    omissions: tuple[Omission, ...] = field(default=(), repr=False)
    cut_short: bool = field(default=False, repr=False)  # a search met more files than are followed one by one
    left_out: tuple[Omission, ...] = field(default=(), repr=False)  # the commands that can't start
    listed: Collection[str] = field(
        default=(), repr=False, eq=False
    )  # the folders that a glob or a search goes through
    idle: Sequence[Attempt] = field(default=(), repr=False, eq=False)
    flows: Flows | None = field(default=None, repr=False, eq=False)
    # Where the text of a file gets out, given a step that reads it and its location.
    exposures: Callable[[Cause, Span, str], list[Exposure]] = field(default=_shown, repr=False, eq=False)
    outcome: Outcome = field(default=None, repr=False)  # whether the line succeeds

    @property
    def complete(self) -> bool:
        """Whether all that the line does is in `changes`, `reads` and `actions`."""
        return not (self.unknowns or self.omissions)

    @property
    def changes(self) -> tuple[Change, ...]:
        """Every change, with all that is in such a directory listed. For a huge tree, prefer `each_change`."""
        return tuple(self.each_change())

    def producers(self, runs: Iterable[Run]) -> list[Invocation]:
        """The programs whose output these runs give or take: their own, and all that is piped into those."""
        found = {run.index for run in producing(runs) if run.index is not None}
        return [self.invocations[index] for index in sorted(found)]

    def each_change(self) -> Iterator[Change]:
        for step in self.steps:
            yield step
            yield from step.inside()
