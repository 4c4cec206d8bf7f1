"""`name=value`, `name[index]+=value` and `name=(…)`."""

from __future__ import annotations

from commandmod.syntax import contexts, heredocs, quoting, redirections, words
from commandmod.syntax.nodes import Assignment, Element, Literal, Parameter, Part, Quoted, Word
from commandmod.syntax.patterns import NAME, Pattern
from commandmod.syntax.source import Source
from commandmod.syntax.tokens import METACHARACTERS, at_word, expect, take, unexpected

_TARGET = Pattern(rf"{NAME}(?=\[|\+·=|=)")
_SIGN = Pattern(r"·(?:\+·)?=·")


def read_assignment_or_word(source: Source, *, arrays: bool, spaced: bool) -> Assignment | Word:
    """`arrays` allows `=(…)`, and `spaced` blanks in a subscript. Bash allows each only in some places."""
    start = source.pos
    name = take(source, _TARGET)
    if not name:
        return words.read_word(source)
    read: list[Part] = [Literal(name)]
    index, sign = _read_subscript_and_sign(source, read, spaced)
    if not sign:
        return words.finish_word(source, read, start)
    value_start = source.pos
    value_parts: list[Part] = []
    if arrays and source.peek() == "(":
        elements = _read_elements(source, name)
        if _ends_word(source):
            return Assignment(name, index, sign == "+=", None, elements, *source.span(start, source.pos))
        value_parts = _spell_elements(elements)  # `a=(b)c` is plain text
    value = words.finish_word(source, value_parts, value_start)
    return Assignment(name, index, sign == "+=", value, (), *source.span(start, source.pos))


def as_word(assignment: Assignment) -> Word:
    """For `eval a=(b c)` and its like, which take the syntax of an assignment and receive a word."""
    parts: list[Part] = [Literal(assignment.name)]
    if assignment.index is not None:
        parts += [Literal("["), *assignment.index.parts, Literal("]")]
    parts.append(Literal("+=" if assignment.append else "="))
    parts += _spell_elements(assignment.elements) if assignment.value is None else assignment.value.parts
    whole = quoting.merged(parts)
    return Word(whole, assignment.start, assignment.end, quoting.constant_of(whole))


def _ends_word(source: Source) -> bool:
    end = source.pos
    while source.text.startswith("\\\n", source.pos):
        source.pos += 2
    ends = not source.peek() or (source.peek() in METACHARACTERS and not (source.peek() in "<>" and at_word(source)))
    source.pos = end
    return ends


def _read_subscript_and_sign(source: Source, read: list[Part], spaced: bool) -> tuple[Word | None, str]:
    """Also adds the subscript to `read`, since without a sign after it it is only the start of a word."""
    if source.peek() != "[":
        return None, take(source, _SIGN)
    source.pos += 1
    start = source.pos
    parts: list[Part] = []
    closed = words.read_to_closer(source, contexts.SUBSCRIPT if spaced else contexts.SUBSCRIPT_IN_WORD, "[]", parts)
    read += [Literal("["), *parts]
    if not closed:
        if spaced:
            raise source.unclosed("`[`", start - 1)
        return None, ""
    index = quoting.make_word(source, parts, start)
    read.append(Literal("]"))
    source.pos += 1
    return index, take(source, _SIGN)


def _read_elements(source: Source, name: str) -> tuple[Element, ...]:
    source.pos += 1
    elements = []
    heredocs.skip_newlines(source)
    while at_word(source):
        if redirections.match_start(source):
            raise unexpected(source, "`)`")
        elements.append(_read_element(source, name))
        heredocs.skip_newlines(source)
    expect(source, ")")
    return tuple(elements)


def _read_element(source: Source, name: str) -> Element:
    if source.peek() != "[":
        return Element(None, words.read_word(source))
    start = source.pos
    read: list[Part] = []
    key, sign = _read_subscript_and_sign(source, read, spaced=True)
    if not sign:
        return Element(None, words.finish_word(source, read, start))
    old_value: list[Part] = [Parameter(name, index=key, operator="-", braced=True)] if sign == "+=" else []
    return Element(key, words.finish_word(source, old_value, source.pos))


def _spell_elements(elements: tuple[Element, ...]) -> list[Part]:
    parts: list[Part] = [Quoted("(")]
    for position, (key, value) in enumerate(elements):
        if position:
            parts.append(Quoted(" "))
        if key is not None:
            parts += [Quoted("["), *key.parts, Quoted("]=")]
        parts += value.parts
    return [*parts, Quoted(")")]
