"""Scripts, lines, `&&` and `||`, and pipelines."""

from __future__ import annotations

from collections.abc import Iterable

from commandmod.syntax import heredocs
from commandmod.syntax.nodes import (
    AndOr,
    Background,
    Command,
    Function,
    If,
    Literal,
    Pipeline,
    Redirect,
    Redirected,
    Script,
    Sequence,
    Simple,
    Word,
)
from commandmod.syntax.source import ParseError, Source
from commandmod.syntax.tokens import (
    end_of_last_token,
    peek_operator,
    peek_reserved,
    skip_blanks,
    take_bare_word,
    take_operator,
    unexpected,
)

CLOSING_WORDS = frozenset(("then", "elif", "else", "fi", "do", "done", "esac", "}", "end"))
_CLOSING_OPERATORS = frozenset((")", ";;", ";&", ";;&", "\n"))


def read_script(source: Source, lines: list[Command]) -> Script:
    """All of the source. Each complete line is added to `lines` at once, so the caller has them whatever is raised."""
    mentions_extglob = "extglob" in source.text and not source.zsh
    try:
        heredocs.skip_newlines(source)
        while source.peek():
            line = as_command(_read_line(source))
            if skip_blanks(source) not in ("", "\n"):
                raise unexpected(source)
            heredocs.end_line(source)
            lines.append(line)
            if mentions_extglob:
                source.extglob = _extglob_after(line, source.extglob)
            heredocs.skip_newlines(source)
    except ParseError as error:
        return Script(tuple(lines), error.problem)
    return Script(tuple(lines), None)


def read_lines(source: Source) -> list[list[Command]]:
    """The inside of a construct, up to whatever closes it."""
    source.descend()
    lines = []
    heredocs.skip_newlines(source)
    while line := _read_line(source):
        lines.append(line)
        if not heredocs.skip_newlines(source):
            break
    source.depth -= 1
    return lines


def read_body(source: Source, *, may_be_empty: bool = False) -> Command:
    body = [command for line in read_lines(source) for command in line]
    if not (body or may_be_empty or source.zsh):
        raise unexpected(source, "a command")
    return as_command(body)


def read_sublist(source: Source) -> Command:
    """Pipelines joined by `&&` and `||`: the body of one of zsh's short forms."""
    source.descend()
    command = _read_and_or(source, peek_reserved(source))[0]
    source.depth -= 1
    return command


def as_command(sequence: list[Command]) -> Command:
    return sequence[0] if len(sequence) == 1 else Sequence(tuple(sequence))


def _read_line(source: Source) -> list[Command]:
    line: list[Command] = []
    while skip_blanks(source) and peek_operator(source) not in _CLOSING_OPERATORS:
        reserved = peek_reserved(source)
        if reserved in CLOSING_WORDS:
            break
        command, separator = _read_and_or(source, reserved)
        line.append(Background(command) if separator == "&" else command)
        if separator not in (";", "&"):
            break
        take_operator(source, separator)
    return line


def _read_and_or(source: Source, reserved: str) -> tuple[Command, str]:
    """Gives the operator that follows, too. `reserved`, here and below, is the reserved word that comes next, or ""."""
    first = _read_pipeline(source, reserved)
    rest = []
    while (operator := peek_operator(source)) in ("&&", "||"):
        take_operator(source, operator)
        heredocs.skip_newlines(source)
        rest.append((operator, _read_pipeline(source, peek_reserved(source))))
    return AndOr(first, tuple(rest)) if rest else first, operator


def _read_pipeline(source: Source, reserved: str) -> Command:
    start = source.pos
    prefixed = reserved in ("!", "time")
    negated = timed = False
    while reserved in ("!", "time"):
        source.count()
        take_bare_word(source, reserved)
        if reserved == "!":
            negated = not negated
        else:
            timed = True
            take_bare_word(source, "-p")
            take_bare_word(source, "--")
        reserved = peek_reserved(source)
    bare = prefixed and (not source.peek() or peek_operator(source) in (";", "\n"))
    stages = [] if bare else _read_stages(source, reserved)
    if len(stages) == 1 and not prefixed:
        return stages[0]
    return Pipeline(tuple(stages), negated, timed, *source.span(start, end_of_last_token(source)))


def _read_stages(source: Source, reserved: str) -> list[Command]:
    read_command = source.job.grammar.read_command
    stages = [read_command(source, reserved)]
    while (operator := peek_operator(source)) in ("|", "|&"):
        start = source.pos
        take_operator(source, operator)
        if operator == "|&":
            stages[-1] = _with_errors_piped(stages[-1], *source.span(start, source.pos))
        heredocs.skip_newlines(source)
        stages.append(read_command(source, peek_reserved(source)))
    return _with_pipes_named(stages) if source.zsh and stages[1:] else stages


def _with_pipes_named(stages: list[Command]) -> list[Command]:
    """For zsh's MULTIOS a pipe is a stage's first redirection: `a >file | b` is `a >&1 >file | b`."""
    for place, stage in enumerate(stages):
        if isinstance(stage, (Simple, Redirected)) and stage.redirects:
            pipes = [("<&", "0")] * (place > 0) + [(">&", "1")] * (place < len(stages) - 1)
            named = (_duplication(operator, None, number, stage.start, stage.start) for operator, number in pipes)
            stages[place] = stage._replace(redirects=(*named, *stage.redirects))
    return stages


def _duplication(operator: str, descriptor: int | None, number: str, start: int, end: int) -> Redirect:
    return Redirect(operator, descriptor, Word((Literal(number),), start, end, number), None, start, end)


def _with_errors_piped(command: Command, start: int, end: int) -> Command:
    redirect = _duplication(">&", 2, "1", start, end)
    if isinstance(command, (Simple, Redirected)):
        return command._replace(redirects=(*command.redirects, redirect))
    return Redirected(command, (redirect,), start, end)


def _extglob_after(command: Command, enabled: bool) -> bool:
    """Whether extglob is on once the command has run, taking every `shopt` that this shell may reach to be reached.

    It is the one option that changes the grammar. Bash parses a line before it runs it, so it counts from the next.
    """
    if isinstance(command, Simple):
        argv = [word.constant or "" for word in command.words if isinstance(word, Word)]
        if argv[:1] in (["builtin"], ["command"]):
            del argv[0]
        if argv[:1] == ["shopt"] and "extglob" in argv:
            flags = "".join(word for word in argv if word.startswith("-"))
            return "s" in flags if ("s" in flags) != ("u" in flags) else enabled
    for inner in _run_in_this_shell(command):
        enabled = _extglob_after(inner, enabled)
    return enabled


def _run_in_this_shell(command: Command) -> Iterable[Command]:
    if isinstance(command, Sequence):
        return command.commands
    if isinstance(command, AndOr):
        return (command.first, *(inner for _, inner in command.rest))
    if isinstance(command, If):
        branches = [inner for branch in command.branches for inner in branch]
        return branches if command.otherwise is None else (*branches, command.otherwise)
    if isinstance(command, Redirected):
        return (command.command,)
    return (command.body,) if isinstance(command, Function) else ()
