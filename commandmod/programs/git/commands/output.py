"""What the commands that print share: output that starts git only if it is used, and git's way of listing paths."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Sequence

from commandmod.model import content, values
from commandmod.model.causes import Run
from commandmod.model.content import Content
from commandmod.model.values import Value
from commandmod.programs.git.common import is_off
from commandmod.programs.git.state.git_call import GitCall
from commandmod.programs.git.state.place import Place
from commandmod.programs.git.state.steps import bound
from commandmod.world.repository import GitError

_ESCAPES = dict(zip(b'\a\b\t\n\v\f\r"\\', 'abtnvfr"\\', strict=True))


class WorkDiff(content.Lazy):
    """A patch of the uncommitted work. Even if its text is not known, it is known what undoing it discards."""

    __slots__ = ("base", "is_reversed", "pathspecs", "run")

    def __init__(
        self, text: Content | None, run: Run, base: Value | None, pathspecs: Sequence[Value], is_reversed: bool
    ) -> None:
        super().__init__(lambda: text)
        self.run, self.base, self.pathspecs, self.is_reversed = run, base, pathspecs, is_reversed


def on_demand(compute: Callable[[], Content | bytes | None], otherwise: Content | None, *inputs: Content) -> Content:
    """What `compute` gives, or `otherwise` if git's state can't be known."""

    def output() -> Content | bytes | None:
        try:
            return compute()
        except GitError:
            return otherwise

    return content.Lazy(output, *inputs)


def relative(path: str, prefix: str) -> str:
    return path[len(prefix) :] if path.startswith(prefix) else posixpath.relpath(f"/{path}", f"/{prefix}")


def listed(git: GitCall, paths: Sequence[str], prefix: str, separator: str, *, sure: bool) -> Content:
    """One path to a record, as seen from `prefix`. Unless they are all `sure`, any of them may be left out."""
    for folder in {posixpath.dirname(path) for path in paths}:  # to remove what git lists is a sweep, as with `find`
        git.work.view.note_search(git.work.absolute(folder))
    names = [relative(path, prefix) for path in paths]
    if separator != "\0":
        escape_all = not is_off(git.setting("core.quotepath"))
        names = [_quoted(name, escape_all) for name in names]
    return content.of("".join(name + separator for name in names)) if sure else content.SomeOf(names, separator)


def _quoted(path: str, escape_all: bool) -> str:
    data = values.encode(path)
    escaped = b"".join(_escaped(byte, escape_all) for byte in data)
    return path if escaped == data else f'"{values.decode(escaped)}"'


def _escaped(byte: int, escape_all: bool) -> bytes:
    if byte in _ESCAPES:
        return b"\\" + _ESCAPES[byte].encode()
    return b"\\%03o" % byte if byte < 32 or byte == 127 or (byte > 127 and escape_all) else bytes([byte])


def some_below(words: Sequence[Value], separator: str) -> Content | None:
    """A bound on the paths that these pathspecs take, as listed from the working directory."""
    if not words or any(values.prefix(word).startswith((":", ".", "/")) for word in words):
        return None
    stems = [bound(Place(None), word) for word in words]
    below = [values.concat(stem.rstrip("/") if isinstance(stem, str) else stem, "/", values.UNKNOWN) for stem in stems]
    return content.SomeOf([*stems, *below], separator)
