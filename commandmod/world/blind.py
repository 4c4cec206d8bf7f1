"""The world that knows nothing. It only writes down what it is asked to do."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import Self

from attrs import evolve

from commandmod.model import content, values
from commandmod.model.content import Content
from commandmod.model.event import Effect, FileTarget, Payload, PayloadKind, ReadTarget
from commandmod.model.values import Outcome, Value
from commandmod.world.protocols import NO_IDEA, FileInfo, Handle, View, World


class _FileBytes(Content):
    """Whatever a file holds."""

    __slots__ = ("target",)

    def __init__(self, target: ReadTarget) -> None:
        self.target = target


class _OpenFile:
    __slots__ = ("data",)

    def __init__(self, data: Content) -> None:
        self.data = data

    def write(self, world: World, data: Content, surely: bool, optional: bool) -> None:
        self.data = content.concatenate(self.data, data if surely and not optional else content.UNKNOWN_CONTENT)

    def is_at(self, world: World, path: str) -> bool:
        return False

    def reopen(self, world: World, append: bool) -> None:
        self.data = content.UNKNOWN_CONTENT

    def content(self, world: World) -> Content:
        return self.data


class BlindWorld:
    blind = True
    start = logical_start = "."
    renames: tuple[tuple[str, str | None], ...] = ()

    def __init__(self) -> None:
        self.environment: Mapping[str, str | None] = {}
        self.reads: list[ReadTarget] = []
        self._targets: list[tuple[FileTarget, _OpenFile | None]] = []

    def targets(self, *, described: bool = True) -> tuple[FileTarget, ...]:
        """What it was asked to change. Unless they are `described`, no content is claimed."""
        if not self._targets:
            return ()
        found = ((target, file.data if file else target.payload.content) for target, file in self._targets)
        targets = [_described(target, data if described else content.UNKNOWN_CONTENT) for target, data in found]
        # A loop with no known end is walked more than once, and a possible step need be listed only once.
        return tuple({index if each.certain else each: each for index, each in enumerate(targets)}.values())

    def stat(self, path: str, follow: bool = True) -> FileInfo:
        return NO_IDEA

    def listing(self, path: str) -> None:
        return None

    def note_search(self, path: str) -> None:
        pass

    def note_limit(self) -> None:
        pass

    def content(self, path: str) -> Content:
        return content.UNKNOWN_CONTENT

    def changed(self) -> Collection[str]:
        return ()

    def snapshot(self) -> View:
        return self

    def read(self, target: ReadTarget) -> None:
        self.reads.append(target)

    def apply(self, target: FileTarget) -> Outcome:
        self._targets.append((target, None))
        return None

    def open(self, target: FileTarget | ReadTarget) -> tuple[Outcome, Handle]:
        if isinstance(target, ReadTarget):
            self.read(target)
            return True, _OpenFile(_FileBytes(target))
        file = _OpenFile(content.EMPTY)
        self._targets.append((target, file))
        return True, file

    def anchor(self, path: Value) -> Value:
        return path

    def keep(self, path: str, takes: Callable[[str], bool] | None = None) -> None:
        pass

    def take_back(self, path: str) -> None:
        pass

    def temporary(self, directory: str, template: str) -> None:
        return None

    def repository(self, directory: str) -> None:
        return None

    def vetted(self, path: str) -> bool:
        return False

    def disturb(self) -> None:
        pass

    def tick(self) -> None:
        pass

    def read_count(self) -> int:
        return len(self.reads)

    def mark(self) -> int:
        return 0

    def forget_order(self, mark: int) -> None:
        pass

    def fork(self) -> Self:
        return self

    def join(self, other: Self) -> None:
        pass

    def widen(self, before: Self) -> bool:
        return False


def _described(target: FileTarget, data: Content | None) -> FileTarget:
    """The target with a payload that says, in public terms, what `data` is."""
    if data is None or target.effect is not Effect.WRITE:
        return target
    exact = data.read()
    text = None if exact is None else values.decode(exact)
    files = [piece.target if isinstance(piece, _FileBytes) else None for piece in data.pieces()]
    sources = tuple(file.path for file in files if file and file.cwd == target.cwd and file.path != target.path)
    sources = sources if len(sources) == len(files) else ()
    if target.payload.kind is PayloadKind.APPEND:
        kind = PayloadKind.APPEND
    elif text is not None:
        kind = PayloadKind.LITERAL
    else:
        kind = PayloadKind.COPY_OF if sources else PayloadKind.NONE
    return evolve(target, payload=Payload(kind, text, sources))
