"""zsh's short forms and precommand modifiers. Nearly all are other spellings of the nodes that bash has."""

from __future__ import annotations

import re

from commandmod.syntax import arithmetic, compounds, heredocs, lists, quoting, words
from commandmod.syntax.nodes import (
    Always,
    ArithmeticFor,
    Assignment,
    Command,
    For,
    Function,
    If,
    Literal,
    Part,
    Quoted,
    Sequence,
    Simple,
    While,
    Word,
)
from commandmod.syntax.patterns import NAME, Pattern
from commandmod.syntax.source import Source
from commandmod.syntax.tokens import (
    at_word,
    expect,
    peek_bare_word,
    peek_reserved,
    skip_blanks,
    take,
    take_bare_word,
    take_operator,
    unexpected,
)

_VARIABLE = Pattern(rf"{NAME}|[0-9]++")
_ANONYMOUS = "(anon)"  # as zsh calls it
_PRECOMMANDS = ("noglob", "nocorrect", "-")


def read_compound(source: Source) -> Command:
    keyword, start = peek_reserved(source), source.pos
    if keyword not in ("if", "while", "until", "for", "foreach", "repeat"):
        command = compounds.read_compound(source)
        if keyword == "{" and take_bare_word(source, "always"):
            return Always(command, _read_braces(source))
        return command
    take_bare_word(source, keyword)
    if keyword == "if":
        return _read_if(source)
    if keyword in ("while", "until"):
        return While(lists.read_body(source), _read_loop_body(source), keyword == "until")
    return _read_repeat(source, start) if keyword == "repeat" else _read_for(source, start, keyword)


def _read_braces(source: Source) -> Command:
    expect(source, "{")
    return compounds.read_until(source, "}")


def _read_if(source: Source) -> If:
    """`if …; then …; fi`, `if [[ … ]] { … } else { … }` or `if [[ … ]] command`."""
    branches: list[tuple[Command, Command]] = []
    braced = False
    while not branches or take_bare_word(source, "elif"):
        condition = lists.read_body(source)
        braced = peek_reserved(source) == "{"
        if not braced and not take_bare_word(source, "then"):
            return If((*branches, (condition, lists.read_sublist(source))), None)
        branches.append((condition, _read_braces(source) if braced else lists.read_body(source)))
    if not take_bare_word(source, "else"):
        otherwise = None
    elif braced:
        otherwise = _read_braces(source)
    else:
        otherwise = lists.read_body(source)
    if not braced:
        expect(source, "fi")
    return If(tuple(branches), otherwise)


def _read_loop_body(source: Source) -> Command:
    take_operator(source, ";")
    heredocs.skip_newlines(source)
    if take_bare_word(source, "do"):
        return compounds.read_until(source, "done")
    return _read_braces(source) if peek_reserved(source) == "{" else lists.read_sublist(source)


def _read_for(source: Source, start: int, keyword: str) -> For | ArithmeticFor:
    skip_blanks(source)
    if arithmetic.take_opener(source):
        return compounds.read_arithmetic_for(source, start, _read_loop_body)
    names: list[str] = []
    while (not names or peek_bare_word(source) not in ("in", "do")) and (name := take(source, _VARIABLE)):
        names.append(name)
    if not names:
        raise unexpected(source, "a name")
    heredocs.skip_newlines(source)
    items = None
    if take_bare_word(source, "in"):
        items = _read_words(source)
    elif take_operator(source, "("):
        items = _read_words(source)
        expect(source, ")")
    body = compounds.read_until(source, "end") if keyword == "foreach" else _read_loop_body(source)
    return For(names[0], items, body, False, *source.span(start, source.pos), tuple(names[1:]))


def _read_words(source: Source) -> tuple[Word, ...]:
    found = []
    while (at_word(source) or words.at_group(source)) and peek_bare_word(source) != "}":
        found.append(words.read_word(source))
    return tuple(found)


def _read_repeat(source: Source, start: int) -> ArithmeticFor:
    """A count down, in a variable of its own."""
    count, counter = words.expect_word(source), f"_repeat{source.locate(start)}"

    def expression(*parts: Part) -> Word:
        return Word(parts, count.start, count.end, None)

    setup, condition = expression(Quoted(f"{counter}="), *count.parts), expression(Quoted(f"{counter}-- > 0"))
    return ArithmeticFor(setup, condition, expression(), _read_loop_body(source), *source.span(start, source.pos))


def call_at_once(source: Source, body: Command, start: int) -> Sequence:
    """After the body of a function with no name come its arguments."""
    span = source.span(start, source.pos)
    name = Word((Quoted(_ANONYMOUS),), *span, _ANONYMOUS)
    return Sequence((Function(_ANONYMOUS, body), Simple((), (name, *_read_words(source)), (), *span)))


def without_precommands(command: Simple) -> Simple:
    """`noglob` amounts to quoting the wildcards. The others change nothing that we follow."""
    rest = command.words
    while rest[1:] and isinstance(first := rest[0], Word) and first.constant in _PRECOMMANDS:
        rest = tuple(map(_without_wildcards, rest[1:])) if first.constant == "noglob" else rest[1:]
    return command if rest is command.words else command._replace(words=rest)


def _without_wildcards(word: Word | Assignment) -> Word | Assignment:
    if isinstance(word, Assignment):
        return word
    parts: list[Part] = []
    for part in word.parts:
        if isinstance(part, Literal):
            texts = re.split(r"([][*?()|<>^#]+)", part.text)
            parts += (Quoted(text) if place % 2 else Literal(text) for place, text in enumerate(texts) if text)
        else:
            parts.append(part)
    return word._replace(parts=quoting.merged(parts))
