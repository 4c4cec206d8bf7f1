"""Commands that may hide in another program's words, as in `some-runner run npm publish`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from commandmod.model.event import Invocation, UnknownKind
from commandmod.model.values import Value
from commandmod.parsing import parse
from commandmod.programs import catalog
from filemod.model import Forecast
from guardcheck.rules.index import CommandIndex

_LONGEST_NAME = 256
_LONGEST_LINE = 4096
_MANUALS = ("man", "info", "tldr")  # their words name a command to read about
# What follows one of these is prose, or something to look for.
_PROSE = ("--title", "--body", "--message", "--description", "--notes", "--comment", "--subject", "--text", "--summary")
_TEXTS = frozenset({*_PROSE, "--search", "--query", "--grep", "--filter", "--testNamePattern", "-k", "-m"})


def possible_runners(forecast: Forecast) -> list[Invocation]:
    opaque = (each.invocation for each in forecast.unknowns if each.kind is UnknownKind.OPAQUE)
    remote = (each for each in forecast.invocations if each.machine and not catalog.find(each.bin or ""))
    return [each for each in (*opaque, *remote) if each and each.bin not in _MANUALS]


def spelled_commands(runner: Invocation, index: CommandIndex) -> Iterator[tuple[str, Sequence[Value]]]:
    """Each guarded program among its words, with the words that follow."""
    words = (runner.words or runner.argv)[1:]
    for position, word in enumerate(words):
        if not isinstance(word, str) or "\n" in word:
            continue
        if " " not in word:
            if name := _guarded_program(word, index):
                yield name, words[position + 1 :]
            continue
        if word.partition("=")[0] in _TEXTS or (position and words[position - 1] in _TEXTS):
            continue
        yield from _in_line(word.partition("=")[2] if word.startswith("--") else word, index)


def _in_line(line: str, index: CommandIndex) -> Iterator[tuple[str, Sequence[Value]]]:
    """As in `runner --command 'cd app && npm publish'`. Only a text that has a guarded program's name is parsed."""
    if len(line) <= _LONGEST_LINE and any(_guarded_program(word, index) for word in re.findall(r"[\w./@-]+", line)):
        yield from ((each.bin, each.words[1:]) for each in parse(line).invocations if each.bin)


def is_known_to_run(runner: Invocation, name: str, forecast: Forecast) -> bool:
    """Whether that program is listed as well, and so is judged for itself."""
    inner = (run.index for run in runner.run.tree() if run.listed_as)
    return name != runner.bin and any(each is not None and forecast.invocations[each].bin == name for each in inner)


def _guarded_program(word: str, index: CommandIndex) -> str | None:
    """A path such as `src/npm` is more likely a file to work on. A package runner may take a version after `@`."""
    if ("/" in word and "bin/" not in word) or len(word) > _LONGEST_NAME:
        return None
    name = word.rpartition("/")[2].partition("@")[0]
    return name if any(run.program != "*" for _, run in index.of_program(name)) else None
