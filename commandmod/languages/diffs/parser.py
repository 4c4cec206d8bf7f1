"""Finds the diffs in a text. Whatever lies between them, such as a commit message, is skipped."""

from __future__ import annotations

import re

from commandmod.languages.effort import GaveUp
from commandmod.model.content import whole_lines
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import decode

_OPPOSITE = {"+": "-", "-": "+", " ": " "}
_MOST_LINES = 1_000_000
_LONGEST_HEADER = 10_000
_HUNK = re.compile(rb"@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@")
_QUOTED = re.compile(rb'"((?:[^"\\]|\\.)*)"')
# The start of a hunk in a form that GNU patch also takes: indented, or from `diff` and `diff -e` without context.
_FOREIGN_HUNK = re.compile(rb"[ \tX]*(?:(?:- )?@@ -\d|\*{8}|diff --git )|[ \tX]*[\d,]*(?:[acdi][\d,]*|s/\.//)\s*$")
_EPOCH = re.compile(rb"\s(?:1970-01-01|1969-12-31) \d\d:\d\d:00(?:\.0+)? [-+]\d{4}\s*$")
_ESCAPES = dict(zip(b"abfnrtv", b"\a\b\f\n\r\t\v", strict=True))
_GIT_HEADERS = (b"old mode ", b"new mode ", b"deleted file mode ", b"new file mode ", b"rename ", b"copy ", b"index ")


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
    """What a diff says of one file."""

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


def parse_diff(data: bytes) -> list[FileDiff]:
    """Each file's diff, in order. Raises `GaveUp` if there may be hunks for a file whose name we can't tell."""
    if data.count(b"\n") > _MOST_LINES:
        raise GaveUp("the diff is too long")
    return _Parser(whole_lines(data)).parse()


class _Parser:
    def __init__(self, lines: list[bytes]) -> None:
        self.lines, self.index = lines, 0

    def _line(self, ahead: int = 0) -> bytes:
        return self.lines[self.index + ahead] if self.index + ahead < len(self.lines) else b""

    def parse(self) -> list[FileDiff]:
        diffs: list[FileDiff] = []
        index_name = None
        renamed_since = False  # a line since the last diff may name another file
        while line := self._line():
            if line.startswith(b"diff --git "):
                diffs.append(self._git_diff())
            elif self._at(b"--- ", b"+++ ", b"@@ "):
                diffs.append(self._hunks(self._names()._replace(index_name=index_name)))
            elif self._at(b"*** ", b"--- ", b"********"):
                diffs.append(self._names()._replace(unreadable=True, index_name=index_name))
                self._skip_context_diff()
            else:
                if _FOREIGN_HUNK.match(line):
                    if renamed_since or not diffs or b"diff --git" in line:
                        raise GaveUp("a hunk has no header that names its file")
                    diffs[-1] = diffs[-1]._replace(unreadable=True)
                if line.startswith(b"Index:"):
                    index_name = _name(line[6:])
                renamed_since |= line.lstrip(b" \tX").startswith((b"--- ", b"- --- ", b"+++ ", b"*** ", b"Index:"))
                self.index += 1
                continue
            index_name, renamed_since = None, False
        return diffs

    def _at(self, *starts: bytes) -> bool:
        return all(self._line(ahead).startswith(start) for ahead, start in enumerate(starts))

    def _names(self) -> FileDiff:
        old, new = self._line()[4:], self._line(1)[4:]
        self.index += 2
        old_name, new_name = _name(old), _name(new)
        return FileDiff(
            old_name,
            new_name,
            created=old_name is None or bool(_EPOCH.search(old)),
            deleted=new_name is None or bool(_EPOCH.search(new)),
            unreadable=new.endswith(b"\r\n"),  # patch strips the carriage returns, and git does not
        )

    def _skip_context_diff(self) -> None:
        body = re.compile(rb"\*{8}|(?:\*\*\*|---) [\d,]+ [-*]{4}|[-+! \\] |\n")
        while body.match(self._line()):
            self.index += 1

    def _git_diff(self) -> FileDiff:
        names = self._line()[len(b"diff --git ") :].rstrip(b"\r\n")
        self.index += 1
        headers: dict[bytes, bytes] = {}
        while self._line().startswith((*_GIT_HEADERS, b"similarity index ", b"dissimilarity index ")):
            line = self._line().rstrip(b"\r\n")
            words = line.split(b" ", 2 if line.startswith((b"rename ", b"copy ")) else line.count(b" "))
            headers[b" ".join(words[:-1])] = words[-1]
            self.index += 1
        if self._at(b"--- ", b"+++ "):
            diff = self._names()
        else:
            diff = FileDiff(*_git_names(names, headers.get(b"rename to") or headers.get(b"copy to")))
        binary = self._line().startswith((b"GIT binary patch", b"Binary files "))
        kept_mode = next((value for key, value in headers.items() if key.startswith(b"index ")), None)
        diff = diff._replace(
            git=True,
            created=diff.old_name is None or b"new file mode" in headers,
            deleted=diff.new_name is None or b"deleted file mode" in headers,
            renamed=b"rename to" in headers,
            copied=b"copy to" in headers,
            old_mode=_mode(headers.get(b"old mode") or headers.get(b"deleted file mode") or kept_mode),
            new_mode=_mode(headers.get(b"new mode") or headers.get(b"new file mode") or kept_mode),
            binary=binary,
            unreadable=diff.unreadable or binary,
        )
        return self._hunks(diff)

    def _hunks(self, diff: FileDiff) -> FileDiff:
        hunks = []
        while self._line().startswith(b"@@ "):
            if hunk := self._hunk():
                hunks.append(hunk)
            else:
                diff = diff._replace(unreadable=True)
        return diff._replace(hunks=tuple(hunks))

    def _hunk(self) -> Hunk | None:
        """None if it is damaged, which programs mend or refuse in different ways."""
        header = _HUNK.match(self._line())
        self.index += 1
        if not header:
            return None
        old_start, old_left, new_start, new_left = map(int, header.groups(b"1"))
        lines: list[tuple[str, bytes]] = []
        while old_left or new_left:
            line = self._line()
            mark, text = (" ", line) if line == b"\n" else (line[:1].decode("latin-1"), line[1:])
            old_left, new_left = old_left - (mark != "+"), new_left - (mark != "-")
            if mark not in (" ", "-", "+") or old_left < 0 or new_left < 0 or not line.endswith(b"\n"):
                return None
            self.index += 1
            if self._line().startswith(b"\\"):
                if (old_left and mark != "+") or (new_left and mark != "-") or text == b"\n":
                    return None
                text = text[:-1]
                self.index += 1
            lines.append((mark, text))
        return Hunk(old_start, new_start, tuple(lines)) if any(mark != " " for mark, _ in lines) else None


