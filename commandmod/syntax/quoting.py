"""The one loop that reads text, quotes and expansions, in any context."""

from __future__ import annotations

from itertools import groupby

from commandmod.syntax.contexts import DOUBLE_QUOTES, EXPRESSION, Context
from commandmod.syntax.escapes import decode_ansi_c
from commandmod.syntax.nodes import CommandSubstitution, DoubleQuoted, Literal, Part, Quoted, Script, Word
from commandmod.syntax.patterns import Pattern
from commandmod.syntax.source import ParseError, Source
from commandmod.syntax.tokens import angle_is_in_word

_ANSI_C_BODY = Pattern(r"(?:[^'\\]+|\\.)*+'")
_BACKTICK_BODY = Pattern(r"(?:[^`\\]+|\\.)*+`")
_EXPANDING = frozenset("*?[{~(")
_EXPANDING_IN_ZSH = _EXPANDING | frozenset("<^#=")


def read_parts(source: Source, context: Context, parts: list[Part]) -> str:
    """Add to `parts` up to a stop of the context, and give that character ("" at the end) without passing it."""
    text = source.text
    kind = Quoted if context.escapable else Literal
    while True:
        source.count()
        if plain := context.plain.match(text, source.pos):
            parts.append(kind(plain[0]))
            source.pos = plain.end()
        character = text[source.pos : source.pos + 1]
        if character in "<>" and character and kind is Literal and angle_is_in_word(source):
            parts.append(source.job.grammar.read_expansion(source, context))
        elif character in context.stops:
            return character
        elif character in "$`":
            parts.append(source.job.grammar.read_expansion(source, context))
        elif character == '"':
            parts.append(read_double_quotes(source))
        elif character == "'":
            _read_single_quotes(source, context, parts)
        elif character == "\\":
            _read_backslash(source, parts)
        else:
            parts.append(kind(character))
            source.pos += 1


def _read_backslash(source: Source, parts: list[Part]) -> None:
    escaped = source.text[source.pos + 1 : source.pos + 2]
    source.pos += 1 + len(escaped)
    if escaped != "\n":
        parts.append(Quoted(escaped or "\\"))


def skip_single_quotes(source: Source) -> None:
    end = source.text.find("'", source.pos + 1)
    if end < 0:
        raise source.unclosed("a single quote", source.pos)
    source.pos = end + 1


def skip_backticks(source: Source) -> None:
    body = _BACKTICK_BODY.match(source.text, source.pos + 1)
    if body is None:
        raise source.unclosed("a backtick", source.pos)
    source.pos = body.end()


def _read_single_quotes(source: Source, context: Context, parts: list[Part]) -> None:
    start = source.pos
    skip_single_quotes(source)
    if context.escapable:  # in "${x:-'…'}" they hide a closing brace, and quote nothing
        parts.extend(read_late(source.excerpt([(start, source.pos)]), EXPRESSION))
    else:
        parts.append(Quoted(source.text[start + 1 : source.pos - 1]))


def read_ansi_c_quotes(source: Source) -> Quoted:
    """From the quote of `$'…'`."""
    body = _ANSI_C_BODY.match(source.text, source.pos + 1)
    if body is None:
        raise source.unclosed("a single quote", source.pos)
    source.pos = body.end()
    return Quoted(decode_ansi_c(body[0][:-1]))


def read_double_quotes(source: Source) -> DoubleQuoted:
    start = source.pos
    source.pos += 1
    parts: list[Part] = []
    if not read_parts(source, DOUBLE_QUOTES, parts):
        raise source.unclosed("a double quote", start)
    source.pos += 1
    return DoubleQuoted(merged(parts))


def read_late(source: Source, context: Context) -> tuple[Part, ...]:
    """All of an excerpt that bash parses only as it expands it: a fault fails that expansion, not the script.

    The context's stops are dropped, as double quotes are in arithmetic.
    """
    parts: list[Part] = []
    try:
        while read_parts(source, context, parts):
            source.pos += 1
    except ParseError as error:
        parts.append(CommandSubstitution(Script((), error.problem)))
    return merged(parts)


def merged(parts: list[Part]) -> tuple[Part, ...]:
    """With neighbouring text of one kind joined."""
    if len(parts) < 2:
        return tuple(parts)
    result: list[Part] = []
    for kind, run in groupby(parts, type):
        if kind is Literal or kind is Quoted:
            result.append(kind("".join([part.text for part in run if isinstance(part, Literal | Quoted)])))
        else:
            result.extend(run)
    return tuple(result)


def plain_text(parts: tuple[Part, ...]) -> str | None:
    """The text with its quotes removed, if it holds no expansion that starts with `$`, a backtick or `<(`."""
    texts = []
    for part in parts:
        if isinstance(part, (Literal, Quoted)):
            texts.append(part.text)
        elif isinstance(part, DoubleQuoted) and (inner := plain_text(part.parts)) is not None:
            texts.append(inner)
        else:
            return None
    return "".join(texts)


def constant_of(parts: tuple[Part, ...], expanding: frozenset[str] = _EXPANDING) -> str | None:
    for part in parts:
        if type(part) is Literal and not expanding.isdisjoint(part.text):
            return None
    return plain_text(parts)


def make_word(source: Source, parts: list[Part], start: int) -> Word:
    """The word that was read from `start` to here."""
    whole = merged(parts)
    return Word(
        whole, *source.span(start, source.pos), constant_of(whole, _EXPANDING_IN_ZSH if source.zsh else _EXPANDING)
    )
