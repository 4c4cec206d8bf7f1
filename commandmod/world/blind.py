"""The world that knows nothing. It only writes down what it is asked to do."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Self

from commandmod.model import content, values
from commandmod.model import operations as ops
from commandmod.model.content import Content
from commandmod.model.event import Effect, FileTarget, Payload, PayloadKind, ReadTarget
from commandmod.model.platform import Tools
from commandmod.model.values import Outcome, Value
from commandmod.world.protocols import NO_IDEA, FileInfo, Handle, View


class _FileBytes(Content):
    """Whatever a file holds."""

    __slots__ = ("step",)

    def __init__(self, step: ops.Step) -> None:
        self.step = step


class _OpenFile:
    __slots__ = ("data",)

    def __init__(self, data: Content) -> None:
        self.data = data

    def write(self, view: View, data: Content, surely: bool, optional: bool) -> None:
        self.data = content.concatenate(self.data, data if surely and not optional else content.UNKNOWN_CONTENT)

    def is_at(self, view: View, path: str) -> bool:
        return False

    def reopen(self, view: View, append: bool) -> None:
        self.data = content.UNKNOWN_CONTENT

    def content(self, view: View) -> Content:
        return self.data


class BlindWorld:
    blind = True
    start = logical_start = "."
    renames: tuple[tuple[str, str | None], ...] = ()

    def __init__(self) -> None:
        self.environment: Mapping[str, str | None] = {}
        self.inherited: Mapping[str, str] = {}
        self.reads: list[ReadTarget] = []
        self._changes: list[tuple[ops.Step, _OpenFile]] = []  # each with what it writes

    def targets(self, *, described: bool = True) -> tuple[FileTarget, ...]:
        """What it was asked to change. Unless they are `described`, no content is claimed."""
        targets = [
            target
            for step, file in self._changes
            for target in _view(step, file.data if described else content.UNKNOWN_CONTENT)
        ]
        # A loop with no known end is walked more than once, and a possible step need be listed only once.
        return tuple({index if each.certain else each: each for index, each in enumerate(targets)}.values())

    def _nothing(self, *_: object, **__: object) -> None:
        """There is no answer to give, and no tree in which to note anything."""

    listing = temporary = repository = _nothing
    note_search = note_limit = keep = take_back = disturb = tick = forget_order = join = _nothing

    def stat(self, path: str, follow: bool = True) -> FileInfo:
        return NO_IDEA

    def content(self, path: str) -> Content:
        return content.UNKNOWN_CONTENT

    def changed(self) -> Collection[str]:
        return ()

    def snapshot(self) -> View:
        return self

    def apply(self, step: ops.Step) -> Outcome:
        self.open(step)
        return None

    def open(self, step: ops.Step) -> tuple[Outcome, Handle]:
        operation = step.operation
        if isinstance(operation, ops.Read):
            recursive, search, takes, follows = operation
            self.reads.append(ReadTarget(step.path, step.cwd, recursive, step.span, search, takes, follows, step.cause))
            return True, _OpenFile(_FileBytes(step))
        file = _OpenFile(operation.data if isinstance(operation, ops.Write) else content.EMPTY)
        self._changes.append((step, file))
        return True, file

    def anchor(self, path: Value) -> Value:
        return path

    def presume(self, outcome: Outcome) -> Outcome:
        return outcome is not False

    def vetted(self, path: str) -> bool:
        return False

    def local_program(self, name: str, directory: str | None) -> str | None:
        return None

    def program_name(self, name: str) -> str:
        return name

    def makers(self, name: str, folders: Sequence[str]) -> tuple[Tools, ...]:
        return ("gnu",)

    def read_count(self) -> int:
        return len(self.reads)

    def mark(self) -> int:
        return 0

    def fork(self) -> Self:
        return self

    def widen(self, before: Self) -> bool:
        return False


def _view(step: ops.Step, data: Content) -> Iterator[FileTarget]:
    """A change in public terms. `data` is what it writes."""
    target = partial(FileTarget, cwd=step.cwd, grounded=step.grounded, span=step.span, certain=step.certain)
    target = partial(target, step=step, cause=step.cause)
    match step.operation:
        case ops.Write(append=append):
            yield target(step.path, payload=_payload(step, data, append=append))
        case ops.Touch():
            yield target(step.path, payload=Payload(PayloadKind.LITERAL, ""), mtime_only=True)
        case ops.SetMetadata(recursive=recursive):
            yield target(step.path, effect=Effect.METADATA, recursive=recursive)
        case ops.Remove(recursive=recursive):
            yield target(step.path, effect=Effect.REMOVE, recursive=recursive)
        case ops.MakeDirectory():
            yield target(step.path, effect=Effect.MKDIR)
        case ops.Link(sources=sources):
            yield target(step.path, effect=Effect.LINK, into=sources)
        case ops.Copy(sources=sources) | ops.Move(sources=sources):
            payload = Payload(PayloadKind.COPY_OF, sources=sources) if len(sources) == 1 else Payload()
            yield target(step.path, payload=payload, into=sources)
            if isinstance(step.operation, ops.Move):
                yield from (target(source, effect=Effect.REMOVE, recursive=True) for source in sources)


def _payload(step: ops.Step, data: Content, *, append: bool) -> Payload:
    exact = data.read()
    text = None if exact is None else values.decode(exact)
    files = [piece.step if isinstance(piece, _FileBytes) else None for piece in data.pieces()]
    sources = tuple(file.path for file in files if file and file.cwd == step.cwd and file.path != step.path)
    sources = sources if len(sources) == len(files) else ()
    if append:
        return Payload(PayloadKind.APPEND, text, sources)
    if text is not None:
        return Payload(PayloadKind.LITERAL, text, sources)
    return Payload(PayloadKind.COPY_OF if sources else PayloadKind.NONE, text, sources)
