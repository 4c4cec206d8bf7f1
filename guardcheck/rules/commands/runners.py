"""Commands that may hide in another program's words, as in `some-runner run npm publish`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from commandmod.model.event import Invocation
from commandmod.model.values import Value
from commandmod.parsing import parse
from commandmod.programs import catalog
from filemod.model import Forecast
from guardcheck.rules.unknowns import opaque_runs

_LONGEST_NAME = 256
_LONGEST_LINE = 4096
_MANUALS = ("man", "info", "tldr")  # their words name a command to read about
# What follows one of these is prose, or something to look for.
_PROSE = ("--title", "--body", "--message", "--description", "--notes", "--comment", "--subject", "--text", "--summary")
_TEXTS = frozenset({*_PROSE, "--search", "--query", "--grep", "--filter", "--testNamePattern", "-k", "-m"})
# After one of these, as a subcommand or an option, a declared program may run its words.
_RUNNING = frozenset({"run", "exec", "x", "dlx", "ssh", "shell", "debug", "command", "cmd", "entrypoint", "call", "c"})


def possible_runners(forecast: Forecast) -> list[Invocation]:
    opaque = (invocation for invocation, _ in opaque_runs(forecast))
    remote = (each for each in forecast.invocations if each.machine and not catalog.find(each.bin or ""))
    return [each for each in (*opaque, *remote) if each.bin not in _MANUALS]


def spelled_commands(runner: Invocation, guarded: Callable[[str], bool]) -> Iterator[tuple[str, Sequence[Value], bool]]:
    """Each guarded program among its words, the words that follow, and whether its name alone would be mere text.

    It would be among the operands of a declared program, as in `npm install pip`, until a word such as `exec`.
    """
    words = (runner.words or runner.argv)[1:]
    in_text = catalog.find(runner.bin or "") is not None
    texts = {value for name, given in runner.flags.items() if in_text and name not in _RUNNING for value in given}
    for position, (before, word) in enumerate(pairwise(("", *words))):
        if not isinstance(word, str) or "\n" in word or word in texts or {before, word.partition("=")[0]} & _TEXTS:
            continue
        in_text = in_text and word != "--" and word.lstrip("-").partition("=")[0] not in _RUNNING
        if " " in word:
            line = word.partition("=")[2] if word.startswith("--") else word
            yield from ((*command, in_text) for command in _in_line(line, guarded))
        elif guarded(name := _program_name(word)):
            yield name, words[position + 1 :], in_text


def _in_line(line: str, guarded: Callable[[str], bool]) -> Iterator[tuple[str, Sequence[Value]]]:
    """As in `runner --command 'cd app && npm publish'`. Only a text that has a guarded program's name is parsed."""
    if len(line) <= _LONGEST_LINE and any(guarded(_program_name(word)) for word in re.findall(r"[\w./@-]+", line)):
        yield from ((each.bin, each.words[1:]) for each in parse(line).invocations if each.bin)


def is_known_to_run(runner: Invocation, name: str, forecast: Forecast) -> bool:
    """Whether that program is listed as well, and so is judged for itself."""
    inner = (run.index for run in runner.run.tree() if run.listed_as)
    return name != runner.bin and any(each is not None and forecast.invocations[each].bin == name for each in inner)


def _program_name(word: str) -> str:
    """A path such as `src/npm` is more likely a file to work on. A package runner may take a version after `@`."""
    if ("/" in word and "bin/" not in word) or len(word) > _LONGEST_NAME:
        return ""
    return word.rpartition("/")[2].partition("@")[0]
