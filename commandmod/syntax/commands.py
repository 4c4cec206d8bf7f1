"""One command of a pipeline: which kind it is, and the two kinds that give another a name."""

from __future__ import annotations

from commandmod.syntax import assignments, compounds, heredocs, lists, redirections, simple, words
from commandmod.syntax.nodes import Command, Coproc, Function, Redirected, Simple, Word
from commandmod.syntax.patterns import Pattern, joined
from commandmod.syntax.source import Source
from commandmod.syntax.tokens import (
    at_word,
    end_of_last_token,
    expect,
    peek_reserved,
    skip_blanks,
    take,
    take_bare_word,
    unexpected,
)

_EMPTY_PARENTHESES = Pattern(r"\((?:[ \t]|\\\n)*+\)")


def read_command(source: Source, reserved: str) -> Command:
    source.count()
    if reserved == "function":
        return _read_function_keyword(source)
    if reserved == "coproc":
        return _read_coproc(source)
    if _starts_compound(source, reserved):
        return _read_compound(source)
    start = source.pos
    command = simple.read_simple(source)
    if source.peek() == "(" and len(command.words) == 1 and not command.assignments and not command.redirects:
        name = joined(source.text[start : end_of_last_token(source)])
        expect(source, "(")
        expect(source, ")")
        return _read_function_body(source, name)
    return command


def _starts_compound(source: Source, reserved: str) -> bool:
    """Any other reserved word is taken for one too, and refused there. After a pipe, `time` is a program."""
    return source.peek() == "(" or reserved not in ("", "time")


def _read_compound(source: Source) -> Command:
    start = source.pos
    command = compounds.read_compound(source)
    redirects = []
    while redirect := redirections.read_redirect(source):
        redirects.append(redirect)
    if not redirects:
        return command
    if at_word(source):  # not even `fi` or `}` may follow without a separator
        raise unexpected(source)
    return Redirected(command, tuple(redirects), source.locate(start), redirects[-1].end)


def _read_function_keyword(source: Source) -> Function:
    take_bare_word(source, "function")
    name = words.read_name(source)
    skip_blanks(source)
    take(source, _EMPTY_PARENTHESES)
    return _read_function_body(source, name)


def _read_function_body(source: Source, name: str) -> Function:
    heredocs.skip_newlines(source)
    return Function(name, _read_compound(source))


def _read_coproc(source: Source) -> Coproc:
    """Only a compound command can be given a name: in `coproc a b`, `a` is the program."""
    take_bare_word(source, "coproc")
    if _starts_compound(source, peek_reserved(source)):
        return Coproc("COPROC", _read_compound(source))
    if redirections.match_start(source) or not at_word(source):
        return Coproc("COPROC", simple.read_simple(source))
    start = source.pos
    first = assignments.read_assignment_or_word(source, arrays=True, spaced=True)
    if isinstance(first, Word) and peek_reserved(source) in lists.CLOSING_WORDS:
        return Coproc("COPROC", Simple((), (first,), (), first.start, first.end))
    if isinstance(first, Word) and _starts_compound(source, peek_reserved(source)):
        if first.constant is None:
            raise source.error("a coprocess whose name is an expansion is not supported", start)
        return Coproc(first.constant, _read_compound(source))
    return Coproc("COPROC", simple.read_simple(source, first))
