"""What starts with `$`, a backtick, `<(` or `>(`."""

from __future__ import annotations

import re

from commandmod.syntax import arithmetic, contexts, heredocs, lists, parameters, quoting
from commandmod.syntax.nodes import (
    Arithmetic,
    CommandSubstitution,
    Literal,
    Parameter,
    Part,
    ProcessSubstitution,
    Quoted,
    Script,
)
from commandmod.syntax.patterns import NAME, Pattern
from commandmod.syntax.source import Source
from commandmod.syntax.tokens import NUMBER_RANGE, expect, next_character, take

_PARAMETER_NAME = Pattern(rf"{NAME}|[0-9@*#?$!-]")


def read_expansion(source: Source, context: contexts.Context) -> Part:
    """From its first character."""
    opener = source.peek()
    if opener == "$":
        return _read_dollar(source, context)
    if opener == "`":
        return _read_backticks(source, in_double_quotes=context is contexts.DOUBLE_QUOTES)
    if source.zsh and (numbers := take(source, NUMBER_RANGE)):
        return Literal(numbers)
    return _read_process_substitution(source)


def _read_dollar(source: Source, context: contexts.Context) -> Part:
    character = next_character(source)
    if character == "(":
        return _read_dollar_parenthesis(source)
    if source.zsh:
        from commandmod.syntax import zsh_parameters

        if character == "{":
            return parameters.read_braced(source, zsh_parameters.read_inside, quoted=bool(context.escapable))
        if parameter := zsh_parameters.read_bare(source):
            return parameter
    if character == "{":
        return parameters.read_braced(source, parameters.read_inside, quoted=bool(context.escapable))
    if character == "[":
        source.pos += 1
        start = source.pos
        arithmetic.skip_to_closer(source, "[]")
        return Arithmetic(arithmetic.expression_between(source, start, source.pos - 1))
    if character == "'" and context.nests:
        return quoting.read_ansi_c_quotes(source)
    if character == '"' and context.nests and not source.zsh:
        return quoting.read_double_quotes(source)
    if name := take(source, _PARAMETER_NAME):
        return Parameter(name)
    return Quoted("$") if context.escapable else Literal("$")


def _read_dollar_parenthesis(source: Source) -> Part:
    """From the `(` of `$(`. Bash finds the end of `$((` by its brackets, and only then decides what it is."""
    if next_character(source) != "(":
        return CommandSubstitution(_read_commands(source))
    start = source.pos
    source.pos += 1
    arithmetic.skip_to_closer(source, "()")
    end = source.pos - 1
    if arithmetic.take_second_closer(source):
        return Arithmetic(arithmetic.expression_between(source, start + 1, end))
    return CommandSubstitution(_read_rest_late(source, start))


def _read_process_substitution(source: Source) -> ProcessSubstitution:
    direction = source.peek()
    next_character(source)
    if next_character(source) == "(":
        return ProcessSubstitution(direction, _read_rest_late(source, source.pos))
    return ProcessSubstitution(direction, _read_commands(source))


def _read_commands(source: Source) -> Script:
    """Up to and past the `)` of a substitution. Heredocs asked for outside it wait until it has ended."""
    outer_heredocs, outer_in_substitution = source.heredocs, source.in_substitution
    source.heredocs, source.in_substitution = [], True
    lines = lists.read_lines(source)
    expect(source, ")")
    source.heredocs = heredocs.carry_out(source, outer_heredocs)
    source.in_substitution = outer_in_substitution
    return Script(tuple(map(lists.as_command, lines)), None)


def _read_rest_late(source: Source, start: int) -> Script:
    arithmetic.skip_to_closer(source, "()")
    return _read_late(source.excerpt([(start, source.pos - 1)]))


def _read_late(excerpt: Source) -> Script:
    excerpt.descend()
    return lists.read_script(excerpt, [])


def _read_backticks(source: Source, *, in_double_quotes: bool) -> CommandSubstitution:
    """One level of backslashes is removed, and what remains is a script of its own."""
    start = source.pos + 1
    quoting.skip_backticks(source)
    end = source.pos - 1
    stretches = []
    for escape in re.compile(r'\\[$`\\\n"]' if in_double_quotes else r"\\[$`\\\n]").finditer(source.text, start, end):
        source.count()
        stretches.append((start, escape.start()))
        start = escape.end() if escape[0] == "\\\n" else escape.start() + 1
    return CommandSubstitution(_read_late(source.excerpt([*stretches, (start, end)])))
