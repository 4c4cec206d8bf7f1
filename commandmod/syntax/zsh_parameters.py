"""zsh's parameters: `$a[1]`, `$f:h`, `$#a`, `${(f)…}` and `${${…}…}`. What we can't read is a `BadSubstitution`."""

from __future__ import annotations

import re

from commandmod.syntax import arithmetic, contexts, parameters, quoting
from commandmod.syntax.nodes import BadSubstitution, Literal, Parameter, Part, Word
from commandmod.syntax.patterns import NAME, Pattern, joined
from commandmod.syntax.source import Source
from commandmod.syntax.tokens import take

_BARE_HEAD = Pattern(rf"([=~^]*+)(#(?=[\w@*?-])|\+(?=\w))?({NAME}|[0-9]++|[@*#?$!-])")
_BARE_SUBSCRIPT = Pattern(r"""\[(?:[^\[\]"'\n]|\[[^\[\]"'\n]*+\])*+\]""")
_BARE_MODIFIER = Pattern(r""":[gwf]*+[aAcehlPqQrtu&]|:g?s([\w/#@%,.+=-])(?:(?!\1)[\w/.+-])++\1(?:(?!\1)[\w/.+-])*+"""
                         r"""(?:\1|(?![^\s;&|)"]))""")  # fmt: skip
_BARE_FAULT = Pattern(r"\[|:[gwf]*+[sFW][\w/.+-]*+")

_FLAGS = Pattern(r"\((?:[sj](.)(?:(?!\1).)*+\1|[^()])*+\)")
_SIGNS = Pattern(r"[=~^]*+")
_PREFIX = Pattern(r"""#(?=[\w@*"]|\$[({])|\+(?=\w)""")
_NAME = Pattern(rf"{NAME}|[0-9]++|[@*#?!-]|\$(?![({{])")
_NESTED = Pattern(r'\$[({]|"')
_MODIFIER = Pattern(r""":[ht][0-9]++|:[gwf]*+[aAcehlPqQrtu&]|:g?s([^\w\s])(?:(?!\1)[^\\$`'"}])++\1"""
                    r"""(?:(?!\1)[^\\$`'"}])*+\1?""")  # fmt: skip
_OPERATOR = Pattern(r"::=|:[-=?+#]|##|%%|/[#%]|/(?!/[#%])/?|[-=?+#%]|:(?=[\s\d$(])")


def read_bare(source: Source) -> Part | None:
    """From after the `$`. None if no parameter follows."""
    head = _BARE_HEAD.match(source.text, source.pos)
    if head is None:
        return None
    source.pos, name, index = head.end(), joined(head[3]), None
    if not name.isdecimal() and take(source, _BARE_SUBSCRIPT):
        index = arithmetic.expression_between(source, head.end() + 1, source.pos - 1)
    modifiers = _take_all(source, _BARE_MODIFIER)
    parameter = Parameter(name, head[2] or "", index, braced=True, flags=head[1], modifiers=modifiers)
    if not (name.isdecimal() and source.peek() == "[") and not modifiers[-1:] and take(source, _BARE_FAULT):
        return BadSubstitution((parameter,))
    return parameter


def read_inside(source: Source, quoted: bool) -> Parameter | BadSubstitution:
    """From after the `${`, up to the closing brace or to what we can't read."""
    flags = take(source, _FLAGS)[1:-1] + take(source, _SIGNS)
    prefix, name = take(source, _PREFIX), take(source, _NAME)
    inner = None if name else _read_nested(source, quoted)
    index = None
    while source.peek() == "[":
        if index is not None:  # a second subscript applies to what the first has chosen
            inner, name = Parameter(name, index=index, braced=True, inner=inner), ""
        source.pos += 1
        index = parameters.read_balanced(source, contexts.INDEX, "[]", Literal)
        if source.peek() != "]":
            return BadSubstitution(index.parts)
        source.pos += 1
    modifiers = _take_all(source, _MODIFIER)
    operator = "" if modifiers else take(source, _OPERATOR)
    operand, second = _read_operands(source, operator, quoted)
    parameter = Parameter(name, prefix, index, operator, operand, second, True, flags, modifiers, inner)
    modifies_slice = operator == ":" and second and re.match("[A-Za-z&]", quoting.plain_text(second.parts) or "")
    return BadSubstitution((parameter,)) if modifies_slice or not (name or inner or operator) else parameter


def _read_nested(source: Source, quoted: bool) -> Part | None:
    if not _NESTED.match(source.text, source.pos):
        return None
    if source.peek() == '"':
        return quoting.read_double_quotes(source)
    return source.job.grammar.read_expansion(source, contexts.QUOTED_OPERAND if quoted else contexts.OPERAND)


def _read_operands(source: Source, operator: str, quoted: bool) -> tuple[Word | None, Word | None]:
    if operator[:1] != "/":
        return parameters.read_operands(source, ":=" if operator == "::=" else operator, quoted)
    pattern = parameters.read_pattern(source, may_start_with_slash=False)
    if source.peek() != "/":
        return pattern, None
    source.pos += 1
    return pattern, parameters.read_operand(source, quoted)


def _take_all(source: Source, pattern: Pattern) -> tuple[str, ...]:
    """Each without its colon."""
    found = []
    while modifier := take(source, pattern):
        source.count()
        found.append(modifier[1:])
    return tuple(found)
