"""`${…}`."""

from __future__ import annotations

from collections.abc import Callable

from commandmod.syntax import contexts, quoting
from commandmod.syntax.nodes import BadSubstitution, Literal, Parameter, Part, Quoted, Word
from commandmod.syntax.patterns import NAME, Pattern, joined
from commandmod.syntax.source import Source
from commandmod.syntax.tokens import take

# `#` and `!` are names themselves in `${#}`, `${#-x}` and `${!:-x}`. `$` is not one where it opens an expansion.
_HEAD = Pattern(
    r"·(?P<prefix>#(?=·(?:[A-Za-z0-9_]|[@*#?$!-]·\}))|!(?=·[A-Za-z0-9_@*#?]))?·"
    rf"""(?P<name>(?P<variable>{NAME})|(?:[0-9]·)++|[@*#?!-]·|\$·(?![({{\['"$]))"""
)
_OPERATOR = Pattern(r"·(?::·[-=?+]|#·#|%·%|/·[/#%]|\^·\^|,·,|~·~|[-=?+#%/^,~:@*])?·")
_DEFAULTS = frozenset((":-", "-", ":=", "=", ":?", "?", ":+", "+"))
_TRANSFORMATIONS = frozenset("AaEKkLPQUu")


def read_braced(
    source: Source, read_head: Callable[[Source, bool], Parameter | BadSubstitution], *, quoted: bool
) -> Parameter | BadSubstitution:
    """From the `{`."""
    start = source.pos
    source.pos += 1
    source.descend()
    result = read_head(source, quoted)
    if source.peek() != "}":
        rest = read_operand(source, quoted)
        if not source.peek():
            raise source.unclosed("`${`", start - 1)
        result = _bad(result, rest)
    source.pos += 1
    source.depth -= 1
    return result


def read_inside(source: Source, quoted: bool) -> Parameter | BadSubstitution:
    head = _HEAD.match(source.text, source.pos)
    if head is None:
        return BadSubstitution(())
    source.pos = head.end()
    index = None
    if head["variable"] and source.peek() == "[":
        source.pos += 1
        index = read_balanced(source, contexts.INDEX, "[]", Literal)
        if source.peek() != "]":
            return BadSubstitution(index.parts)
        source.pos += 1
    operator = take(source, _OPERATOR)
    operand, second = read_operands(source, operator, quoted)
    written = operand if operand and operand.parts else None
    parameter = Parameter(joined(head["name"]), head["prefix"] or "", index, operator, written, second, braced=True)
    return parameter if _is_valid(parameter) else _bad(parameter, None)


def read_operands(source: Source, operator: str, quoted: bool) -> tuple[Word | None, Word | None]:
    if not operator:
        return None, None
    if operator == ":":
        first = read_balanced(source, contexts.OFFSET, "?:", Quoted)
    elif operator[0] == "/":
        first = read_pattern(source, may_start_with_slash=operator == "//")
    else:
        return read_operand(source, quoted and operator in _DEFAULTS), None
    if source.peek() != operator[0]:
        return first, None
    source.pos += 1
    return first, read_operand(source, quoted=operator == ":")


def read_operand(source: Source, quoted: bool) -> Word:
    start = source.pos
    parts: list[Part] = []
    quoting.read_parts(source, contexts.QUOTED_OPERAND if quoted else contexts.OPERAND, parts)
    return quoting.make_word(source, parts, start)


def read_pattern(source: Source, *, may_start_with_slash: bool) -> Word:
    start = source.pos
    parts: list[Part] = []
    if may_start_with_slash and source.peek() == "/":
        parts.append(Literal("/"))
        source.pos += 1
    quoting.read_parts(source, contexts.REPLACED_PATTERN, parts)
    return quoting.make_word(source, parts, start)


def read_balanced(source: Source, context: contexts.Context, pair: str, kind: type[Literal | Quoted]) -> Word:
    """Up to the first closer that no opener is waiting for: the `]` of an index, or the colon before a length."""
    start = source.pos
    parts: list[Part] = []
    waiting = 0
    while (stop := quoting.read_parts(source, context, parts)) == pair[0] or (stop == pair[1] and waiting):
        waiting += 1 if stop == pair[0] else -1
        parts.append(kind(stop))
        source.pos += 1
    return quoting.make_word(source, parts, start)


def _is_valid(parameter: Parameter) -> bool:
    operator, operand = parameter.operator, parameter.operand
    if parameter.index is not None and not parameter.index.parts:
        return False
    if parameter.prefix == "#":
        return not operator
    if operator == "@" and operand is not None:
        return operand.constant in _TRANSFORMATIONS
    if operator in ("@", "*"):
        return parameter.prefix == "!" and operand is None
    return operator != ":" or operand is not None or parameter.second is not None


def _bad(read: Parameter | BadSubstitution, rest: Word | None) -> BadSubstitution:
    """Keeps every part, so that no command inside is lost."""
    if isinstance(read, BadSubstitution):
        parts = [*read.parts, *(rest.parts if rest else ())]
    else:
        parts = [part for word in (read.index, read.operand, read.second, rest) if word for part in word.parts]
        parts += [read.inner] if read.inner else []
    return BadSubstitution(quoting.merged(parts))
