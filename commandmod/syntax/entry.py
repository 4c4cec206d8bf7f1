"""The two ways in. Neither raises, whatever the text."""

from __future__ import annotations

import re

from commandmod.model.limits import NESTING
from commandmod.model.platform import Shell
from commandmod.syntax import arithmetic, commands, lists, substitutions
from commandmod.syntax.nodes import Command, CommandSubstitution, Script, SyntaxProblem, Word
from commandmod.syntax.source import Grammar, Job, LimitError, Source

_GRAMMAR = Grammar(commands.read_command, substitutions.read_expansion)


def parse_script(text: str, *, shell: Shell = "bash", extglob: bool = False, max_depth: int = NESTING) -> Script:
    """The lines that the shell would run, and the problem that would stop it, if any."""
    job = Job(text, max_depth, _GRAMMAR, zsh=shell == "zsh")
    source = Source(text, job, extglob)
    lines: list[Command] = []
    try:
        if "\0" in text:
            return _parse_with_nuls(source, lines)
        return lists.read_script(source, lines)
    except (LimitError, RecursionError) as error:
        return Script(tuple(lines), _limit_problem(source, error))


def parse_expression(text: str) -> Word:
    """The text as bash expands it for arithmetic. A fault in it becomes a substitution whose body has the error."""
    source = Source(text, Job(text, NESTING, _GRAMMAR), extglob=False)
    try:
        return arithmetic.read_expression(source)
    except (LimitError, RecursionError) as error:
        return Word((CommandSubstitution(Script((), _limit_problem(source, error))),), 0, len(text), None)


def _parse_with_nuls(source: Source, lines: list[Command]) -> Script:
    """On its input bash drops them, and as an argument the text ends at the first. So: every command, and a problem."""
    kept = source.excerpt(stretch.span() for stretch in re.finditer(r"[^\0]+|\Z", source.text))
    lists.read_script(kept, lines)
    return Script(tuple(lines), source.error("a NUL character", source.text.index("\0")).problem)


def _limit_problem(source: Source, error: LimitError | RecursionError) -> SyntaxProblem:
    return (error if isinstance(error, LimitError) else source.limit("on nesting")).problem
