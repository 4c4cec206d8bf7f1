"""A parsed sed script. Patterns and texts stay as written until it runs."""

from __future__ import annotations

from commandmod.model.tuples import NamedTuple


class Regex(NamedTuple):
    source: str  # empty for the one last used
    flags: str = ""


class Line(NamedTuple):
    """`N`, `FIRST~STEP`, or as the end of a range `+N` and `~N`."""

    number: int
    step: int = 0
    relative: str = ""


LAST = Line(-1)  # `$`

Address = Regex | Line


class Substitution(NamedTuple):
    regex: Regex
    replacement: str
    occurrence: int
    flags: str  # of "g", "p" and "e"


class Command(NamedTuple):
    name: str
    first: Address | None = None
    last: Address | None = None
    negated: bool = False
    text: str = ""  # a text, label or file name, or what `y` replaces
    other: str = ""  # what `y` replaces it with
    number: int = 0  # an exit status, or the index of the command that it jumps to
    substitution: Substitution | None = None


class Script(NamedTuple):
    commands: tuple[Command, ...]
    quiet: bool  # it starts with `#n`
    writes: tuple[str, ...]  # these files are emptied before any input is read
    reads: tuple[str, ...]
    error: str | None = None  # why sed refuses it. The files in `writes` have been emptied by then.

    def uses(self, names: str) -> bool:
        return any(command.name in names for command in self.commands)

    @property
    def executes(self) -> bool:
        return any(each.name == "e" or (each.substitution and "e" in each.substitution.flags) for each in self.commands)
