"""A step's access to files. Any path may be partly unknown: that becomes an unknown, and the outcome is None."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import TYPE_CHECKING

from commandmod.model import content, values
from commandmod.model.causes import UNTRACED, Cause, combined
from commandmod.model.content import Content
from commandmod.model.event import (
    NO_PAYLOAD,
    Effect,
    FileTarget,
    Payload,
    PayloadKind,
    ReadTarget,
    Span,
    UnknownKind,
    UnknownTarget,
)
from commandmod.model.manner import PLAIN, Manner
from commandmod.model.values import Outcome, Partial, Value
from commandmod.shell import streams
from commandmod.shell.context import Context
from commandmod.shell.directory import enter
from commandmod.shell.state import State
from commandmod.shell.streams import Edge, Output, Pipe, Stream
from commandmod.world.protocols import NO_IDEA, FileInfo, Kind, Listing, View, World

if TYPE_CHECKING:
    from grounding import FileCommand

READ = frozenset({"read"})
WRITE = frozenset({"create", "modify"})
CREATE = frozenset({"create"})
MODIFY = frozenset({"modify"})
DELETE = frozenset({"delete"})
METADATA = frozenset({"metadata"})
_VERBS = (
    ("delete", "removes"),
    ("modify", "writes"),
    ("create", "creates"),
    ("metadata", "touches"),
    ("read", "reads"),
)


class Access:
    __slots__ = ("context", "cwd", "guessing", "own_run", "span", "state", "traces", "unsure")

    def __init__(self, context: Context, state: State, span: Span) -> None:
        self.context, self.state, self.span = context, state, span
        self.cwd = state.scope.directory.current(state.world)
        self.own_run, self.traces = context.frame.run, context.frame.traces
        self.unsure: str | None = None  # why its targets may be others than they seem
        self.guessing = False  # it has gone by the likeliest of several trees, so nothing that follows is certain

    @property
    def world(self) -> World:
        return self.state.world

    def cause(self, path: Value) -> Cause:
        return Cause(self.own_run, self.traces.get(values.single(path), UNTRACED))

    # Looking, which the line itself does not do

    def locate(self, path: Value) -> str | None:
        """The path as a `View` takes it, if it is known."""
        return values.known(values.below(self.cwd.physical, path)) if path else ""

    def stat(self, path: Value, *, follow: bool = True) -> FileInfo:
        if streams.named(path, self.state.scope.descriptors):
            return FileInfo(Kind.SPECIAL, sure=True)
        located = self.locate(path)
        info = NO_IDEA if located is None else self.world.stat(located, follow)
        self.guessing |= info.disputed
        return info

    def listing(self, path: Value) -> Listing | None:
        located = self.locate(path)
        return None if located is None else self.world.listing(located)

    def peek(self, path: Value) -> Content:
        """A file's bytes, without reporting a read."""
        located = self.locate(path)
        return content.UNKNOWN_CONTENT if located is None else self.world.content(located)

    def snapshot(self) -> View:
        """The files as they are now, for `Lazy` output. Give it paths from `locate`."""
        return self.world.snapshot()

    def enter(self, path: Value) -> Outcome:
        """Change this step's own directory, as `git -C` does."""
        outcome, self.cwd = enter(self.world, self.cwd, path)
        return outcome

    @property
    def directory(self) -> Value:
        """The physical path of this step's directory."""
        return self.cwd.physical

    @contextmanager
    def staying(self) -> Iterator[None]:
        """After the block, the step is back in the directory that it is in now."""
        start = self.cwd
        yield
        self.cwd = start

    # Reading

    def read(self, path: Value) -> Content:
        """Report a read, and give the bytes: unknown ones unless the path is a file."""
        if stream := streams.named(path, self.state.scope.descriptors):
            return self.state.take(stream)
        if (text := self._text(path, READ)) is None:
            return content.UNKNOWN_CONTENT
        target = ReadTarget(text, values.known(self.cwd.physical), span=self.span, cause=self.cause(path))
        return self.world.open(target)[1].content(self.world)

    def read_tree(
        self,
        path: Value,
        *,
        search: bool = False,
        takes: Callable[[str, bool], bool] | None = None,
        follows: bool = False,
    ) -> None:
        """Report a read of a file, or of all in a directory that it `takes`. Nothing is listed for it."""
        if streams.named(path, self.state.scope.descriptors):
            return
        if (text := self._text(path, READ, recursive=True, search=search)) is not None:
            cwd = values.known(self.cwd.physical)
            self.world.read(ReadTarget(text, cwd, True, self.span, search, takes, follows, self.cause(path)))

    def open_input(self, path: Value) -> tuple[Outcome, Stream]:
        if stream := streams.named(path, self.state.scope.descriptors):
            return True, stream
        if (text := self._text(path, READ)) is None:
            return None, Edge.OUTSIDE
        outcome, file = self.world.open(
            ReadTarget(text, values.known(self.cwd.physical), span=self.span, cause=self.cause(path))
        )
        info = self.stat(path)
        return outcome, Pipe(file=file, readable=info.kind is not Kind.DIRECTORY or (False if info.sure else None))

    # Changing

    def write(
        self,
        path: Value,
        data: Content | Value | bytes | None,
        *,
        append: bool = False,
        manner: Manner = PLAIN,
        grounded: FileCommand | None = None,
    ) -> Outcome:
        """Write a file. None is content that we don't know."""
        data = content.of(data)
        if self.unsure or (self.context.frame.doubtful and data.origins() != {self.stat(path).physical}):
            data = content.UNKNOWN_CONTENT
        if stream := streams.named(path, self.state.scope.descriptors):
            self._reopen(stream, append=append)
            self.state.write(stream, data, optional=manner.optional)
            return True
        if manner.missing == "skip":
            accesses = MODIFY
        else:
            accesses = WRITE if manner.existing in ("overwrite", "maybe") else CREATE
        text = self._text(path, accesses, appends=append, data=data)
        if text is None:
            return None
        payload = Payload(PayloadKind.APPEND if append else PayloadKind.NONE, content=data)
        return self.world.apply(self._target(path, text, Effect.WRITE, manner, payload, grounded=grounded))

    def open_output(self, path: Value, *, append: bool = False, manner: Manner = PLAIN) -> tuple[Outcome, Stream]:
        """Open a file as a redirection does."""
        if stream := streams.named(path, self.state.scope.descriptors):
            self._reopen(stream, append=append)
            return True, stream
        if (text := self._text(path, WRITE, appends=append)) is None:
            return None, Edge.OUTSIDE
        payload = Payload(PayloadKind.APPEND if append else PayloadKind.LITERAL, "", content=content.EMPTY)
        outcome, file = self.world.open(self._target(path, text, Effect.WRITE, manner, payload))
        return outcome, Output(file, self.state.share)

    def open_writer(self, path: Value, *, append: bool, manner: Manner) -> Callable[[Content], None] | None:
        """Open a file for code that writes it piece by piece. None if that surely fails."""
        opened, stream = self.open_output(path, append=append, manner=manner)
        return None if opened is False else lambda data: self.state.write(stream, data)

    def touch(self, path: Value, *, manner: Manner = PLAIN) -> Outcome:
        if streams.named(path, self.state.scope.descriptors):
            return True
        if (text := self._text(path, CREATE | METADATA, data=content.EMPTY)) is None:
            return None
        payload = Payload(PayloadKind.LITERAL, "", content=content.EMPTY)
        return self.world.apply(self._target(path, text, Effect.WRITE, manner, payload, mtime_only=True))

    def remove(
        self, path: Value, *, recursive: bool = False, manner: Manner = PLAIN, grounded: FileCommand | None = None
    ) -> Outcome:
        # Removing an empty directory loses no file, whichever it is.
        accesses = METADATA if manner.empty_directory == "only" else DELETE
        if (text := self._text(path, accesses, recursive=recursive)) is None:
            return None
        return self.world.apply(self._target(path, text, Effect.REMOVE, manner, recursive=recursive, grounded=grounded))

    def mkdir(self, path: Value, *, manner: Manner = PLAIN) -> Outcome:
        """With `parents` in its manner, this is `mkdir -p`."""
        if (text := self._text(path, CREATE, data=content.EMPTY)) is None:
            return None
        return self.world.apply(self._target(path, text, Effect.MKDIR, manner))

    def change_metadata(self, path: Value, *, recursive: bool = False, manner: Manner = PLAIN) -> Outcome:
        if (text := self._text(path, METADATA, recursive=recursive)) is None:
            return None
        return self.world.apply(self._target(path, text, Effect.METADATA, manner, recursive=recursive))

    def keep(self, path: Value, takes: Callable[[str], bool] | None = None) -> None:
        """Note that what is at or below the path lives on elsewhere, so that removing it loses no work."""
        if (located := self.locate(path)) and self.state.share:
            self.world.keep(located, takes)

    def unknown_target(
        self,
        path: Value,
        accesses: frozenset[str],
        *,
        recursive: bool = False,
        appends: bool = False,
        data: Content | None = None,
        search: bool = False,
        reason: str | None = None,
    ) -> None:
        """Report that files of this shape, or with `recursive` any below them, may be accessed in these ways."""
        verb = next(verb for access, verb in _VERBS if access in accesses)
        whole = values.below(self.cwd.physical, path)
        if reason is None:
            place = "" if isinstance(self.cwd.physical, str) or whole == path else ", in a directory that is not known"
            name = "a file that is not known" if values.show(path) == "…" else values.show(path)
            reason = f"{verb} {name}{' or files below it' if recursive else ''}{place}"
        if self.context.strict and isinstance(whole, Partial):  # an unknown may climb with `..`
            whole = values.UNKNOWN
        target = UnknownTarget(self.world.anchor(whole), accesses, recursive, appends, data, search)
        self.context.unknown(UnknownKind.TARGET, reason, self.span, self.state, target=target, cause=self.cause(path))

    def _reopen(self, stream: Stream, *, append: bool) -> None:
        """On Linux, /dev/stdout opens the file behind it afresh, which truncates it and writes from elsewhere."""
        for each in stream.streams if isinstance(stream, streams.AnyOf) else (stream,):
            if isinstance(each, Output):
                each.file.reopen(self.world, append)

    def _text(
        self,
        path: Value,
        accesses: frozenset[str],
        *,
        recursive: bool = False,
        appends: bool = False,
        data: Content | None = None,
        search: bool = False,
    ) -> str | None:
        """The path for a target, if there can be one; what is unknown about it is reported."""
        if self.unsure and accesses is not READ:
            self.unknown_target(values.UNKNOWN, accesses, recursive=recursive, reason=self.unsure)
        text = path if isinstance(path, str) else path.written
        if text is not None and (
            isinstance(self.cwd.physical, str) or text.startswith(("/", "~") if text != path else "/")
        ):
            return text
        self.unknown_target(path, accesses, recursive=recursive, appends=appends, data=data, search=search)
        return text if self.world.blind else None

    def _target(
        self,
        path: Value,
        text: str,
        effect: Effect,
        manner: Manner,
        payload: Payload = NO_PAYLOAD,
        *,
        mtime_only: bool = False,
        into: tuple[str, ...] = (),
        recursive: bool = False,
        grounded: FileCommand | None = None,
    ) -> FileTarget:
        if self.unsure or self.guessing or self.context.frame.doubtful:
            manner = manner._replace(optional=True)
        if self.context.frame.piped and not manner.replace:
            manner = manner._replace(racing=self.context.frame.piped)
        if not isinstance(path, str):
            manner = manner._replace(unexpanded=True)
        certain = self.state.certain and not manner.optional
        cwd, cause = (
            values.known(self.cwd.physical),
            Cause(self.own_run, reduce(combined, (self.cause(each).word for each in into or (path,)))),
        )
        return FileTarget(
            text, cwd, effect, payload, mtime_only, into, recursive, grounded, self.span, certain, manner, cause
        )
