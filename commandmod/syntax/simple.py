"""Simple commands: assignments, words and redirections in any order."""

from __future__ import annotations

from commandmod.syntax import assignments, redirections, words
from commandmod.syntax.nodes import Assignment, Literal, Redirect, Simple, Word
from commandmod.syntax.source import Source
from commandmod.syntax.tokens import METACHARACTERS, at_word, skip_blanks, unexpected

_DECLARATIONS = frozenset(("declare", "typeset", "local", "export", "readonly"))
_TAKE_ARRAYS = _DECLARATIONS | {"alias", "eval", "let"}


def read_simple(source: Source, first: Assignment | Word | None = None) -> Simple:
    """`first` is its first item, if the caller had to read that to know what was coming."""
    if first is None and (first := words.read_plain_name(source)) and first.constant not in _TAKE_ARRAYS:
        return _read_arguments(source, first)
    prefix: list[Assignment] = []
    arguments: list[Word | Assignment] = []
    redirects: list[Redirect] = []
    program = ""
    arrays = True  # a redirection after the first word or assignment ends bash's watch for `=(`
    start = end = -1
    while item := first or _read_item(source, program if arguments else None, arrays):
        first = None
        if isinstance(item, Redirect):
            redirects.append(item)
            arrays = not (prefix or arguments)
        elif arguments:
            arguments.append(item if isinstance(item, Word) or program in _DECLARATIONS else assignments.as_word(item))
        elif isinstance(item, Assignment):
            prefix.append(item)
        else:
            arguments.append(item)
            program = bare_text(item)
        start, end = item.start if start < 0 else start, item.end
        if arguments and program not in _TAKE_ARRAYS and (plain := words.read_plain_words(source)):
            arguments += plain
            end = plain[-1].end
    if start < 0:
        raise unexpected(source, "a command")
    return Simple(tuple(prefix), tuple(arguments), tuple(redirects), start, end)


def _read_arguments(source: Source, name: Word) -> Simple:
    """The usual command: it starts with its program, which takes no assignments."""
    arguments = [name, *words.read_plain_words(source)]
    redirects: list[Redirect] = []
    end = source.pos
    while item := _read_item(source, "", False):
        if isinstance(item, Redirect):
            redirects.append(item)
        elif isinstance(item, Word):
            arguments.append(item)
        arguments += words.read_plain_words(source)
        end = source.pos
    return Simple((), tuple(arguments), tuple(redirects), name.start, end)


def _read_item(source: Source, program: str | None, arrays: bool) -> Redirect | Assignment | Word | None:
    character = skip_blanks(source)
    if character in redirections.FIRST_CHARACTERS and (redirect := redirections.read_redirect(source)):
        return redirect
    if not character or (character in METACHARACTERS and not (character in "<>" and at_word(source))):
        return None
    if program is None or program in _TAKE_ARRAYS:
        return assignments.read_assignment_or_word(source, arrays=arrays, spaced=arrays and program is None)
    return words.read_word(source)


def bare_text(word: Word) -> str:
    """The word's text if none of it is quoted or expanded, else ""."""
    return word.parts[0].text if len(word.parts) == 1 and isinstance(word.parts[0], Literal) else ""
