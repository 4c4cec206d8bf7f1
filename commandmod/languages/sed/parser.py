"""Reads a sed script as GNU sed does. Patterns and texts stay as written until it runs."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from commandmod.languages.effort import Invalid, check_length
from commandmod.languages.posix_regex import bracket_end
from commandmod.model.tuples import NamedTuple

_BLANK = " \t"
_SPACE = " \t\n\r\v\f"
_DIGITS = "0123456789"
_MOST_DIGITS = 18
_SHORT = 200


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


def parse_script(text: str, dialect: Callable[[str], Parser] | None = None) -> Script:
    """A script that sed refuses has an `error`."""
    check_length(text)
    return (_parse_short if len(text) <= _SHORT else _parse)(text, dialect or Parser)


def _parse(text: str, dialect: Callable[[str], Parser]) -> Script:
    parser = dialect(text)
    error = None
    try:
        parser.parse()
    except Invalid as invalid:
        error = str(invalid)
    quiet = text == "#n" or text.startswith("#n\n")
    return Script(tuple(parser.commands), quiet, tuple(parser.writes), tuple(parser.reads), error)


_parse_short = lru_cache(maxsize=256)(_parse)  # a loop, or an agent paging through files, brings the same script again


class Parser:
    label_ends = _SPACE + ";}#"
    command_ends = "\n;}#"
    substitution_flags = "iImMe"  # that may be given twice

    def __init__(self, text: str) -> None:
        self.text, self.index = text, 0
        self.commands: list[Command] = []
        self.writes: dict[str, None] = {}
        self.reads: dict[str, None] = {}
        self.blocks: list[int] = []

    def parse(self) -> None:
        while self._skip(_SPACE + ";"):
            self.commands.append(self._command())
        if self.blocks:
            raise Invalid("an unmatched `{`")
        labels = {command.text: index for index, command in enumerate(self.commands) if command.name == ":"}
        for index, command in enumerate(self.commands):
            if command.name in "btT":
                if command.text and command.text not in labels:
                    raise Invalid(f"no label `{command.text}`")
                self.commands[index] = command._replace(number=labels.get(command.text, len(self.commands)))

    def _peek(self) -> str:
        return self.text[self.index : self.index + 1]

    def _take(self) -> str:
        character = self._peek()
        self.index += len(character)
        return character

    def _skip(self, characters: str = _BLANK) -> str:
        """Move past these, and give the character after them."""
        while (character := self._peek()) and character in characters:
            self.index += 1
        return character

    def _accept(self, character: str) -> bool:
        found = self._skip() == character
        self.index += found
        return found

    def _until(self, ends: str) -> str:
        start = self.index
        while self._peek() not in ends:
            self.index += 1
        return self.text[start : self.index]

    def _number(self) -> int:
        self._skip()
        start = self.index
        self._skip(_DIGITS)
        return int(self.text[start : self.index].lstrip("0")[:_MOST_DIGITS] or 0)

    def _address(self) -> Address | None:
        character = self._skip()
        if character in ("/", "\\"):
            self.index += character == "\\"
            source, flags = self._delimited(self._take(), regex=True), ""
            while self._skip() in ("I", "M"):
                flags += self._take().lower()
            return Regex(source, flags)
        if character and character in _DIGITS:
            return Line(self._number(), self._number() if self._accept("~") else 0)
        if character in ("+", "~"):
            self.index += 1
            return Line(0, self._number(), character)
        return LAST if self._accept("$") else None

    def _command(self) -> Command:
        first, last = self._address(), None
        if first and self._accept(",") and not (last := self._address()):
            raise Invalid("an unexpected `,`")
        negated = self._accept("!")
        self._skip()
        command = Command(self._take(), first, last, negated)
        if isinstance(first, Line) and first.relative and first.step:
            raise Invalid("a range can't start with `+N` or `~N`")
        if first == Line(0) and not isinstance(last, Regex) and (last or command.name != "r"):
            raise Invalid("there is no line 0")
        if not command.name or (first and command.name in ":#}") or (last and command.name in "qQ"):
            raise Invalid("an address without a command that takes it")
        return self._arguments(command)

    def _arguments(self, command: Command) -> Command:
        name = command.name
        if name == "s":
            return self._substitution(command)
        if name in "aice":
            return command._replace(text=self._text(required=name != "e"))
        if name in ":btTv":
            self._skip()
            label = self._until(self.label_ends)
            if name == ":" and not label:
                raise Invalid("`:` lacks a label")
            return command._replace(text=label)
        if name in "rRwW":
            return command._replace(text=self._file(self.reads if name in "rR" else self.writes))
        if name == "#":
            self._until("\n")
            return command
        if name == "{":
            self.blocks.append(len(self.commands))
            return command
        if name == "}":
            if not self.blocks:
                raise Invalid("an unexpected `}`")
            opening = self.blocks.pop()
            self.commands[opening] = self.commands[opening]._replace(number=len(self.commands))
        elif name == "y":
            delimiter = self._take()
            command = command._replace(text=self._delimited(delimiter), other=self._delimited(delimiter))
        elif name in "qQlL":
            command = command._replace(number=self._number())
        elif name not in "=dDFgGhHnNpPxz":
            raise Invalid(f"an unknown command `{name}`")
        if self._skip() not in self.command_ends:
            raise Invalid("extra characters after a command")
        return command

    def _file(self, named: dict[str, None]) -> str:
        self._skip()
        name = self._until("\n").partition("\0")[0]
        if not name:
            raise Invalid("a missing file name")
        named[name] = None
        return name

    def _text(self, *, required: bool) -> str:
        """The text of `a`, `i` or `c`, with its backslashes."""
        if not self._skip() and required:
            raise Invalid("a missing text")
        if self._accept("\\") and self._peek() == "\n":
            self.index += 1
        elif self.text[self.index - 1 : self.index + 1] == "\\\\":  # `a\\`: the second one escapes nothing here
            self.index += 1
            return "\\" + self._escaped_line()
        return self._escaped_line()

    def _escaped_line(self) -> str:
        start = self.index
        while self._peek() not in "\n":
            if self._take() == "\\":
                self._take()
        return self.text[start : self.index]

    def _delimited(self, delimiter: str, *, regex: bool = False, replacement: bool = False) -> str:
        """Up to the delimiter, which loses the backslash that escapes it."""
        if delimiter == "\n" or not delimiter.isascii():
            raise Invalid("a newline or several bytes as a delimiter")
        pieces = []
        while (character := self._take()) != delimiter or not character:
            if character in "\n":
                raise Invalid("an unterminated command")
            if character == "\\":
                escaped = self._take()
                bare = escaped in (delimiter, "\n") and not (replacement and escaped == "&")
                character = escaped if bare else character + escaped
            elif character == "[" and regex:
                character = self._bracket()
            pieces.append(character)
        return "".join(pieces)

    def _bracket(self) -> str:
        start, end = self.index - 1, bracket_end(self.text, self.index - 1)
        if end < 0 or "\n" in self.text[start:end]:
            raise Invalid("an unterminated `[`")
        self.index = end
        return self.text[start:end]

    def _substitution(self, command: Command) -> Command:
        delimiter = self._take()
        source = self._delimited(delimiter, regex=True)
        replacement = self._delimited(delimiter, replacement=True)
        flags, occurrence, file = "", 0, ""
        while (flag := self._skip()) not in self.command_ends and not self.text.startswith("\r\n", self.index):
            if flag in _DIGITS:
                if occurrence or not (occurrence := self._number()):
                    raise Invalid("a bad number in `s`")
            elif self._take() == "w":
                file = self._file(self.writes)
            elif flag in self.substitution_flags or (flag in "gp" and flag not in flags):
                flags += flag.lower()
            else:
                raise Invalid("an unknown option to `s`")
        regex = Regex(source, "".join(flag for flag in flags if flag in "im"))
        return command._replace(text=file, substitution=Substitution(regex, replacement, occurrence or 1, flags))
