"""The inside of `[[ … ]]`."""

from __future__ import annotations

from commandmod.syntax import heredocs, redirections, words
from commandmod.syntax.nodes import Condition, Conditional, Logic, Test, Word
from commandmod.syntax.source import Source
from commandmod.syntax.tokens import (
    expect,
    peek_bare_word,
    peek_operator,
    skip_blanks,
    take_bare_word,
    take_operator,
    unexpected,
)

_UNARY = frozenset(f"-{letter}" for letter in "abcdefghknoprstuvwxzGLNORS")
_PATTERN_MATCHES = frozenset(("=", "==", "!="))
_BINARY = _PATTERN_MATCHES | {"=~", "-nt", "-ot", "-ef", "-eq", "-ne", "-lt", "-le", "-gt", "-ge"}


def read_conditional(source: Source, start: int) -> Conditional:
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
    source.extglob = outer or operator in _PATTERN_MATCHES
    right = _read_operand(source)
    source.extglob = outer
    return right


def _read_operand(source: Source) -> Word:
    if peek_bare_word(source) == "]]" or redirections.match_start(source):
        raise unexpected(source, "a word")
    return words.expect_word(source)
