"""The extent of arithmetic. Bash matches brackets and quotes to find it, and reads the inside only when it runs."""

from __future__ import annotations

from commandmod.syntax import contexts, quoting
from commandmod.syntax.nodes import ArithmeticCommand, Word
from commandmod.syntax.patterns import Pattern
from commandmod.syntax.source import Source
from commandmod.syntax.tokens import take

# The last alternative never matches. Without it, Python before 3.11.5 keeps what a failed round has looked ahead at.
_UNREMARKABLE = Pattern(r"""(?:[^()\[\];'"`$\\]+|\\.?|\$·\$|\$(?!·(?:'|\((?!·\()))|(?!))*+""")
_OPENER = Pattern(r"\(·\(")
_SECOND_CLOSER = Pattern(r"·\)")


def skip_to_closer(source: Source, brackets: str) -> list[int]:
    """From inside a pair of brackets to just past the one that closes it. Gives the places of unquoted semicolons."""
    start = source.pos
    semicolons = []
    depth = 1
    while depth:
        source.count()
        take(source, _UNREMARKABLE)
        character = source.peek()
        if not character:
            raise source.unclosed(f"`{brackets[0]}`", start - 1)
        if character in "'\"`$":
            _skip_nested(source, character)
            continue
        if character == ";":
            semicolons.append(source.pos)
        elif character in brackets:
            depth += 1 if character == brackets[0] else -1
        source.pos += 1
    return semicolons


def _skip_nested(source: Source, opener: str) -> None:
    if opener == "'":
        quoting.skip_single_quotes(source)
    elif opener == "`":
        quoting.skip_backticks(source)
    else:
        # Whatever is parsed here is parsed again with the expression, so its heredocs must not wait twice.
        waiting, source.heredocs = source.heredocs, []
        source.descend()
        if opener == '"':
            quoting.read_double_quotes(source)
        else:
            source.job.grammar.read_expansion(source, contexts.WORD)
        source.depth -= 1
        source.heredocs = waiting


def take_opener(source: Source) -> bool:
    return bool(take(source, _OPENER))


def take_second_closer(source: Source) -> bool:
    return bool(take(source, _SECOND_CLOSER))


def expression_between(source: Source, start: int, end: int) -> Word:
    excerpt = source.excerpt([(start, end)])
    excerpt.descend()
    return read_expression(excerpt)


def read_expression(source: Source) -> Word:
    """All of the source."""
    parts = quoting.read_late(source, contexts.EXPRESSION)
    return Word(parts, *source.span(0, len(source.text)), quoting.plain_text(parts))


def read_command(source: Source) -> ArithmeticCommand | None:
    """`(( … ))`. None, with nothing read, where the parentheses open subshells, as in `((a); b)`."""
    start = source.pos
    if not take_opener(source):
        return None
    first = source.pos
    skip_to_closer(source, "()")
    last = source.pos - 1
    if take_second_closer(source):
        return ArithmeticCommand(expression_between(source, first, last), *source.span(start, source.pos))
    source.reread(source.pos - start)
    source.pos = start
    return None
