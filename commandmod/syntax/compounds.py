"""Compound commands: groups, subshells, `if`, loops and `case`."""

from __future__ import annotations

from collections.abc import Callable

from commandmod.syntax import arithmetic, conditions, heredocs, lists, words
from commandmod.syntax.nodes import (
    ArithmeticFor,
    Case,
    CaseArm,
    Command,
    For,
    If,
    Sequence,
    Subshell,
    While,
    Word,
)
from commandmod.syntax.source import Source
from commandmod.syntax.tokens import (
    at_word,
    expect,
    peek_operator,
    peek_reserved,
    skip_blanks,
    take_bare_word,
    take_operator,
    unexpected,
)


def read_compound(source: Source) -> Command:
    if skip_blanks(source) == "(":
        return arithmetic.read_command(source) or _read_subshell(source)
    keyword = peek_reserved(source)
    if keyword not in _READERS:
        raise unexpected(source)
    start = source.pos
    take_bare_word(source, keyword)
    return _READERS[keyword](source, start)


def _read_until(source: Source, closer: str) -> Command:
    body = lists.read_body(source)
    expect(source, closer)
    return body


def _read_subshell(source: Source) -> Subshell:
    source.pos += 1
    return Subshell(_read_until(source, ")"))


def _read_group(source: Source) -> Sequence:
    body = _read_until(source, "}")
    return body if isinstance(body, Sequence) else Sequence((body,))


def _read_if(source: Source) -> If:
    branches: list[tuple[Command, Command]] = []
    while not branches or take_bare_word(source, "elif"):
        branches.append((_read_until(source, "then"), lists.read_body(source)))
    otherwise = lists.read_body(source) if take_bare_word(source, "else") else None
    expect(source, "fi")
    return If(tuple(branches), otherwise)


def _read_while(source: Source, *, until: bool) -> While:
    return While(_read_until(source, "do"), _read_until(source, "done"), until)


def _read_for(source: Source, start: int, *, select: bool) -> For | ArithmeticFor:
    skip_blanks(source)
    if not select and arithmetic.take_opener(source):
        return _read_arithmetic_for(source, start)
    name = words.read_name(source)
    items = None
    if not take_operator(source, ";"):
        on_new_line = heredocs.skip_newlines(source)
        if take_bare_word(source, "in"):
            items = _read_items(source)
        elif not on_new_line and peek_reserved(source) != "do":
            raise unexpected(source, "`in` or `do`")
    body = _read_loop_body(source)
    return For(name, items, body, select, *source.span(start, source.pos))


def _read_items(source: Source) -> tuple[Word, ...]:
    items = []
    while at_word(source):
        items.append(words.read_word(source))
    if not take_operator(source, ";") and source.peek() != "\n":
        raise unexpected(source, "`;` or a new line")
    return tuple(items)


def _read_arithmetic_for(source: Source, start: int) -> ArithmeticFor:
    first = source.pos
    semicolons = arithmetic.skip_to_closer(source, "()")
    last = source.pos - 1
    if not arithmetic.take_second_closer(source) or len(semicolons) != 2:
        raise source.error("`for ((` needs three expressions and `))`", start)
    setup = arithmetic.expression_between(source, first, semicolons[0])
    condition = arithmetic.expression_between(source, semicolons[0] + 1, semicolons[1])
    step = arithmetic.expression_between(source, semicolons[1] + 1, last)
    take_operator(source, ";")
    body = _read_loop_body(source)
    return ArithmeticFor(setup, condition, step, body, *source.span(start, source.pos))


def _read_loop_body(source: Source) -> Command:
    heredocs.skip_newlines(source)
    if take_bare_word(source, "{"):
        return _read_until(source, "}")
    expect(source, "do")
    return _read_until(source, "done")


def _read_case(source: Source, start: int) -> Case:
    subject = words.expect_word(source)
    heredocs.skip_newlines(source)
    expect(source, "in")
    arms = []
    heredocs.skip_newlines(source)
    while not take_bare_word(source, "esac"):
        arms.append(_read_arm(source))
        heredocs.skip_newlines(source)
    return Case(subject, tuple(arms), *source.span(start, source.pos))


def _read_arm(source: Source) -> CaseArm:
    take_operator(source, "(")
    patterns: list[Word] = []
    while not patterns or take_operator(source, "|"):
        patterns.append(words.expect_word(source, "a pattern"))
    expect(source, ")")
    body = lists.read_body(source, may_be_empty=True)
    terminator = peek_operator(source)
    if terminator in (";;", ";&", ";;&"):
        take_operator(source, terminator)
        return CaseArm(tuple(patterns), body, terminator)
    if peek_reserved(source) != "esac":
        raise unexpected(source, "`;;` or `esac`")
    return CaseArm(tuple(patterns), body, ";;")


# Each is called after its keyword, with the position of that keyword.
_READERS: dict[str, Callable[[Source, int], Command]] = {
    "{": lambda source, _: _read_group(source),
    "if": lambda source, _: _read_if(source),
    "while": lambda source, _: _read_while(source, until=False),
    "until": lambda source, _: _read_while(source, until=True),
    "for": lambda source, start: _read_for(source, start, select=False),
    "select": lambda source, start: _read_for(source, start, select=True),
    "case": _read_case,
    "[[": lambda source, start: conditions.read_conditional(source, start),
}
