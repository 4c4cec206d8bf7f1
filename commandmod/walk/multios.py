"""zsh's MULTIOS: several redirections of one descriptor all count, as with `tee` or `cat`."""

from __future__ import annotations

from commandmod.model import content
from commandmod.shell import streams
from commandmod.shell.state import State
from commandmod.shell.streams import AnyOf, Edge, Pipe, Stream


def joined(state: State, first: Stream, second: Stream, *, reading: bool) -> Stream:
    off = state.scope.option("nomultios")
    if off or Edge.CLOSED in (first, second):
        return second
    if reading:
        return _one_after_the_other(state, first, second, sure=off is False)
    if off is None:
        return streams.either(first, second)
    if first is Edge.NULL or second is Edge.NULL:
        return second if first is Edge.NULL else first
    return AnyOf((first, second), every=True)


def outlives_program(stream: Stream) -> bool:
    """zsh does not wait for the process that copies a program's output. The reader of a pipe does."""
    piped = any(isinstance(each, Pipe) or each is Edge.PIPE for each in streams.ends(stream))
    return isinstance(stream, AnyOf) and stream.every and not piped


def _one_after_the_other(state: State, first: Stream, second: Stream, *, sure: bool) -> Pipe:
    both = Pipe()
    data = content.concatenate(state.take(first), state.take(second))
    readable = all(each.readable for each in (first, second) if isinstance(each, Pipe))
    state.pipes[both] = data if sure and readable else content.UNKNOWN_CONTENT
    both.writer = next((each.writer for each in (first, second) if isinstance(each, Pipe) and each.writer), None)
    return both
