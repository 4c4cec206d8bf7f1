"""What a file descriptor leads to."""

from __future__ import annotations

from enum import Enum
from typing import TypeAlias

from commandmod.model.causes import Run
from commandmod.model.content import Content
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome
from commandmod.world.protocols import Handle


class Edge(Enum):
    OUTSIDE = "outside"  # takes any output, and gives input that we don't know
    PIPE = "pipe"  # one whose bytes we don't follow, since nothing depends on them
    NULL = "null"
    CLOSED = "closed"


class Pipe:
    """A buffer. Its unread bytes are kept in the `State`, because they differ between the ways of a line."""

    __slots__ = ("file", "readable", "text", "writer")

    def __init__(self, text: str | None = None, file: Handle | None = None, readable: Outcome = True) -> None:
        self.text = text  # of a heredoc or here-string
        self.file = file  # fills the buffer at the first read, so that a truncation before then is seen
        self.readable = readable  # a directory can be opened, but not read
        self.writer: Run | None = None  # the stage of a pipeline that fills it


class Output(NamedTuple):
    file: Handle
    share: int  # that of the state which opened it


class AnyOf(NamedTuple):
    streams: tuple[Stream, ...]
    every: bool = False  # output goes to them all, as after zsh's `>a >b`


Stream: TypeAlias = Edge | Pipe | Output | AnyOf

# Left in a pipe from which a shell reads its script: a command that takes it takes away the lines still to come.
REST_OF_SCRIPT = Content()

_STANDARD = {"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2}
_HARMLESS = {"/dev/null": Edge.NULL} | dict.fromkeys(
    ("/dev/tty", "/dev/zero", "/dev/random", "/dev/urandom", "/dev/full", "/dev/console"), Edge.OUTSIDE
)


def named(path: object, descriptors: dict[int, Stream]) -> Stream | None:
    """The stream behind a path such as /dev/null or /dev/fd/3, which is no file."""
    if not isinstance(path, str) or not path.startswith(("/dev/", "/proc/self/fd/")):
        return None
    folder, _, number = path.rpartition("/")
    if folder in ("/dev/fd", "/proc/self/fd") and number.isdecimal() and len(number) < 10:
        return descriptors.get(int(number), Edge.OUTSIDE)
    if path in _STANDARD:
        return descriptors.get(_STANDARD[path], Edge.OUTSIDE)
    return Edge.OUTSIDE if path.startswith(("/dev/tcp/", "/dev/udp/", "/dev/pts/")) else _HARMLESS.get(path)


def ends(stream: Stream) -> list[Stream]:
    """All that may get what is written to it."""
    return [end for each in stream.streams for end in ends(each)] if isinstance(stream, AnyOf) else [stream]


def outputs(stream: Stream) -> list[Output]:
    return [each for each in ends(stream) if isinstance(each, Output)]


def either(first: Stream, second: Stream) -> Stream:
    if first == second:
        return first
    both = [each for stream in (first, second) for each in (stream.streams if isinstance(stream, AnyOf) else (stream,))]
    return AnyOf(tuple(dict.fromkeys(both)))
