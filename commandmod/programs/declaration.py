"""How a program is declared."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Literal

from attrs import field, frozen

from commandmod.programs.notation import misspelt_roles

if TYPE_CHECKING:
    from commandmod.model.values import Outcome, Value
    from commandmod.programs.call import Call
    from commandmod.programs.scanner import Arguments


@frozen(cache_hash=True)
class Program:
    """A program's options and operands, and so what it does to files.

    >>> Program("render", options="-q --quiet, -o --output=WRITE, --theme=NAME", operands="READ...")  # doctest: +SKIP

    `options` are separated by commas, each with all its spellings. `=WORD` after the last one means that it takes a
    value, `[=WORD]` that it may have one attached, and `=WORD=WORD` that it takes two. `-NUM` allows `-5`.
    `operands` has a word for each; one of them may end in `...` to take as many as there are.
    These words are roles, and any other is plain text:

    | `READ`, `READ_TREE` | a file that is read; a file, or a directory with all that is in it |
    | `WRITE`, `APPEND` | a file that is written, with content that we don't know |
    | `EDIT`, `EDIT_TREE` | a file that may be rewritten; or any file in such a directory |
    | `REMOVE`, `REMOVE_TREE` | a file that is removed; a file, or a directory with all that is in it |
    | `COMMAND` | this operand and all after it are a command that it runs |

    A declared program does nothing else to files, unless it is `opaque`.
    """

    name: str  # several names for one program are separated by spaces
    options: str = ""
    operands: str = ""
    # Where options may stand: anywhere, as with GNU; only before the first operand; or it has none.
    order: Literal["anywhere", "first", "none"] = field(default="anywhere", kw_only=True)
    subcommands: tuple[Program, ...] = field(default=(), kw_only=True)  # any other one is opaque
    opaque: bool = field(default=False, kw_only=True)  # it does more than is declared
    summary: str = field(default="", kw_only=True)  # what is known of it, for the table of programs

    # The rest serves the built-in declarations, and may change.
    run: Callable[[Call], Outcome] | None = field(default=None, kw_only=True, repr=False)  # in place of the roles
    quiet: bool = field(default=False, kw_only=True, repr=False)  # prints nothing on success, unless --verbose
    # With its declared options, it only runs the project's tests, builds, linters or formatters: see `building.py`.
    builds: bool = field(default=False, kw_only=True, repr=False)
    # No undeclared option changes which files it writes, so one does not make its targets unknown.
    lenient: bool = field(default=False, kw_only=True, repr=False)
    # Declared options with which it does more than we report, by name; "*" if it always does. See `omissions.py`.
    omits: str = field(default="", kw_only=True, repr=False)
    # No word makes it run, read or write more, so a word that we don't know leaves it `complete`.
    inert: bool = field(default=False, kw_only=True, repr=False)
    supplements: bool = field(default=False, kw_only=True, repr=False)  # a policy's: see `supplements.py`
    # Options that its arguments amount to, for command rules: `git push origin +main` implies "force".
    implies: Callable[[Arguments], Iterable[str]] | None = field(default=None, kw_only=True, repr=False)
    # BSD's program of this name, where it differs. A `run` that serves both asks `call.bsd`.
    bsd: Program | None = field(default=None, kw_only=True, repr=False)
    # Of BSD's: whether words are written for GNU's program, where their options alone don't tell. See `makers.py`.
    misreads: Callable[[Sequence[Value]], bool] | None = field(default=None, kw_only=True, repr=False)
    _named: dict[object, Program] = field(factory=dict, init=False, repr=False, eq=False)

    def validate(self) -> None:
        """Raise `ValueError` if the declaration can't be read, and warn of a word that looks like a misspelt role."""
        if not self.name.split():
            raise ValueError("a program needs a name")
        for word, role in misspelt_roles(self.options, self.operands):
            warnings.warn(f"in {self.name}, {word} is no role, so it is text. Did you mean {role}?", stacklevel=3)
        for subcommand in self.subcommands:
            subcommand.validate()

    def subcommand(self, name: object) -> Program | None:
        if not self._named:
            self._named.update({name: each for each in reversed(self.subcommands) for name in each.name.split()})
        return self._named.get(name)
