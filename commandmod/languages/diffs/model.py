"""What a diff says of one file."""

from __future__ import annotations

from commandmod.model.tuples import NamedTuple

_OPPOSITE = {"+": "-", "-": "+", " ": " "}


class Hunk(NamedTuple):
    old_start: int  # as in its header
    new_start: int
    lines: tuple[tuple[str, bytes], ...]  # each marked " ", "-" or "+", with its newline if it has one

    @property
    def old(self) -> list[bytes]:
        return [line for mark, line in self.lines if mark != "+"]

    @property
    def new(self) -> list[bytes]:
        return [line for mark, line in self.lines if mark != "-"]

    @property
    def context(self) -> tuple[int, int]:
        """How many unchanged lines it starts with, and ends with."""
        marks = "".join(mark for mark, _ in self.lines)
        return len(marks) - len(marks.lstrip()), len(marks) - len(marks.rstrip())

    def reversed(self) -> Hunk:
        return Hunk(self.new_start, self.old_start, tuple((_OPPOSITE[mark], line) for mark, line in self.lines))


class FileDiff(NamedTuple):
    old_name: str | None  # as written, with any `a/`; None for /dev/null
    new_name: str | None
    hunks: tuple[Hunk, ...] = ()
    created: bool = False
    deleted: bool = False
    git: bool = False  # it has a `diff --git` header
    renamed: bool = False
    copied: bool = False
    old_mode: int | None = None  # as git writes it: 0o100644, 0o100755, or 0o120000 for a link
    new_mode: int | None = None
    binary: bool = False
    # Only its names are known: it is damaged, binary, or in a form that we don't apply, such as a context diff.
    unreadable: bool = False
    index_name: str | None = None  # from an `Index:` line

    def reversed(self) -> FileDiff:
        return self._replace(
            old_name=self.new_name,
            new_name=self.old_name,
            hunks=tuple(hunk.reversed() for hunk in self.hunks),
            created=self.deleted,
            deleted=self.created,
            old_mode=self.new_mode,
            new_mode=self.old_mode,
        )

    def paths(self, strip: int | None) -> tuple[str | None, str | None]:
        """The old and new names after `-p`. Each is None if it is /dev/null or has too few components."""
        return strip_name(self.old_name, strip), strip_name(self.new_name, strip)


def strip_name(name: str | None, strip: int | None) -> str | None:
    """Without its first `strip` components; with None, without all but the last."""
    if name is None or strip is None:
        return (name and name.rpartition("/")[2]) or None
    start = 0
    for _ in range(strip):
        start = name.find("/", start) + 1
        if not start:
            return None
        while name.startswith("/", start):
            start += 1
    return name[start:] or None


def split_lines(data: bytes) -> list[bytes]:
    """The lines with their newlines. Unlike `splitlines`, a carriage return ends none."""
    *whole, rest = data.split(b"\n")
    return [line + b"\n" for line in whole] + ([rest] if rest else [])