def _name(field: bytes) -> str | None:
    """The name in a header. A tab ends it, and then it may hold spaces."""
    field = field.strip(b" ").rstrip(b"\r\n")
    if len(field) > _LONGEST_HEADER or b"\0" in field:
        raise GaveUp("a header names no possible file")
    if quoted := _QUOTED.match(field):
        name = _unquote(quoted[1])
    elif b"\t" in field:
        name = field.partition(b"\t")[0].rstrip(b" ")
    else:
        name, _, rest = field.partition(b" ")
        if rest.strip() and not re.match(rb" *(?:\d{4}-\d\d-\d\d|\w{3} \w{3} +\d+) \d\d:\d\d", rest):
            raise GaveUp("programs differ on a name with a space and no tab after it")
    return None if name == b"/dev/null" else decode(name)


def _unquote(text: bytes) -> bytes:
    def unescape(found: re.Match[bytes]) -> bytes:
        escape = found[1]
        return bytes([int(escape, 8) if len(escape) == 3 else _ESCAPES.get(escape[0], escape[0])])

    return re.sub(rb"\\([0-3][0-7][0-7]|.)", unescape, text)


def _git_names(names: bytes, destination: bytes | None) -> tuple[str | None, str | None]:
    """The two names of a `diff --git` line, which may hold spaces without being quoted."""
    if len(names) > _LONGEST_HEADER:
        raise GaveUp("a header names no possible file")
    if quoted := _QUOTED.match(names):
        split = quoted.end()
    elif names.endswith(b'"'):
        split = names.find(b' "')
    elif destination and names.endswith(destination):
        split = names.rfind(b" ", 0, len(names) - len(destination))
    else:
        split = names.find(b" ") if names.count(b" ") == 1 else len(names) // 2
    if split < 1 or names[split : split + 1] != b" ":
        raise GaveUp("the names of a git diff can't be told apart")
    return _name(names[:split] + b"\t"), _name(names[split + 1 :] + b"\t")


def _mode(digits: bytes | None) -> int | None:
    return int(digits, 8) if digits and re.fullmatch(rb"[0-7]{6}", digits) else None
