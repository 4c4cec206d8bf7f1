"""What a command line says: the programs it runs, the files it touches, and what can't be known.

`None` always means "not known". Fields that are left out of `repr` serve `filemod` and `guardcheck`, and may change.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from enum import StrEnum
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, TypeAlias

from attrs import field, frozen

from commandmod.model.actions import Action
from commandmod.model.causes import NO_CAUSE, Cause, Caused, Run
from commandmod.model.content import Content
from commandmod.model.flows import Flows
from commandmod.model.operations import Step
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome, Value

if TYPE_CHECKING:
    from grounding import FileCommand

# Offsets into the line, in characters; the end is exclusive. Steps of a script carry the span of what ran it.
Span: TypeAlias = tuple[int, int]


class Effect(StrEnum):
    WRITE = "write"
    REMOVE = "remove"
    METADATA = "metadata"
    MKDIR = "mkdir"
    LINK = "link"


class PayloadKind(StrEnum):
    NONE = "none"  # no claim
    LITERAL = "literal"  # exactly `text`
    APPEND = "append"  # the old bytes, then `text`
    COPY_OF = "copy_of"  # the files in `sources`, joined in order


class UnknownKind(StrEnum):
    SYNTAX = "syntax"
    PROGRAM = "program"
    TARGET = "target"
    OPAQUE = "opaque"
    DIRECTORY = "directory"  # the one that the line starts in is not on this machine
    LIMIT = "limit"
    INTERNAL = "internal"


@frozen
class Invocation:
    """One run of a program."""

    bin: str | None  # the base name
    argv: tuple[str, ...]  # the words that are known, program first
    gaps: tuple[int, ...] = ()  # `i` marks an unknown word before `argv[i]`
    flags: Mapping[str, tuple[str | None, ...]] = field(default=MappingProxyType({}), hash=False)
    cwd: str | None = "."
    env: Mapping[str, str | None] = field(default=MappingProxyType({}), hash=False)  # only what the line sets
    stdin: str | None = None  # its heredoc or here-string
    span: Span = (0, 0)
    reached: bool = True  # False on a branch that will not be taken
    words: tuple[Value, ...] = field(default=(), repr=False)  # all of them, with what is known of the unknown ones
    source: str | None = None  # the script, recipe or machine that it comes from; None for the line
    machine: str | None = field(default=None, repr=False)  # the host or container, unless it runs here
    input: Content | None = field(default=None, repr=False, eq=False)  # what a pipe, file or heredoc gives it to read
    run: Run = field(default=NO_CAUSE.run, repr=False, eq=False)

    @property
    def parent(self) -> int | None:
        """The index of the run that starts it. None if the line's own shell does."""
        return self.run.outer.index if self.run.outer else None

    @property
    def builds(self) -> bool:
        """Whether what is unknown of this run is only the project's tests, builds, linters or formatters at work.

        The runs inside it, such as the commands of a recipe, each answer for themselves.
        """
        return self.run.builds


Failing: TypeAlias = Callable[[Invocation], bool]  # picks the runs that a walk is to suppose fail


@frozen
class Payload:
    """What a write leaves in its file."""

    kind: PayloadKind = PayloadKind.NONE
    text: str | None = None
    sources: tuple[str, ...] = ()
    content: Content | None = field(default=None, repr=False, eq=False)  # the bytes written, if the walker has them


NO_PAYLOAD = Payload()


@frozen
class FileTarget(Caused):
    """A file that is written, removed or otherwise changed."""

    path: str  # as written, unquoted, not cleaned
    cwd: str | None = "."
    effect: Effect = Effect.WRITE
    payload: Payload = NO_PAYLOAD
    mtime_only: bool = False  # `touch`: the payload counts only if the file is new
    into: tuple[str, ...] = ()  # sources that land at `path/basename` if `path` is a directory
    recursive: bool = False  # takes a directory's contents with it
    grounded: FileCommand | None = None
    span: Span = (0, 0)
    certain: bool = True  # False if the line may go another way
    step: Step | None = field(default=None, repr=False, eq=False)  # what it is a view of, if it comes from a line
    cause: Cause = field(default=NO_CAUSE, repr=False, eq=False)


@frozen
class ReadTarget(Caused):
    path: str
    cwd: str | None = "."
    recursive: bool = False
    span: Span = (0, 0)
    search: bool = False  # found by a recursive search such as `grep -r`, not asked for by name
    # For a recursive read: whether it takes an entry, given its path below `path` and whether it is a directory.
    takes: Callable[[str, bool], bool] | None = field(default=None, repr=False, eq=False)
    follows: bool = field(default=False, repr=False)  # a recursive read that goes through the links that it meets
    cause: Cause = field(default=NO_CAUSE, repr=False, eq=False)


class UnknownTarget(NamedTuple):
    """What is known of a file whose path is partly unknown."""

    # In a forecast it is absolute with its known directories physical, or else it starts with a hole.
    path: Value
    accesses: frozenset[str]  # of "create", "modify", "delete", "metadata" and "read"
    recursive: bool = False  # also everything below the path
    appends: bool = False
    content: Content | None = None  # what is written or appended
    search: bool = False


@frozen
class Unknown(Caused):
    kind: UnknownKind
    reason: str
    span: Span = (0, 0)
    target: UnknownTarget | None = field(default=None, repr=False)  # for the kind `target`
    invocation: Invocation | None = field(default=None, repr=False)  # for a program that is `opaque`
    cause: Cause = field(default=NO_CAUSE, repr=False, eq=False)
    hook: str = field(default="", repr=False)  # the git hook, if all that is not known is what that does
    softened: Unknown | None = field(default=None, repr=False, eq=False)  # what it would be outside a vetted script


@frozen
class Omission(Caused):
    """Something that the forecast does not hold, and why. It changes no file here."""

    reason: str
    span: Span = (0, 0)
    cause: Cause = field(default=NO_CAUSE, repr=False, eq=False)


class Found(NamedTuple):
    """What a walk finds, beside the file targets, which go to its world."""

    invocations: tuple[Invocation, ...] = ()
    unknowns: tuple[Unknown, ...] = ()
    actions: tuple[Action, ...] = ()
    omissions: tuple[Omission, ...] = ()
    left_out: tuple[Omission, ...] = ()  # the commands that can't start
    flows: Flows | None = None
    outcome: Outcome = None  # of the whole line


@frozen
class CommandEvent:
    """A line as read without looking at any file."""

    raw: str
    invocations: tuple[Invocation, ...] = ()
    file_targets: tuple[FileTarget, ...] = ()
    read_targets: tuple[ReadTarget, ...] = ()
    unknowns: tuple[Unknown, ...] = ()
    # How it was read, so that `filemod.resolve` reads it the same way.
    programs: tuple[Any, ...] = field(default=(), repr=False)  # each a `Program`
    strict: bool = field(default=False, repr=False)
    cross_check: bool = field(default=False, repr=False)
    actions: tuple[Action, ...] = ()
