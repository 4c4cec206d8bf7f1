"""Carries what the code does over to the line's files. It is certain only up to the first step that may fail."""

from __future__ import annotations

import ast
import posixpath
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from commandmod.languages import inline
from commandmod.languages.host import Host
from commandmod.languages.python.objects import ANYTHING, LONGEST_TEXT, Arguments, path_of
from commandmod.model import content, values
from commandmod.model import operations as ops
from commandmod.model.content import Content
from commandmod.model.values import Outcome, Value
from commandmod.world.protocols import Kind

STEPS_PER_ITEM = 60  # what a loop is allowed for each file or line that it may go over
_MOST_HELD_FILES = 64
_PLAIN_MODES = [way + kind for way in "rwax" for kind in ("", "b", "t")]
_MOST_BYTES_READ = 8 * 1024 * 1024


class File:
    """What `open` returns."""

    def __init__(self, path: Value, mode: str, plain: bool, turn: int) -> None:
        self.path, self.mode, self.turn = path, mode, turn
        self.plain = plain  # UTF-8, with the usual line ends
        self.writer: Callable[[Content], None] | None = None
        self.unread: Content = content.UNKNOWN_CONTENT
        self.closed = False


class _Region(ExitStack):
    """A stretch of code that may not run. The line forks for it only if it has an effect."""

    forked = False


