"""One command of a pipeline: which kind it is, simple commands, and the two kinds that give another a name."""

from __future__ import annotations

from commandmod.syntax import assignments, compounds, heredocs, lists, redirections, words
from commandmod.syntax.nodes import Assignment, Command, Coproc, Function, Literal, Redirect, Redirected, Simple, Word
from commandmod.syntax.patterns import Pattern, joined
from commandmod.syntax.source import Source
from commandmod.syntax.tokens import (
    METACHARACTERS,
    at_word,
    end_of_last_token,
    expect,
    peek_reserved,
    skip_blanks,
    take,
    take_bare_word,
    unexpected,
)

_EMPTY_PARENTHESES = Pattern(r"\((?:[ \t]|\\\n)*+\)")
_DECLARATIONS = frozenset(("declare", "typeset", "local", "export", "readonly"))
_TAKE_ARRAYS = _DECLARATIONS | {"alias", "eval", "let"}


def read_command(source: Source, reserved: str) -> Command:
    source.count()
    if reserved == "function":
        return _read_function_keyword(source)
    if reserved == "coproc":
        return _read_coproc(source)
    start = source.pos
    if source.zsh and take(source, _EMPTY_PARENTHESES):
        return _read_anonymous_function(source, start)
    if _starts_compound(source, reserved):
        return _read_compound(source)
    command = _read_simple(source)
    if source.peek() == "(" and len(command.words) == 1 and not command.assignments and not command.redirects:
        name = joined(source.text[start : end_of_last_token(source)])
        expect(source, "(")
        expect(source, ")")
        return _read_function_body(source, name)
    if source.zsh:
        from commandmod.syntax import zsh_commands

        return zsh_commands.without_precommands(command)
    return command


def _starts_compound(source: Source, reserved: str) -> bool:
    """Any other reserved word is taken for one too, and refused there. After a pipe, `time` is a program."""
    return source.peek() == "(" or reserved not in ("", "time")


def _read_compound(source: Source) -> Command:
    start = source.pos
    if source.zsh:
        from commandmod.syntax import zsh_commands

        command = zsh_commands.read_compound(source)
    else:
        command = compounds.read_compound(source)
    redirects = []
    while redirect := redirections.read_redirect(source):
        redirects.append(redirect)
    if not redirects:
        return command
    if at_word(source) and not source.zsh:  # not even `fi` or `}` may follow without a separator
        raise unexpected(source)
    return Redirected(command, tuple(redirects), source.locate(start), redirects[-1].end)


def _read_function_keyword(source: Source) -> Command:
    start = source.pos
    take_bare_word(source, "function")
    if source.zsh and (peek_reserved(source) == "{" or take(source, _EMPTY_PARENTHESES)):
        return _read_anonymous_function(source, start)
    name = words.read_name(source)
    skip_blanks(source)
    take(source, _EMPTY_PARENTHESES)
    return _read_function_body(source, name)


def _read_function_body(source: Source, name: str) -> Function:
    heredocs.skip_newlines(source)
    if source.zsh and not _starts_compound(source, peek_reserved(source)):
        return Function(name, _read_simple(source))
    return Function(name, _read_compound(source))


def _read_anonymous_function(source: Source, start: int) -> Command:
    from commandmod.syntax import zsh_commands

    return zsh_commands.call_at_once(source, _read_function_body(source, "").body, start)


def _read_coproc(source: Source) -> Coproc:
    """Only a compound command can be given a name: in `coproc a b`, `a` is the program."""
    take_bare_word(source, "coproc")
    if _starts_compound(source, peek_reserved(source)):
        return Coproc("COPROC", _read_compound(source))
    if redirections.match_start(source) or not at_word(source):
        return Coproc("COPROC", _read_simple(source))
    start = source.pos
    first = assignments.read_assignment_or_word(source, arrays=True, spaced=True)
    if isinstance(first, Word) and peek_reserved(source) in lists.CLOSING_WORDS:
        return Coproc("COPROC", Simple((), (first,), (), first.start, first.end))
    if isinstance(first, Word) and _starts_compound(source, peek_reserved(source)):
        if first.constant is None:
            raise source.error("a coprocess whose name is an expansion is not supported", start)
        return Coproc(first.constant, _read_compound(source))
    return Coproc("COPROC", _read_simple(source, first))


def _read_simple(source: Source, first: Assignment | Word | None = None) -> Simple:
    """Assignments, words and redirections in any order. `first` is one that the caller has had to read already."""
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
    if source.zsh and character == "}" and peek_reserved(source):
        return None
    if source.zsh and program is not None and words.at_group(source):
        return words.read_word(source)
    if not character or (character in METACHARACTERS and not (character in "<>" and at_word(source))):
        return None
    if program is None or program in _TAKE_ARRAYS:
        return assignments.read_assignment_or_word(source, arrays=arrays, spaced=arrays and program is None)
    return words.read_word(source)


def bare_text(word: Word) -> str:
    """The word's text if none of it is quoted or expanded, else ""."""
    return word.parts[0].text if len(word.parts) == 1 and isinstance(word.parts[0], Literal) else ""
