"""Heredocs: asked for in a redirection, and read after the next newline."""

from __future__ import annotations

import re

from commandmod.syntax import contexts, quoting
from commandmod.syntax.escapes import decode_ansi_c
from commandmod.syntax.nodes import DoubleQuoted, Heredoc, Quoted, Word
from commandmod.syntax.patterns import Pattern, joined
from commandmod.syntax.source import Pending, Source
from commandmod.syntax.tokens import skip_blanks, take

_MOST_WAITING = 16  # bash's own limit
_EMPTY_LINES = Pattern(r"[ \t\n]*")
_RAW_LINE = Pattern(r"(\t*+)[^\n]*")
_CONTINUED_LINE = Pattern(r"((?:\t|\\\n)*+)(?:[^\n\\]+|\\.?)*+")
_QUOTING = r"""(?s)\\(.)|\$'((?:[^'\\]|\\.)*+)'|'([^']*)'|\$?"((?:[^"\\]|\\.)*+)\""""


def ask_for(source: Source, word: Word, written: str, *, strips_tabs: bool) -> tuple[Word, Heredoc]:
    """Gives the delimiter, in which nothing is expanded, and the heredoc that the next newline will fill."""
    if len(source.heredocs) >= _MOST_WAITING:
        raise source.error(f"more than {_MOST_WAITING} heredocs on one line")
    quoted = any(isinstance(part, (Quoted, DoubleQuoted)) for part in word.parts)
    delimiter = quoting.plain_text(word.parts)
    if delimiter is None:
        delimiter = re.sub(_QUOTING, _unquote, joined(written)) if quoted else joined(written)
    heredoc = Heredoc()
    source.heredocs.append(Pending(heredoc, delimiter, quoted, strips_tabs))
    return Word((Quoted(delimiter),), word.start, word.end, delimiter), heredoc


def _unquote(found: re.Match[str]) -> str:
    escaped, ansi_c, single, double = found.groups("")
    return escaped + decode_ansi_c(ansi_c) + single + re.sub(r'\\([$`\\"])', r"\1", double)


def carry_out(source: Source, outer: list[Pending]) -> list[Pending]:
    """What is pending once a substitution ends. For `$(cat <<E)` bash takes the very next lines, before any other."""
    if not source.heredocs:
        return outer
    due = source.text.find("\n", source.pos) + 1 or len(source.text)
    source.reread(due - source.pos + len(outer))
    earlier = [pending for pending in outer if pending.due is not None]
    later = [pending for pending in outer if pending.due is None]
    return [*earlier, *(pending._replace(due=due) for pending in source.heredocs), *later]


def skip_newlines(source: Source) -> bool:
    """Move past empty lines, comments and the heredoc bodies that were waiting. False if no newline came."""
    found = False
    while skip_blanks(source) == "\n":
        found = True
        end_line(source)
        take(source, _EMPTY_LINES)
    return found


def end_line(source: Source) -> None:
    """At a newline or the end of the text."""
    source.pos = min(source.pos + 1, len(source.text))
    if not source.heredocs:
        return
    waiting, source.heredocs = source.heredocs, []
    if waiting[0].due not in (None, source.pos):
        raise source.error("a heredoc's body starts in the middle of another construct", waiting[0].due)
    for pending in waiting:
        _read_body(source, pending)


def _read_body(source: Source, pending: Pending) -> None:
    stretches = _find_body(source, pending)
    body = "".join([source.text[start:end] for start, end in stretches])
    if not pending.quoted and ("$" in body or "`" in body or "\\" in body):
        excerpt = source.excerpt(_without_continuations(source, stretches) if "\\\n" in body else stretches)
        excerpt.descend()
        parts = list(quoting.read_late(excerpt, contexts.HEREDOC))
    else:
        parts = [Quoted(body)]
    if body and not body.endswith("\n"):
        parts.append(Quoted("\n"))
    pending.heredoc.parts = quoting.merged(parts)


def _find_body(source: Source, pending: Pending) -> list[tuple[int, int]]:
    """The stretches that make up the body. Moves past the delimiter; the end of the text will do for one."""
    text, delimiter = source.text, pending.delimiter
    match_line = (_RAW_LINE if pending.quoted else _CONTINUED_LINE).match
    stretches = []
    start = pos = source.pos
    source.pos = len(text)
    while pos < len(text) and (line := match_line(text, pos)):
        first = line.end(1) if pending.strips_tabs else pos
        content = joined(text[first : line.end()])
        if content == delimiter or line[0] == delimiter:
            source.pos = min(line.end() + 1, len(text))
            break
        if source.in_substitution and content.startswith(delimiter) and ")" in content[len(delimiter) :]:
            source.pos = first + len(delimiter)  # `EOF)` ends the heredoc, and the line reads on
            break
        if first > pos:
            stretches.append((start, pos))
            start = first
        pos = min(line.end() + 1, len(text))
    return [*stretches, (start, pos)]


def _without_continuations(source: Source, stretches: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """They go before anything is parsed, so they vanish even from single quotes inside a substitution."""
    result = []
    for start, end in stretches:
        for escape in re.compile(r"\\[\\\n]").finditer(source.text, start, end):
            if escape[0] == "\\\n":
                result.append((start, escape.start()))
                start = escape.end()
        result.append((start, end))
    return result
