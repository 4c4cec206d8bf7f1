"""The `*** Begin Patch` envelope in which Codex and other agents edit files."""

from __future__ import annotations

from typing import Literal

from commandmod.languages.effort import Effort, GaveUp, Invalid
from commandmod.model.tuples import NamedTuple

Action = Literal["add", "update", "delete"]

_HEADERS: dict[str, Action] = {"*** Add File:": "add", "*** Update File:": "update", "*** Delete File:": "delete"}
_MOVE = "*** Move to:"
_END_OF_FILE = "*** End of File"
# The last resort in placing a chunk takes typographic dashes, quotes and spaces for plain ones.
_PLAIN = {
    **dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-"),
    **dict.fromkeys(range(0x2018, 0x201C), "'"),
    **dict.fromkeys(range(0x201C, 0x2020), '"'),
    **dict.fromkeys([0xA0, *range(0x2002, 0x200B), 0x202F, 0x205F, 0x3000], " "),
}


class Chunk(NamedTuple):
    anchor: str | None  # a line above it, from `@@ anchor`
    old: list[str]
    new: list[str]
    at_end: bool = False

    def add(self, line: str) -> None:
        self.old.extend([] if line[:1] == "+" else [line[1:]])
        self.new.extend([] if line[:1] == "-" else [line[1:]])


class Section(NamedTuple):
    """What a patch does to one file."""

    action: Action
    path: str
    move_to: str | None = None
    chunks: tuple[Chunk, ...] | None = None  # None if its body is malformed

    def result(self, old: bytes = b"", effort: Effort | None = None) -> bytes | None:
        """The file's bytes after an add or an update. None if they aren't known, or a chunk fits nowhere."""
        if self.chunks is None or b"\r" in old:  # versions differ on what becomes of CRLF
            return None
        try:
            if self.action == "add":
                return "".join(f"{line}\n" for line in self.chunks[0].new).encode()
            return _updated(old.decode(), self.chunks, effort or Effort()).encode()
        except (UnicodeError, Invalid, GaveUp):
            return None


class Patch(NamedTuple):
    sections: tuple[Section, ...]
    well_formed: bool  # if not, Codex refuses it all, but a more forgiving tool may still apply these sections


def parse_patch(text: str) -> Patch:
    """Never raises. Every file that a header names is in a section, however damaged the rest is."""
    lines = text.strip().split("\n")
    if lines[0] in ("<<EOF", "<<'EOF'", '<<"EOF"') and lines[-1].endswith("EOF"):
        lines = lines[1:-1]
    well_formed = len(lines) > 2 and lines[0].strip() == "*** Begin Patch" and lines[-1].strip() == "*** End Patch"
    if well_formed:
        lines = lines[1 + lines[1].strip().startswith("*** Environment ID:") : -1]
    starts = [index for index, line in enumerate(lines) if _header(line)]
    sections = tuple(_section(lines[start:end]) for start, end in zip(starts, [*starts[1:], len(lines)], strict=False))
    # Within an update, an indented header may just as well be a line of context.
    ambiguous = any(
        lines[start][0] == " " and before.action == "update"
        for start, before in zip(starts[1:], sections, strict=False)
    )
    if ambiguous:
        sections = tuple(section._replace(chunks=None) for section in sections)
    return Patch(sections, well_formed and starts[:1] == [0] and all(each.chunks is not None for each in sections))


def _header(line: str) -> tuple[Action, str] | None:
    marker, colon, path = line.strip().partition(":")
    action = _HEADERS.get(marker + colon)
    return (action, path.removeprefix(" ")) if action and path else None


def _section(lines: list[str]) -> Section:
    header = _header(lines[0])
    assert header
    action, path = header
    body = lines[1:]
    if action == "delete":
        return Section(action, path, chunks=None if body else ())
    if action == "add":
        plain = all(line.startswith("+") and not line.endswith("\r") for line in body)
        return Section(action, path, chunks=(Chunk(None, [], [line[1:] for line in body]),) if plain else None)
    moves = (line.strip()[len(_MOVE) :].removeprefix(" ") for line in body if line.strip().startswith(_MOVE))
    move_to = next(moves, None) or None
    body = body[1:] if body and body[0].startswith(_MOVE) else body
    malformed = any(line.endswith("\r") or line.strip().startswith(_MOVE) for line in body)
    return Section(action, path, move_to, None if malformed else _chunks(body))


def _chunks(body: list[str]) -> tuple[Chunk, ...] | None:
    chunks: list[Chunk] = []
    for line in body:
        if line.rstrip() == "@@" or line.startswith("@@ "):
            chunks.append(Chunk(line[3:].rstrip() or None, [], []))
        elif line.rstrip() == _END_OF_FILE and chunks and not chunks[-1].at_end:
            chunks[-1] = chunks[-1]._replace(at_end=True)
        elif line[:1] not in " +-" or (not chunks and not line.strip()):
            return None
        elif not (chunks and chunks[-1].at_end):
            chunks = chunks or [Chunk(None, [], [])]
            chunks[-1].add(line)
        elif line.strip():
            return None
    return tuple(chunks) if chunks and all(chunk.old or chunk.new for chunk in chunks) else None


def _updated(text: str, chunks: tuple[Chunk, ...], effort: Effort) -> str:
    lines = text.removesuffix("\n").split("\n") if text else []
    _refuse_blank_end(lines)
    edits: list[tuple[int, int, list[str]]] = []
    start = 0
    for anchor, old, new, at_end in chunks:
        if anchor is not None:
            start = _required(_seek(lines, [anchor], start, effort)) + 1
        if not old:
            edits.append((len(lines), 0, new))
            continue
        place = _seek(lines, old, start, effort, at_end=at_end)
        if place is None and len(old) > 1 and not old[-1]:  # an empty last line may stand for the final newline
            old, new = old[:-1], new[:-1] if new[-1:] == [""] else new
            place = _seek(lines, old, start, effort, at_end=at_end)
        place = _required(place)
        start = place + len(old)
        if any(wanted != found and wanted in new for wanted, found in zip(old, lines[place:start], strict=True)):
            raise GaveUp("versions differ on whether context that fits only loosely is rewritten")
        edits.append((place, len(old), new))
    end = len(lines)
    edits.sort(key=lambda edit: edit[0])
    for place, length, new in reversed(edits):
        if place + length > end:
            raise GaveUp("chunks overlap")
        lines[place : place + length], end = new, place
    _refuse_blank_end(lines)
    return "".join(f"{line}\n" for line in lines)


def _refuse_blank_end(lines: list[str]) -> None:
    if lines[-1:] == [""]:
        raise GaveUp("versions differ on whether a blank line at the end stays")


def _required(place: int | None) -> int:
    if place is None:
        raise Invalid("a chunk fits nowhere")
    return place


def _seek(lines: list[str], wanted: list[str], start: int, effort: Effort, *, at_end: bool = False) -> int | None:
    """The first place where the lines fit, comparing ever more loosely."""
    last = len(lines) - len(wanted)
    for simplify in (str, str.rstrip, str.strip, lambda line: line.strip().translate(_PLAIN)):
        simple = [simplify(line) for line in wanted]
        for place in range(max(last, 0) if at_end else start, last + 1):
            effort.spend()
            if simplify(lines[place]) == simple[0]:
                effort.spend(len(wanted))
                if [simplify(line) for line in lines[place : place + len(wanted)]] == simple:
                    return place
    return None
