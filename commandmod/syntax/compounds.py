"""Compound commands: groups, subshells, `if`, loops, `case` and `[[ … ]]`."""

from __future__ import annotations

from collections.abc import Callable

from commandmod.syntax import arithmetic, heredocs, lists, redirections, words
from commandmod.syntax.nodes import (
    ArithmeticFor,
    Case,
    CaseArm,
    Command,
    Condition,
    Conditional,
    For,
    If,
    Logic,
    Sequence,
    Subshell,
    Test,
    While,
    Word,
)
from commandmod.syntax.source import Source
from commandmod.syntax.tokens import (
    at_word,
    expect,
    peek_bare_word,
    peek_operator,
    peek_reserved,
    skip_blanks,
    take_bare_word,
    take_operator,
    unexpected,
)

_UNARY = frozenset(f"-{letter}" for letter in "abcdefghknoprstuvwxzGLNORS")
_PATTERN_MATCHES = frozenset(("=", "==", "!="))
_BINARY = _PATTERN_MATCHES | {"=~", "-nt", "-ot", "-ef", "-eq", "-ne", "-lt", "-le", "-gt", "-ge"}


def read_compound(source: Source) -> Command:
    if skip_blanks(source) == "(":
        return arithmetic.read_command(source) or _read_subshell(source)
    keyword = peek_reserved(source)
    if keyword not in _READERS:
        raise unexpected(source)
    start = source.pos
    take_bare_word(source, keyword)
    return _READERS[keyword](source, start)


def read_until(source: Source, closer: str) -> Command:
    body = lists.read_body(source)
    expect(source, closer)
    return body


def _read_subshell(source: Source) -> Subshell:
    source.pos += 1
    return Subshell(read_until(source, ")"))


def _read_group(source: Source) -> Sequence:
    body = read_until(source, "}")
    return body if isinstance(body, Sequence) else Sequence((body,))


def _read_if(source: Source) -> If:
    branches: list[tuple[Command, Command]] = []
    while not branches or take_bare_word(source, "elif"):
        branches.append((read_until(source, "then"), lists.read_body(source)))
    otherwise = lists.read_body(source) if take_bare_word(source, "else") else None
    expect(source, "fi")
    return If(tuple(branches), otherwise)


def _read_while(source: Source, *, until: bool) -> While:
    return While(read_until(source, "do"), read_until(source, "done"), until)


def _read_for(source: Source, start: int, *, select: bool) -> For | ArithmeticFor:
    skip_blanks(source)
    if not select and arithmetic.take_opener(source):
        return read_arithmetic_for(source, start, _read_loop_body)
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


def read_arithmetic_for(source: Source, start: int, read_body: Callable[[Source], Command]) -> ArithmeticFor:
    first = source.pos
    semicolons = arithmetic.skip_to_closer(source, "()")
    last = source.pos - 1
    if not arithmetic.take_second_closer(source) or len(semicolons) != 2:
        raise source.error("`for ((` needs three expressions and `))`", start)
    setup = arithmetic.expression_between(source, first, semicolons[0])
    condition = arithmetic.expression_between(source, semicolons[0] + 1, semicolons[1])
    step = arithmetic.expression_between(source, semicolons[1] + 1, last)
    take_operator(source, ";")
    body = read_body(source)
    return ArithmeticFor(setup, condition, step, body, *source.span(start, source.pos))


def _read_loop_body(source: Source) -> Command:
    heredocs.skip_newlines(source)
    if take_bare_word(source, "{"):
        return read_until(source, "}")
    expect(source, "do")
    return read_until(source, "done")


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


def _read_conditional(source: Source, start: int) -> Conditional:
    """From after the `[[`."""
    condition = _read_chain(source, "||")
    expect(source, "]]")
    return Conditional(condition, *source.span(start, source.pos))


def _read_chain(source: Source, operator: str) -> Condition:
    operands: list[Condition] = []
    while not operands or take_operator(source, operator):
        operands.append(_read_chain(source, "&&") if operator == "||" else _read_term(source))
    return operands[0] if len(operands) == 1 else Logic(operator, tuple(operands))


def _read_term(source: Source) -> Condition:
    source.descend()
    heredocs.skip_newlines(source)
    term: Condition
    if take_operator(source, "("):
        term = _read_chain(source, "||")
        expect(source, ")")
    elif take_bare_word(source, "!"):
        term = Logic("!", (_read_term(source),))
    else:
        term = _read_test(source)
    heredocs.skip_newlines(source)
    source.depth -= 1
    return term


def _read_test(source: Source) -> Test:
    if (operator := peek_bare_word(source)) in _UNARY:
        take_bare_word(source, operator)
        return Test(operator, _read_operand(source), None)
    left = _read_operand(source)
    operator = peek_bare_word(source)
    if operator == "]]" or peek_operator(source) in ("&&", "||", ")"):
        return Test("-n", left, None)
    if operator in _BINARY:
        take_bare_word(source, operator)
    elif (comparison := redirections.match_start(source)) and (operator := comparison[0]) in ("<", ">"):
        source.pos += 1
    else:
        raise unexpected(source, "an operator of `[[`")
    return Test(operator, left, _read_right_side(source, operator))


def _read_right_side(source: Source, operator: str) -> Word:
    if operator == "=~" and peek_bare_word(source) != "]]" and skip_blanks(source) not in "\n<>":
        return words.read_regex(source)
    outer = source.extglob
    source.extglob = outer or (operator in _PATTERN_MATCHES and not source.zsh)
    right = _read_operand(source)
    source.extglob = outer
    return right


def _read_operand(source: Source) -> Word:
    if peek_bare_word(source) == "]]" or redirections.match_start(source):
        raise unexpected(source, "a word")
    return words.expect_word(source)


# Each is called after its keyword, with the position of that keyword.
_READERS: dict[str, Callable[[Source, int], Command]] = {
    "{": lambda source, _: _read_group(source),
    "if": lambda source, _: _read_if(source),
    "while": lambda source, _: _read_while(source, until=False),
    "until": lambda source, _: _read_while(source, until=True),
    "for": lambda source, start: _read_for(source, start, select=False),
    "select": lambda source, start: _read_for(source, start, select=True),
    "case": _read_case,
    "[[": _read_conditional,
}
