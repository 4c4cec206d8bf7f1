"""All that code in another language can do to the outside, and what the readers of such code share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Literal, Protocol

from commandmod.model import content
from commandmod.model import operations as ops
from commandmod.model.content import Content
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import UNKNOWN, Outcome, Value
from commandmod.world.protocols import FileInfo, Listing, World

Way = Literal["read", "write", "append", "remove", "remove_tree", "run", "other"]


class Host(Protocol):
    """A program's `Call` is one, and documents each method."""

    @property
    def world(self) -> World: ...
    @property
    def directory(self) -> Value: ...
    def enter(self, path: Value) -> Outcome: ...
    def staying(self) -> AbstractContextManager[None]: ...
    def maybe(self) -> AbstractContextManager[None]: ...
    def variable(self, name: str) -> Value | None: ...

    def stat(self, path: Value, *, follow: bool = ...) -> FileInfo: ...
    def listing(self, path: Value) -> Listing | None: ...
    def read(self, path: Value) -> Content: ...
    def read_tree(self, path: Value) -> None: ...

    def write(
        self,
        path: Value,
        data: Value | None,
        *,
        append: bool = ...,
        create: bool = ...,
        replace: bool = ...,
        optional: bool = ...,
    ) -> Outcome: ...
    def open_writer(self, path: Value, *, append: bool, existing: ops.Existing) -> Callable[[Content], None] | None: ...
    def touch(self, path: Value) -> Outcome: ...
    def remove(
        self, path: Value, *, recursive: bool = ..., empty_directory: ops.EmptyDirectory = ..., optional: bool = ...
    ) -> Outcome: ...
    def mkdir(self, path: Value, *, parents: bool = ...) -> Outcome: ...
    def change_metadata(self, path: Value) -> Outcome: ...
    def transfer(
        self, sources: Sequence[Value], target: Value, how: ops.Transfer, *, optional: bool = ...
    ) -> Outcome: ...

    def stdin(self, *, partly: bool = ...) -> Content: ...
    def out(self, data: Value | None) -> None: ...
    def run(self, words: Sequence[Value], *, stdin: Content | None = ...) -> Outcome: ...
    def run_shell(self, code: Value) -> Outcome: ...
    def run_sql(self, dialect: str, address: Value | None, script: Value) -> None: ...
    def unknown_program(self, reason: str) -> Outcome: ...


class Reach(NamedTuple):
    """Something that a script may do besides reading its input and printing."""

    kind: Way
    what: Value = UNKNOWN  # a path or a command


def follow(host: Host, reaches: Iterable[Reach]) -> None:
    """Each is only possible, since we don't know which parts of the script run."""
    for kind, what in dict.fromkeys(reaches):
        host.world.tick()
        if kind in ("write", "append"):
            host.write(what, None, append=kind == "append", optional=True)
        elif kind in ("remove", "remove_tree"):
            host.remove(what, recursive=kind == "remove_tree", optional=True)
        elif kind == "read":
            host.read(what)
        elif kind == "run" and isinstance(what, str):
            with host.maybe():
                host.run(["sh", "-c", what], stdin=content.UNKNOWN_CONTENT)
