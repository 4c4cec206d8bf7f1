"""The one option scanner: clusters, attached values, `--name=value`, unique prefixes, `--`, and both orders."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from commandmod.model import values
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Value
from commandmod.programs.notation import Option, option_table

if TYPE_CHECKING:
    from commandmod.programs.declaration import Program


class Given(NamedTuple):
    """One option on the command line. An option with two values is given twice."""

    name: str  # the declared name, whichever spelling was used
    value: Value | None
    spelling: str  # without dashes
    role: str
    declared: bool
    position: int  # how many operands came before it


class Arguments:
    """A program's words, sorted into options and operands. Options are asked for by their declared names."""

    __slots__ = ("_names", "abbreviated", "given", "incomplete", "inner", "operands", "separator", "undeclared")

    def __init__(self) -> None:
        self.given: list[Given] = []
        self.operands: list[Value] = []
        self.separator: int | None = None  # how many operands came before `--`
        self.incomplete = False  # the last option lacks its value
        self.inner: Arguments | None = None  # see `scan_subcommand`
        self.undeclared: list[str] = []  # their spellings
        self.abbreviated = False  # an option was taken for the one declared option that starts so
        self._names: set[str] = set()

    def add(self, option: Given) -> None:
        self.given.append(option)
        self._names.add(option.name)
        if not option.declared:
            self.undeclared.append(option.spelling)

    def has(self, *names: str) -> bool:
        return not self._names.isdisjoint(names)

    def last(self, *names: str) -> str | None:
        """Which of these was given last, for options that override each other."""
        if self._names.isdisjoint(names):
            return None
        return next(option.name for option in reversed(self.given) if option.name in names)

    def values(self, *names: str) -> list[Value]:
        if self._names.isdisjoint(names):
            return []
        return [option.value for option in self.given if option.name in names and option.value is not None]

    def value(self, *names: str) -> Value | None:
        return None if self._names.isdisjoint(names) else next(reversed(self.values(*names)), None)

    def only(self, *names: str) -> bool:
        """Whether no option but these was given."""
        return self._names.issubset(names)


def scan_subcommand(program: Program, arguments: Arguments) -> Arguments:
    """The arguments of the subcommand that the first operand names. They are scanned once."""
    if arguments.inner is None:
        arguments.inner = scan(program, arguments.operands[1:])
    return arguments.inner


def scan(program: Program, words: Sequence[Value]) -> Arguments:
    """Sort the words after a program's name. One that starts with an unknown is not taken to be an option."""
    if not words or program.order == "none":
        found = Arguments()
        found.operands += words
        return found
    scanner = _Scanner(option_table(program.options), words)
    found = scanner.found
    stops = program.order == "first" or bool(program.subcommands)
    while scanner.index < len(words):
        word = words[scanner.index]
        start = word if isinstance(word, str) else word.prefix
        is_option = start[:1] == "-" and word != "-"
        if stops and not is_option:
            break
        scanner.index += 1
        if word == "--":
            found.separator = len(found.operands)
            break
        if not is_option:
            found.operands.append(word)
        elif start[:2] == "--" or start.partition("=")[0] in scanner.table:
            scanner.whole(word, start)
        else:
            scanner.cluster(word, start)
    found.operands += words[scanner.index :]
    return found


class _Scanner:
    __slots__ = ("found", "index", "table", "words")

    def __init__(self, table: Mapping[str, Option], words: Sequence[Value]) -> None:
        self.table, self.words, self.index, self.found = table, words, 0, Arguments()

    def whole(self, word: Value, start: str) -> None:
        """`--name`, `--name=value`, or a declared spelling with one dash."""
        spelling, equals, _ = start.partition("=")
        if (len(spelling) == 2 and spelling != "--") and (equals or not isinstance(word, str)):
            self.cluster(word, start)
            return
        attached = values.drop_prefix(word, len(spelling) + 1) if equals else None
        if spelling not in self.table:
            longer = {option: name for name, option in self.table.items() if name.startswith(spelling)}
            if len(longer) == 1 and spelling != "--":
                spelling, self.found.abbreviated = longer.popitem()[1], True
        self._add(spelling, self.table.get(spelling) if equals or isinstance(word, str) else None, attached)

    def cluster(self, word: Value, start: str) -> None:
        for index in range(1, len(start)):
            if start[index].isdecimal() and "-NUM" in self.table and "-" + start[index] not in self.table:
                digits = start[index:][: len(start[index:]) - len(start[index:].lstrip("0123456789"))] or start[index]
                self._record(self.table["-NUM"].name, digits, digits, "", declared=True)
                if index + len(digits) < len(start):
                    self.cluster("-" + start[index + len(digits) :], "-" + start[index + len(digits) :])
                break
            option = self.table.get("-" + start[index])
            if option and option.roles:
                self._add("-" + start[index], option, values.drop_prefix(word, index + 1) or None)
                return
            if option is None and start[index + 1 : index + 2] == "=":  # `-tags=x` is read as `-tags x` may be
                self._add("-" + start[index], None, values.drop_prefix(word, index + 2))
                return
            self._add("-" + start[index], option, None)
        if not isinstance(word, str):
            self._add("-…", None, None)

    def _add(self, spelling: str, option: Option | None, attached: Value | None) -> None:
        bare = spelling.lstrip("-")
        if option is None:
            self._record(bare, attached, bare, "", declared=False)
        elif not option.roles or option.optional:
            self._record(option.name, attached, bare, option.roles[0] if option.roles else "", declared=True)
        else:
            for role in option.roles:
                self._record(option.name, self._next() if attached is None else attached, bare, role, declared=True)
                attached = None

    def _next(self) -> Value | None:
        if self.index == len(self.words):
            self.found.incomplete = True
            return None
        self.index += 1
        return self.words[self.index - 1]

    def _record(self, name: str, value: Value | None, spelling: str, role: str, *, declared: bool) -> None:
        self.found.add(Given(name, value, spelling, role, declared, len(self.found.operands)))
