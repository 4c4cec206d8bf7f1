"""What is written down about a call: before it runs, and once we know what it changed."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from commandmod.model.tuples import NamedTuple
from guardcheck.undo.copies import packed, unpacked
from guardcheck.undo.entries import Entry, Gap, Kind

if TYPE_CHECKING:  # the hook after a call mostly does without it
    from filemod.model import ChangeKind, FileType


class Caller(NamedTuple):
    root: str  # of the project. Worktrees share a journal, and each sees its own calls
    session: str = ""
    agent: str = ""


class Position(NamedTuple):
    """Where a repository stood."""

    refs: dict[str, str]  # HEAD, branches, tags and stashes
    commit: str
    index_copy: str
    index_stamp: str


class OpenCall(NamedTuple):
    """A call that was let pass, and may be running."""

    number: int
    caller: Caller
    command: str
    started: int  # in nanoseconds, as all times here are
    entries: dict[str, Entry]
    expected: dict[str, str]  # for a path that the forecast names, the content that it will have, if that is known
    moves: dict[str, str]  # of what was not copied, since it only moves
    positions: dict[str, Position]  # by the top of the work tree
    lasting: list[str]  # what it does that no undo reverses
    beyond: list[str]  # what else undo will miss, should it change anything
    opaque: bool
    surveyed: bool  # all that changes in the project can be found, but for what lies in an entry with a gap
    kept: bool  # False if undo is off, and the call is only watched
    reports_end: bool = True  # False for a file tool, after which no hook may run
    notes: Any = None  # of the check after the fact


class FileChange(NamedTuple):
    before: Entry
    after: Entry
    sure: bool = True  # False if the call's end was not seen, so that `after` may be someone else's work

    @property
    def kind(self) -> ChangeKind:
        from filemod.model import ChangeKind

        if self.before.kind is Kind.ABSENT:
            return ChangeKind.CREATE
        if self.after.kind is Kind.ABSENT:
            return ChangeKind.DELETE
        return ChangeKind.METADATA if self.before.has_content_of(self.after) else ChangeKind.MODIFY

    @property
    def type(self) -> FileType:
        from filemod.model import FileType

        kind = (self.before if self.after.kind is Kind.ABSENT else self.after).kind
        return {Kind.DIRECTORY: FileType.DIRECTORY, Kind.LINK: FileType.SYMLINK}.get(kind, FileType.FILE)

    def reversed(self) -> FileChange:
        return FileChange(self.after, self.before)


class GitChange(NamedTuple):
    """`name` is HEAD, a ref, `stash COMMIT` or `index PATH`. An empty value means that there is none."""

    top: str
    name: str
    before: str
    after: str

    @property
    def key(self) -> str:
        return f"{self.name} in {self.top}"

    def reversed(self) -> GitChange:
        return self._replace(before=self.after, after=self.before)


class Call(NamedTuple):
    """A call that changed something. An undo is one too."""

    number: int
    caller: Caller
    command: str
    started: int
    ended: int  # as `started` if the end was not seen
    files: dict[str, FileChange]
    moves: dict[str, str]  # from where to where, for what has no copy. Both ends are in `files`
    git: Sequence[GitChange] = ()
    beyond: Sequence[str] = ()
    kept: bool = True
    reverses: int = 0  # for an undo, the number of that call
    covers: tuple[str, ...] = ()  # and those of its `parts` that are dealt with
    finished: bool = True  # False for an undo that may have been cut short

    @property
    def parts(self) -> set[str]:
        """What can be undone separately. A call that did only what no undo reverses still has to be passed."""
        return {*self.files, *(each.key for each in self.git)} or {""}

    def inverse(self) -> Call:
        """The call that this one would be the undo of."""
        return self._replace(
            files={location: change.reversed() for location, change in self.files.items()},
            moves={target: source for source, target in self.moves.items()},
            git=[each.reversed() for each in self.git],
        )

    def contents(self) -> Iterator[tuple[str, int]]:
        """The id and size of each copy that undoing it takes."""
        for before, after, _ in self.files.values():
            if before.kind is Kind.FILE and before.content and not (before.gap or before.has_content_of(after)):
                yield before.content, before.size

    def staged_blobs(self) -> Iterator[str]:
        stages = (stage for each in self.git if each.name.startswith("index ") for stage in each.before.splitlines())
        return (stage.split()[1] for stage in stages)


def encode(record: object) -> bytes:
    return packed(json.dumps(record, separators=(",", ":")).encode())


def decode(data: bytes | None) -> Any:
    """Raises `ValueError` if it is no record."""
    return json.loads(unpacked(data or b""))


def entry_from(fields: list[Any]) -> Entry:
    return Entry._make((Kind(fields[0]), *fields[1:-1], Gap(fields[-1])))


def open_call_from(data: dict[str, Any]) -> OpenCall:
    call = OpenCall(**data)
    return call._replace(
        caller=Caller(*data["caller"]),
        entries={location: entry_from(each) for location, each in data["entries"].items()},
        positions={top: Position(*each) for top, each in data["positions"].items()},
    )


def call_from(data: dict[str, Any]) -> Call:
    files = data["files"].items()
    return Call(**data)._replace(
        caller=Caller(*data["caller"]),
        files={location: FileChange(entry_from(old), entry_from(new), sure) for location, (old, new, sure) in files},
        git=[GitChange(*each) for each in data["git"]],
        covers=tuple(data["covers"]),
    )
