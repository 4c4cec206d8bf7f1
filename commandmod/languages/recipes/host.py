"""What a reader of recipes may ask of the outside. Paths are absolute, and any text may hold `HOLE`."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from types import MappingProxyType
from typing import Protocol

from commandmod.languages.effort import Effort, GaveUp
from commandmod.model import limits
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome

HOLE = "\0"  # stands for unknown text; no command can hold this character


class Command(NamedTuple):
    code: str
    file: str  # that it is written in
    directory: str
    env: Mapping[str, str] = MappingProxyType({})
    shell: Sequence[str] = ("sh", "-c")  # the words before the code
    arguments: Sequence[str] = ("sh",)  # `$0` and on
    optional: bool = False  # it may be left out
    ignores_failure: bool = False


class Host(Protocol):
    directory: str  # where the tool was started
    effort: Effort  # shared by all the readers of a line

    def exists(self, path: str) -> Outcome: ...

    def is_file(self, path: str) -> bool:
        """The likeliest answer, for finding a file of recipes."""

    def is_executable(self, path: str) -> bool: ...

    def read(self, path: str) -> str:
        """The text, without a byte order mark. Raises `GaveUp` if that is unknown or too long."""

    def glob(self, directory: str, pattern: str, *, likely: bool = False) -> list[str]:
        """The matches, sorted, and spelled as the pattern is. `HOLE` stands for those that are in doubt.

        With `likely`, it gives the likeliest answer, and `**` is any number of folders other than `node_modules`.
        """

    def variable(self, name: str) -> str | None:
        """From the tool's environment. None if it is assumed to be unset there."""

    def run(self, command: Command) -> None:
        """Walk a command. If it may fail, all later ones are only possible. If it must, this does not return."""

    def run_file(self, path: str, arguments: Sequence[str], directory: str, env: Mapping[str, str]) -> None:
        """The same for an executable file."""

    def output(self, command: Command) -> str:
        """Walk a command, and give what it prints."""

    def may_stop(self, *, failing: bool = True) -> None:
        """The tool may give up here, so all later commands are only possible."""

    def parallel(self) -> AbstractContextManager[None]:
        """The commands of the block run in any order, and the failure of one may or may not stop the others."""

    def opaque(self, reason: str) -> None:
        """The tool also does something that we can't follow."""


class Budget:
    """Bounds the work of a reader, whose variables and recipes may refer to each other without end."""

    def __init__(self, effort: Effort) -> None:
        self._effort = effort
        self._depth = 0

    def spend(self, text: str = "") -> str:
        """Count one piece of work, and the text that it gives."""
        self._effort.spend(10 + len(text) // 8)
        return text

    def afford(self, characters: int) -> None:
        """Count text before it is made."""
        self._effort.spend(characters // 8)

    @contextmanager
    def deeper(self) -> Iterator[None]:
        if self._depth >= limits.NESTING:
            raise GaveUp("it is nested too deeply")
        self.spend()
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1


def resolve(directory: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(directory, path))


def interpreter(shebang: str) -> Sequence[str]:
    """The words that make the program of a `#!` line run code that is given as the next word."""
    words = shebang.removeprefix("#!").split()
    if words and posixpath.basename(words[0]) == "env":
        words = [word for word in words[1:] if word != "-S"]
    name = posixpath.basename(words[0]) if words else ""
    if name.rstrip("0123456789.") in ("sh", "bash", "dash", "zsh", "ksh", "python"):
        return (*words, "-c")
    if name in ("node", "bun", "ruby", "perl"):
        return (*words, "-e")
    raise GaveUp(f"it has code for {name or 'no program'}")