class Effects:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.repeating = 0  # inside this many stretches that run any number of times
        self.turn = 0  # tells apart the rounds of a loop whose order is not known; 0 outside of one
        self.earned_steps = 0
        self.database: tuple[str, Value | None] | None = None  # the dialect and address of the latest connection
        self.certain = False  # no step so far may have failed
        self.followed: set[ast.Call] = set()  # the calls of file functions that it has come to
        self.lost: set[ast.Call] = set()  # the calls of which it has not reported all
        self.passed_by: set[ast.stmt] = set()  # the statements of branches that were not taken
        self._call: ast.Call | None = None
        self._held: list[File] = []  # those that may still have bytes in their buffers
        self._regions: list[_Region] = []
        self._written: set[Value] = set()
        self._bytes_read = 0

    @property
    def sure(self) -> bool:
        """Whether the code here runs just once, if the program gets so far."""
        return len(self._regions) == 1 and not self.turn

    @contextmanager
    def running(self, *, certain: bool) -> Iterator[None]:
        with self.maybe():
            self.certain = self._regions[0].forked = certain
            yield

    def may_fail(self) -> None:
        """The program may end here, so what follows is only possible."""
        if self.certain:
            self.certain = self._regions[0].forked = False

    def note_call(self, call: ast.Call, *, followed: bool) -> None:
        self._call = call
        (self.followed if followed else self.lost).add(call)

    def lose_track(self) -> None:
        """The call under way does more than we report."""
        if self._call:
            self.lost.add(self._call)

    @contextmanager
    def maybe(self) -> Iterator[None]:
        with _Region() as region:
            self._regions.append(region)
            try:
                yield
            finally:
                self._regions.pop()

    def acting(self) -> Host:
        """The host, ready for a change."""
        self.earned_steps += STEPS_PER_ITEM
        region = self._regions[-1]
        if not region.forked:
            region.forked = True
            region.enter_context(self.host.maybe())
        return self.host

    def place(self, value: object) -> Value | None:
        """The path, if enough is known of it to report."""
        path = path_of(value)
        if not (isinstance(path, str) and inline.is_placed(path)):
            self.lose_track()
        return path if inline.is_placed(path) else None

    def is_a(self, value: object, kind: Kind | None) -> object:
        """Whether it exists, or is of this kind."""
        info = self.host.stat(path_of(value), follow=kind is not Kind.SYMLINK)
        answer: Outcome = info.exists if kind is None else info.is_a(kind)
        return ANYTHING if answer is None or self.repeating else answer

    # Files

    def open(self, value: object, mode: object, settings: Arguments) -> object:
        path = self.place(value)
        if path is None:
            return ANYTHING
        encoding = str(settings.named.get("encoding", "utf8")).lower()
        plain = encoding in ("utf8", "utf-8") and not settings.named.keys() - {"encoding", "mode", "file", "data"}
        if mode not in _PLAIN_MODES:
            self.lose_track()
            self.may_fail()
        if not isinstance(mode, str):
            self.acting().write(path, None, optional=True)
            mode = "r+"
        again = self.turn and path in self._written
        file = File(path, mode, plain and len(settings.given) < 3, -1 if again else self.turn)
        if "r" in mode or not set(mode) & set("wax"):
            data = self.host.read(path)
            info = self.host.stat(path)
            buffered = any(self.host.stat(each.path).physical == info.physical for each in self._held)
            file.unread = data if info.is_a(Kind.FILE) and not buffered else content.UNKNOWN_CONTENT
            if not info.is_a(Kind.FILE):
                self.may_fail()
        else:
            self._written.add(path)
            info = self.host.stat(path)
            if "x" in mode or not (info.is_a(Kind.FILE) or self._can_be_made(path)):
                self.may_fail()
            file.writer = self.acting().open_writer(
                path, append="a" in mode, existing="fail" if "x" in mode else "overwrite"
            )
        return file

    def _can_be_made(self, path: Value) -> bool:
        folder = posixpath.dirname(values.show(path)) or "."
        return self.host.stat(path, follow=False).exists is False and bool(self.host.stat(folder).is_a(Kind.DIRECTORY))

    def hold(self, value: object) -> None:
        """A file that has a name stays open, and another reader may not see what is written to it."""
        if isinstance(value, File) and value.writer and len(self._held) < _MOST_HELD_FILES:
            self._held.append(value)

    def close(self, value: object) -> None:
        if isinstance(value, File):
            value.closed = True
            self._held = [each for each in self._held if each is not value]

    def standard_input(self) -> File:
        file = File("/dev/stdin", "r", True, self.turn)
        file.unread = self.host.stdin(partly=True)
        return file

    def read(self, file: File) -> object:
        """All that is left of it."""
        source, file.unread = file.unread, content.UNKNOWN_CONTENT
        size = None if self.repeating or file.turn < 0 or file.closed else source.size()
        if size is None or size > LONGEST_TEXT or self._bytes_read > _MOST_BYTES_READ:
            return ANYTHING
        self._bytes_read += size
        data = source.read()
        self.earned_steps += STEPS_PER_ITEM * (data or b"").count(b"\n")
        if data is None or "b" in file.mode:
            return ANYTHING if data is None else data
        try:
            return data.decode().replace("\r\n", "\n").replace("\r", "\n") if file.plain else ANYTHING
        except UnicodeDecodeError:
            return ANYTHING

    def write(self, file: File, text: object) -> None:
        if file.writer is None or file.closed:
            self.may_fail()
        if file.writer is None:
            if "r" in file.mode and "+" in file.mode:
                self.scramble(file)
            return
        fitting = isinstance(text, bytes) if "b" in file.mode else isinstance(text, str) and file.plain
        data = content.UNKNOWN_CONTENT
        if fitting and isinstance(text, str | bytes) and not self.repeating and file.turn == self.turn:
            data = content.of(text)
        self.acting()
        file.writer(data)
        if data is content.UNKNOWN_CONTENT:
            self.may_fail()

    def scramble(self, file: File) -> None:
        """Something is done to the file that we don't follow."""
        file.unread = content.UNKNOWN_CONTENT
        if file.writer is not None and "a" in file.mode:
            self.write(file, ANYTHING)
        elif file.writer is not None or "+" in file.mode:
            self.acting().write(file.path, None)

    def transfer(self, source: object, destination: object, how: ops.Transfer) -> Outcome:
        old, new = self.place(source), self.place(destination)
        if old is not None and new is not None:
            return self.acting().transfer([old], new, how)
        if new is not None and how.destination == "name" and not (isinstance(how, ops.Move) or how.recursive):
            self.acting().write(new, None, replace=not isinstance(how, ops.Copy))
        elif new is not None:
            self._arrive(new)
        elif old is not None and isinstance(how, ops.Move):
            self.acting().remove(old, recursive=True)
        elif old is not None and isinstance(how, ops.Copy):
            self.host.read_tree(old)
        return None

    def _arrive(self, destination: Value) -> None:
        """Something that we don't know is copied or moved here."""
        if self.host.stat(destination).kind is not Kind.DIRECTORY:
            self.acting().write(destination, None)

    # Commands

    def change_directory(self, value: object) -> None:
        path = path_of(value)
        # Inside a `try` or a branch it is still the likeliest place, and every change is only possible anyway.
        self.host.enter(values.UNKNOWN if self.repeating else path)

    def run(self, command: Value | Sequence[Value], directory: object = None) -> None:
        """Run a shell line, or a program with its arguments."""
        host = self.acting()
        host.out(None)  # whether the output is captured is not followed
        with host.staying():
            if directory is not None and (self.place(directory) is None or host.enter(path_of(directory)) is False):
                return
            if isinstance(command, str | values.Partial):
                if (code := inline.shell_code(command)) is not None:
                    host.run_shell(code)
            elif command and isinstance(command[0], str):
                host.run(command, stdin=content.UNKNOWN_CONTENT)
