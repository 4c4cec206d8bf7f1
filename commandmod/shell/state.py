"""One way that a line may have gone so far. States fork where we can't tell, and join where the ways meet."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial

from commandmod.model import content, limits
from commandmod.model.content import Content
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome
from commandmod.shell.scope import Scope
from commandmod.shell.streams import AnyOf, Edge, Output, Pipe, Stream
from commandmod.world.protocols import World

# A fork halves a state's share and a join adds shares up, so a step is certain just when every way leads through it.
_WHOLE = 1 << 512
_SET_ASIDE = 32  # finished states that are kept apart before they are joined
FAILED = -1  # a status that is not zero, and otherwise unknown
FORGOTTEN = object()  # in `memory`: the ways of the line disagree


class Jump(NamedTuple):
    kind: str  # break, continue, return, exit, abort, or line for the rest of a line that failed to expand
    levels: int = 1


EXIT = Jump("exit")
RETURN = Jump("return")
LINE = Jump("line")
ABORT = Jump("abort")  # an error in zsh, which ends all up to the nearest `eval`, `source` or subshell


class State:
    __slots__ = ("jump", "memory", "pipes", "scope", "share", "status", "world")

    def __init__(self, scope: Scope, world: World, *, certain: bool = True) -> None:
        self.scope, self.world = scope, world
        self.pipes: dict[Pipe, Content] = {}
        self.memory: Mapping[str, object] = {}  # what programs leave for later ones, such as git's index
        self.share = _WHOLE if certain else 0
        self.status: int | None = 0
        self.jump: Jump | None = None  # set while it skips ahead

    @property
    def certain(self) -> bool:
        return self.share == _WHOLE

    @property
    def outcome(self) -> Outcome:
        return None if self.status is None else self.status == 0

    def end(self, outcome: Outcome, failure: int = FAILED) -> list[State]:
        """Finish a step."""
        if outcome is None:
            self.status = None
        else:
            self.status = 0 if outcome else failure
        return [self]

    def copy(self) -> State:
        """A record of this state, which is no further way of the line."""
        other = State(self.scope.copy(), self.world.fork(), certain=False)
        other.pipes, other.memory, other.status = self.pipes.copy(), self.memory, self.status
        return other

    def fork(self) -> State:
        other = self.copy()
        other.share = self.share = self.share >> 1
        return other

    def join(self, other: State) -> None:
        self.scope.join(other.scope)
        self.world.join(other.world)
        if self.pipes != other.pipes:
            for pipe in self.pipes.keys() | other.pipes.keys():
                self.pipes[pipe] = content.either(self.unread(pipe), other.unread(pipe))
        if self.memory is not other.memory:
            mine, theirs = self.memory, other.memory
            self.memory = {key: _either_memory(mine.get(key), theirs.get(key)) for key in {**mine, **theirs}}
        if self.status != other.status:
            self.status = FAILED if self.status and other.status else None
        self.share += other.share

    def become(self, other: State) -> None:
        self.scope, self.world, self.pipes, self.memory = other.scope, other.world, other.pipes, other.memory
        self.share, self.status, self.jump = other.share, other.status, other.jump

    @contextmanager
    def maybe(self) -> Iterator[None]:
        """What is done to this state in the block may or may not happen."""
        skipped = self.fork()
        yield
        self.join(skipped)

    @contextmanager
    def any_order(self) -> Iterator[None]:
        """The steps of the block may come in any order."""
        mark, pipes = self.world.mark(), self.pipes.copy()
        yield
        self.forget_order(mark, pipes)

    def forget_order(self, mark: int, pipes: Mapping[Pipe, Content]) -> None:
        self.world.forget_order(mark)
        for pipe, data in self.pipes.items():
            if data is not pipes.get(pipe) and data is not content.EMPTY:
                self.pipes[pipe] = content.Lazy(partial(_shuffled, data), data)

    def stream(self, descriptor: int) -> Stream:
        return self.scope.descriptors.get(descriptor, Edge.OUTSIDE)

    def write(self, stream: Stream, data: Content, *, optional: bool = False) -> None:
        if isinstance(stream, Output):
            stream.file.write(self.world, data, self.share >= stream.share > 0, optional)
        elif isinstance(stream, Pipe) and stream.file is None:
            old = self.unread(stream)
            new = content.concatenate(old, data)
            self.pipes[stream] = content.either(old, new) if optional and data is not content.UNKNOWN_CONTENT else new
        elif isinstance(stream, AnyOf):
            for each in stream.streams:
                self.write(each, data, optional=optional or not stream.every)

    def write_unknown_output(self) -> None:
        self.write(self.stream(1), content.UNKNOWN_CONTENT)
        self.write(self.stream(2), content.UNKNOWN_CONTENT, optional=True)

    def unread(self, stream: Stream) -> Content:
        if not isinstance(stream, Pipe):
            return content.EMPTY if stream is Edge.NULL else content.UNKNOWN_CONTENT
        if stream in self.pipes:
            return self.pipes[stream]
        return stream.file.content(self.world) if stream.file else content.EMPTY

    def take(self, stream: Stream, leaving: Content = content.EMPTY) -> Content:
        """Read all that a stream has."""
        data = self.unread(stream)
        if isinstance(stream, Pipe):
            self.pipes[stream] = leaving
        elif isinstance(stream, Output):  # opened with `<>`, and now at a position that we don't know
            stream.file.reopen(self.world, False)
        return data


def _either_memory(first: object, second: object) -> object:
    """A frozenset holds alternatives."""
    if first == second:
        return first
    if FORGOTTEN in (first, second) or not (isinstance(first, frozenset) or isinstance(second, frozenset)):
        return FORGOTTEN
    options = [each if isinstance(each, frozenset) else frozenset({each}) for each in (first, second)]
    both = options[0] | options[1]
    return both if len(both) <= limits.ALTERNATIVES else FORGOTTEN


def _shuffled(data: Content) -> Content:
    """The lines of several steps' output, whichever came first."""
    texts = [piece.text() for piece in data.pieces()]
    if not all(isinstance(text, str) and text.endswith("\n") for text in texts if text):
        return content.UNKNOWN_CONTENT
    return content.Shuffled([line for text in texts for line in str(text).split("\n")[:-1]])


def merge(states: list[State]) -> State:
    first = states[0]
    for other in states[1:]:
        first.join(other)
    return first


def split(states: list[State]) -> tuple[State | None, State | None, list[State]]:
    """The state in which a step succeeded, the one in which it failed, and those that jumped."""
    succeeded, failed, jumped = [], [], []
    for state in states:
        if state.jump:
            jumped.append(state)
        elif state.status is None:
            failed += state.fork().end(False)
            succeeded += state.end(True)
        else:
            (failed if state.status else succeeded).append(state)
    return merge(succeeded) if succeeded else None, merge(failed) if failed else None, jumped


def compact(states: list[State]) -> list[State]:
    """The same ways in few states: one for each kind of jump and outcome."""
    if len(states) < 3:
        return states
    groups: dict[tuple[Jump | None, Outcome], list[State]] = {}
    for state in states:
        groups.setdefault((state.jump, state.outcome), []).append(state)
    # The latest first: they differ least from each other, which is what joining costs.
    return [merge(group[::-1]) for group in groups.values()]


def set_aside(states: list[State]) -> list[State]:
    """Keeps a growing list of finished states short, without joining at every step."""
    return compact(states) if len(states) > _SET_ASIDE else states
