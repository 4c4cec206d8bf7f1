"""Reads past commands from a transcript, a JSONL file or a shell's history. The format is told from the content."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from commandmod.model import values
from grounding import transcripts
from grounding.decoding import without_mark
from grounding.transcripts import Command

_SAMPLED_LINES = 20
_ZSH_ENTRY = re.compile(rb": \d+:\d+;")
_BASH_TIME = re.compile(rb"#\d{9,}\s*$")
_FISH_ENTRY = b"- cmd: "
_ZSH_META = 0x83


class HistoryError(ValueError):
    """The file is in no format that holds commands."""


def past_commands(lines: Iterable[bytes], skipped: Callable[[int], None]) -> tuple[bool, Iterator[Command]]:
    """Whether the file is a transcript, and its commands. `skipped` hears of each row that holds no command."""
    rest = iter(lines)
    sample = list(islice(rest, _SAMPLED_LINES))
    if sample and b"\0" in b"".join(sample[:2]):
        raise HistoryError("this is not UTF-8 text")
    sample[:1] = [values.encode(without_mark(values.decode(line))) for line in sample[:1]]
    every = chain(sample, rest)
    rows = [row for row in map(_row, sample) if isinstance(row, dict)]
    if any(map(transcripts.recognises, rows)):
        return True, transcripts.commands(every)
    if any("command" in row for row in rows):
        return False, _from_rows(every, skipped)
    start = b"".join(sample)[:4096].lstrip()
    if len(rows) * 2 > len(sample) or re.match(rb'\[?\s*\{\s*"', start):
        raise HistoryError('this JSON is no known transcript, and has no object with a "command" on each line')
    numbered = ((number, line.rstrip(b"\r\n")) for number, line in enumerate(every, 1))
    if start.startswith(_FISH_ENTRY):
        return False, _from_fish(numbered)
    return False, _from_shell(numbered)


def _row(line: bytes) -> object:
    try:
        return json.loads(line.decode("utf-8", "surrogateescape"))
    except (ValueError, RecursionError):
        return None


def _from_rows(lines: Iterable[bytes], skipped: Callable[[int], None]) -> Iterator[Command]:
    for number, line in enumerate(lines, 1):
        row = _row(line)
        if isinstance(row, dict) and isinstance(row.get("command"), str):
            yield Command(text=row["command"], cwd=row["cwd"] if isinstance(row.get("cwd"), str) else None, line=number)
        elif line.strip():
            skipped(number)


def _from_fish(lines: Iterable[tuple[int, bytes]]) -> Iterator[Command]:
    for number, line in lines:
        if line.startswith(_FISH_ENTRY):
            parts = line.removeprefix(_FISH_ENTRY).split(b"\\\\")
            yield _command(b"\\".join(part.replace(b"\\n", b"\n") for part in parts), number)


def _from_shell(lines: Iterable[tuple[int, bytes]]) -> Iterator[Command]:
    """Bash marks where an entry starts only if it keeps times; zsh continues one with a backslash."""
    entry: list[bytes] = []
    first, timed, zsh = 0, False, False
    for number, line in chain(lines, [(0, b"#0000000000")]):
        stamp = _BASH_TIME.match(line)
        if entry and (stamp or not (timed or entry[-1].endswith(b"\\"))):
            text = b"\n".join(entry)
            if text.strip():
                yield _command(_from_zsh(text) if zsh else text, first)
            entry = []
        if stamp:
            timed = True
        elif entry:
            entry.append(line)
        else:
            prefix = _ZSH_ENTRY.match(line)
            first, zsh, entry = number, bool(prefix), [line[prefix.end() :] if prefix else line]


def _from_zsh(text: bytes) -> bytes:
    """Zsh stores some bytes as a marker and the byte with one bit flipped."""
    first, *marked = text.replace(b"\\\n", b"\n").split(bytes([_ZSH_META]))
    return first + b"".join(bytes([piece[0] ^ 0x20]) + piece[1:] for piece in marked if piece)


def _command(text: bytes, line: int) -> Command:
    return Command(text=text.decode("utf-8", "surrogateescape"), cwd=None, line=line)
