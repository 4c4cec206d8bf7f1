"""A step's access to files. Any path may be partly unknown: that becomes an unknown, and the outcome is None."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial, reduce
from typing import TYPE_CHECKING

from commandmod.model import content, values
from commandmod.model import operations as ops
from commandmod.model.causes import UNTRACED, Cause, combined
from commandmod.model.content import Content
from commandmod.model.event import Omission, Span, UnknownKind, UnknownTarget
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
        if stream := self._stream(path):
            return self.state.take(stream)
        if (text := self._text(path, READ)) is None:
            return content.UNKNOWN_CONTENT
        data = self.world.open(self._reading(ops.Read(), path, text))[1].content(self.world)
        self.own_run.inputs.append(data)
        return data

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
            self.world.apply(self._reading(ops.Read(True, search, takes, follows), path, text))

    def open_input(self, path: Value) -> tuple[Outcome, Stream]:
        if stream := self._stream(path):
            return True, stream
        if (text := self._text(path, READ)) is None:
            return None, Edge.OUTSIDE
        outcome, file = self.world.open(self._reading(ops.Read(), path, text))
        info = self.stat(path)
        return outcome, Pipe(file=file, readable=info.kind is not Kind.DIRECTORY or (False if info.sure else None))

    # Changing. The keywords are explained in model/operations.py.

    def write(
        self,
        path: Value,
        data: Content | Value | bytes | None,
        *,
        append: bool = False,
        create: bool = True,
        existing: ops.Existing = "overwrite",
        replace: bool = False,
        parents: bool = False,
        mode: ops.Mode | None = None,
        backup: ops.Backup | None = None,
        optional: bool = False,
        discard: bool = False,
        grounded: FileCommand | None = None,
    ) -> Outcome:
        """Write a file. None is content that we don't know."""
        data = content.of(data)
        if self.unsure or (self.context.frame.doubtful and data.origins() != {self.stat(path).physical}):
            data = content.UNKNOWN_CONTENT
        if stream := self._stream(path):
            self._reopen(stream, append=append)
            self.state.write(stream, data, optional=optional)
            return True
        if (text := self._text(path, _writing(existing) if create else MODIFY, appends=append, data=data)) is None:
            return None
        write = ops.Write(data, append, False, create, existing, replace, parents, mode, backup)
        return self.world.apply(self._step(write, path, text, optional, discard, grounded))

    def open_output(
        self,
        path: Value,
        *,
        append: bool = False,
        from_start: bool = False,
        existing: ops.Existing = "overwrite",
        optional: bool = False,
    ) -> tuple[Outcome, Stream]:
        """Open a file as a redirection does."""
        if stream := self._stream(path):
            self._reopen(stream, append=append)
            return True, stream
        if (text := self._text(path, WRITE, appends=append)) is None:
            return None, Edge.OUTSIDE
        write = ops.Write(append=append, from_start=from_start, existing=existing)
        outcome, file = self.world.open(self._step(write, path, text, optional))
        return outcome, Output(file, self.state.share)

    def open_writer(self, path: Value, *, append: bool, existing: ops.Existing) -> Callable[[Content], None] | None:
        """Open a file for code that writes it piece by piece. None if that surely fails."""
        opened, stream = self.open_output(path, append=append, existing=existing)
        return None if opened is False else lambda data: self.state.write(stream, data)

    def touch(self, path: Value, *, create: bool = True, follow: bool = True) -> Outcome:
        if streams.named(path, self.state.scope.descriptors):
            return True
        if (text := self._text(path, CREATE | METADATA, data=content.EMPTY)) is None:
            return None
        return self.world.apply(self._step(ops.Touch(create, follow), path, text))

    def remove(
        self,
        path: Value,
        *,
        recursive: bool = False,
        missing_ok: bool = False,
        empty_directory: ops.EmptyDirectory = "refuse",
        optional: bool = False,
        discard: bool = False,
        grounded: FileCommand | None = None,
    ) -> Outcome:
        # Removing an empty directory loses no file, whichever it is.
        if (text := self._text(path, METADATA if empty_directory == "only" else DELETE, recursive=recursive)) is None:
            return None
        step = self._step(ops.Remove(recursive, missing_ok, empty_directory), path, text, optional, discard, grounded)
        return self.world.apply(step)

    def mkdir(self, path: Value, *, parents: bool = False, optional: bool = False) -> Outcome:
        if (text := self._text(path, CREATE, data=content.EMPTY)) is None:
            return None
        return self.world.apply(self._step(ops.MakeDirectory(parents), path, text, optional))

    def change_metadata(
        self, path: Value, *, recursive: bool = False, follow: bool = True, mode: ops.Mode | None = None
    ) -> Outcome:
        if (text := self._text(path, METADATA, recursive=recursive)) is None:
            return None
        return self.world.apply(self._step(ops.SetMetadata(recursive, follow, mode), path, text))

    def keep(self, path: Value, takes: Callable[[str], bool] | None = None) -> None:
        """Note that what is at or below the path lives on elsewhere, so that removing it loses no work."""
        if (located := self.locate(path)) and self.state.share:
            self.world.keep(located, takes)

    # Copies, moves and links

    def copy(self, sources: Sequence[Value], target: Value, *, recursive: bool = False) -> Outcome:
        return self.transfer(sources, target, ops.Copy(recursive=recursive))

    def move(
        self,
        sources: Sequence[Value],
        target: Value,
        *,
        destination: ops.Destination = "either",
        existing: ops.Existing = "overwrite",
        optional: bool = False,
    ) -> Outcome:
        return self.transfer(sources, target, ops.Move(destination=destination, existing=existing), optional=optional)

    def link(
        self,
        source: Value,
        path: Value,
        *,
        symbolic: bool = False,
        existing: ops.Existing = "overwrite",
        parents: bool = False,
        backup: ops.Backup | None = None,
        optional: bool = False,
        discard: bool = False,
    ) -> Outcome:
        """Make a link at just this path, in place of any file there."""
        link = ops.Link((), "name", existing, parents, backup, replace=True, symbolic=symbolic)
        return self.transfer([source], path, link, optional=optional, discard=discard)

    def transfer(
        self,
        sources: Sequence[Value],
        target: Value,
        how: ops.Transfer,
        *,
        optional: bool = False,
        discard: bool = False,
    ) -> Outcome:
        """A copy, move or link with any of its options. Either side may be partly unknown."""
        if isinstance(how, ops.Copy) and streams.named(target, self.state.scope.descriptors):
            return values.all_succeed(self.write(target, self.read(source)) for source in sources)
        if sum(not (isinstance(each, Partial) and each.repeats) for each in sources) > 1:
            if self._may_take_one(target, how):
                self.transfer(sources, target, how._replace(destination="directory"), discard=discard)
                for source in sources:
                    self.transfer([source], target, how, discard=discard)
                return None
            how = how._replace(destination="directory")
        if not self._is_known(target):
            for source in sources:
                self._send_away(source, how)
                self._to_unknown(source, target, how)
            return None
        link_text = isinstance(how, ops.Link) and how.symbolic
        known = [source for source in sources if self._is_known(source, link_text=link_text)]
        outcomes = [self._between_known(known, target, how, optional, discard)] if known else []
        taken = set(known)
        outcomes += (self._from_unknown(each, target, how, optional, discard) for each in sources if each not in taken)
        return values.all_succeed(outcomes)

    def _may_take_one(self, target: Value, how: ops.Transfer) -> bool:
        """If all sources but one may be absent, the target may be that one's new name."""
        if not self.context.frame.doubtful or self.world.blind or how.destination == "directory":
            return False
        return not self.stat(target, follow=how.destination == "either").is_a(Kind.DIRECTORY)

    def _is_known(self, path: Value, *, link_text: bool = False) -> bool:
        text = path if isinstance(path, str) else path.written
        if text is None or link_text:
            return text is not None
        if text in ("/dev/null", "/dev/stdin") or text.startswith("/dev/fd/"):
            return False
        return self.world.blind or isinstance(self.cwd.physical, str) or text.startswith("/")

    def _between_known(
        self, sources: Sequence[Value], target: Value, how: ops.Transfer, optional: bool, discard: bool
    ) -> Outcome:
        if isinstance(how, ops.Copy):
            read = ops.Read(how.recursive, follows=how.dereference == "always")
            for source in sources:
                if (name := self._text(source, READ, recursive=how.recursive)) is not None:
                    self.world.apply(self._reading(read, source, name))
        if (text := self._text(target, WRITE, recursive=True)) is None:
            return None
        for source in sources if isinstance(how, ops.Move) else ():
            self._text(source, DELETE, recursive=True)
        step = self._step(how._replace(sources=tuple(map(values.show, sources))), target, text, optional, discard)
        cause = Cause(self.own_run, reduce(combined, (self.cause(source).word for source in sources)))
        unexpanded = step.unexpanded or any(isinstance(source, Partial) for source in sources)
        return self.world.apply(step._replace(cause=cause, unexpanded=unexpanded))

    def _send_away(self, source: Value, how: ops.Transfer) -> None:
        """What becomes of a source whose destination is not known."""
        if isinstance(how, ops.Move):
            self.keep(source)
            self.remove(source, recursive=True, optional=True)
        elif isinstance(how, ops.Copy) and how.recursive:
            self.read_tree(source)
        elif isinstance(how, ops.Copy):
            self.read(source)

    def _from_unknown(self, source: Value, target: Value, how: ops.Transfer, optional: bool, discard: bool) -> Outcome:
        there = self.stat(target)
        into = how.destination != "name" and there.kind is Kind.DIRECTORY and not there.disputed
        write = partial(self.write, existing=how.existing, parents=how.parents, backup=how.backup, discard=discard)
        copy = how if isinstance(how, ops.Copy) else None
        if copy and not there.disputed and streams.named(source, self.state.scope.descriptors):
            path = values.below(target, self._stream_name(source)) if into else target
            if self._is_dangling(path) and not (copy.replace or copy.backup):  # cp does not write through such a link
                return False
            return write(path, self.read(source), replace=copy.replace, mode=copy.mode, optional=optional)
        if isinstance(how, ops.Move):
            self.unknown_target(source, DELETE, recursive=True)
        elif copy:
            self.unknown_target(source, READ, recursive=copy.recursive)
        if not into and how.destination != "directory":
            write(target, None, replace=not copy, mode=copy.mode if copy else None, optional=True)
        if into or not copy or copy.recursive or not there.sure:
            self._to_unknown(source, target, how, itself=not into)
        return None

    def _stream_name(self, path: Value) -> Value:
        """For `<(…)`, zsh takes any free descriptor."""
        numbered = self.context.frame.shell == "zsh" and values.prefix(path).startswith("/dev/fd/")
        return values.UNKNOWN_NUMBER if numbered else values.basename(path)

    def _is_dangling(self, path: Value) -> bool:
        return bool(self.stat(path, follow=False).is_a(Kind.SYMLINK)) and self.stat(path).exists is False

    def _to_unknown(self, source: Value, target: Value, how: ops.Transfer, *, itself: bool = True) -> None:
        accesses, plain = _writing(how.existing), self.stat(source).kind is Kind.FILE
        recursive = not plain and (not isinstance(how, ops.Copy) or how.recursive)
        data = self.peek(source) if plain and not isinstance(how, ops.Link) else None
        if itself and how.destination != "directory" and not (values.suffix(target).endswith("/") and plain):
            self.unknown_target(target, accesses, recursive=recursive, data=data)
        if how.destination != "name":
            full_path = not isinstance(how, ops.Move) and how.full_path
            folder, name = values.single(target), values.single(source) if full_path else values.basename(source)
            landing = values.concat(folder, "" if values.suffix(folder).endswith("/") else "/", name)
            self.unknown_target(landing, accesses, recursive=recursive, data=data)

    # What is not known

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

    def _stream(self, path: Value) -> Stream | None:
        if values.prefix(path).startswith(("/dev/pts/", "/dev/console")):
            self.context.omit(Omission(f"{values.show(path)} may be another terminal", self.span, self.cause(path)))
        return streams.named(path, self.state.scope.descriptors)

    def _reopen(self, stream: Stream, *, append: bool) -> None:
        """On Linux, /dev/stdout opens the file behind it afresh, which truncates it and writes from elsewhere."""
        for each in streams.outputs(stream):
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

    def _reading(self, read: ops.Read, path: Value, text: str) -> ops.Step:
        return ops.Step(read, text, values.known(self.cwd.physical), self.span, self.cause(path))

    def _step(
        self,
        operation: ops.Operation,
        path: Value,
        text: str,
        optional: bool = False,
        discard: bool = False,
        grounded: FileCommand | None = None,
    ) -> ops.Step:
        optional = bool(optional or self.unsure or self.guessing or self.context.frame.doubtful)
        return ops.Step(
            operation,
            text,
            values.known(self.cwd.physical),
            self.span,
            self.cause(path),
            certain=self.state.certain and not optional,
            optional=optional,
            discard=discard,
            grounded=grounded,
            racing=self.context.frame.piped,
            unexpanded=not isinstance(path, str),
        )


def _writing(existing: ops.Existing) -> frozenset[str]:
    return WRITE if existing in ("overwrite", "maybe") else CREATE
