"""Runs a sed script. It raises `GaveUp` rather than give a result that might differ from GNU sed's."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from enum import Enum
from functools import lru_cache

from commandmod.languages.effort import Effort, GaveUp, Invalid
from commandmod.languages.matching import Case, Pattern, Replacement, Translation, bounded, substitute
from commandmod.languages.posix_regex import translate
from commandmod.languages.sed.parser import LAST, Address, Command, Line, Regex, Script
from commandmod.model.tuples import NamedTuple

_MOST_LINES = 500_000
_CONTROLS = {"a": "\a", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_BASES = {"x": 16, "o": 8, "d": 10}
_TOKEN = r"(?s)\\x[0-9a-fA-F]{1,2}|\\o[0-7]{1,3}|\\d[0-9]{1,3}|\\.?|&|[^\\&]+"


class Settings(NamedTuple):
    quiet: bool = False
    extended: bool = False
    end: str = "\n"  # of a line
    bsd: bool = False  # give up where BSD's sed goes another way, on a script that `bsd.check_portable` has passed


class Result(NamedTuple):
    output: str
    written: Mapping[str, str]  # by `w`
    status: int | None  # None unless it quit


def check(script: Script, extended: bool) -> None:
    """Raise `Invalid` if sed surely refuses the script, and `GaveUp` if it may."""
    if script.error:
        raise Invalid(script.error)
    for command in script.commands:
        regexes = (command.first, command.last, command.substitution and command.substitution.regex)
        for regex in regexes:
            if isinstance(regex, Regex) and regex.source:
                _translation(regex, extended)
            elif isinstance(regex, Regex) and regex.flags:
                raise Invalid("flags on an empty pattern")
        if command.substitution and (regex := command.substitution.regex).source:
            wanted = _replacement(command.substitution.replacement).highest_group
            if wanted > _translation(regex, extended).groups:
                raise Invalid("a reference to no group")
        elif command.name == "y":
            _transliteration(command.text, command.other)
        elif command.name in "aic":
            _text(command.text)
        elif command.name in "vL":
            raise GaveUp(f"versions of sed differ on `{command.name}`")


def evaluate(
    script: Script, inputs: Sequence[str], settings: Settings, files: Mapping[str, str], effort: Effort
) -> Result:
    """Run it on the inputs as one stream. `files` has the text of each file that the script reads."""
    check(script, settings.extended)
    if script.executes or script.uses("lFR") or (settings.end != "\n" and script.uses("aicr=")):
        raise GaveUp("a command that is not evaluated")
    if any(each.first == Line(0) and not each.last for each in script.commands) or "/dev/stdout" in script.writes:
        raise GaveUp("output that is out of the usual order")
    if sum(text.count(settings.end) for text in inputs) > _MOST_LINES:
        raise GaveUp("the input is too long")
    if settings.bsd and any(text[-1:] not in ("", "\n") for text in inputs) and _adds_lines(script, settings):
        raise GaveUp("the two seds differ on a line that has no newline")
    return _Machine(script, inputs, settings, files, effort).run()


def _adds_lines(script: Script, settings: Settings) -> bool:
    prints = script.uses("p") or any(each.substitution and "p" in each.substitution.flags for each in script.commands)
    once = settings.quiet and sum(each.name in "ps" for each in script.commands) == 1
    return bool(script.writes) or script.uses("aicr=gGhHxPnN") or (prints and not once)


class _Sink:
    """An output. A line that had no newline gets one only if more follows."""

    __slots__ = ("end", "owed", "pieces", "size")

    def __init__(self, end: str) -> None:
        self.end, self.owed, self.size = end, "", 0
        self.pieces: list[str] = []

    def text(self, text: str) -> None:
        self.size = bounded(self.size + len(text))
        self.pieces.append(self.owed + text)
        self.owed = ""

    def line(self, text: str, ended: bool) -> None:
        self.text(text + self.end if ended else text)
        self.owed = "" if ended else self.end


class _Range(Enum):
    WAITING = 0
    OPEN = 1
    CLOSED = 2


class _Cycle(Enum):
    """How the commands end for one line."""

    PRINT = 0
    DELETE = 1
    AGAIN = 2


class _Machine:
    def __init__(
        self, script: Script, inputs: Sequence[str], settings: Settings, files: Mapping[str, str], effort: Effort
    ) -> None:
        self.commands, self.files, self.effort = script.commands, files, effort
        self.quiet, self.extended, self.end = settings.quiet or script.quiet, settings.extended, settings.end
        self.lines: list[tuple[str, bool]] = []  # each with whether a newline ended it
        for text in inputs:
            *whole, rest = text.split(self.end)
            self.lines += [(line, True) for line in whole] + ([(rest, False)] if rest else [])
        self.bsd, self.number = settings.bsd, 0
        self.space, self.ended = "", True
        self.hold = ("", True)
        self.output = _Sink(self.end)
        self.sinks = {name: _Sink(self.end) for name in script.writes}
        self.appended: list[str] = []
        self.ranges = [_Range.OPEN if each.first == Line(0) else _Range.WAITING for each in self.commands]
        self.range_ends: dict[int, int] = {}
        self.visited: dict[int, int] = {}  # the line at which each range was last tested
        self.patterns: dict[Regex, Pattern] = {}
        self.last_pattern: Pattern | None = None
        self.replaced = False
        self.status: int | None = None

    def run(self) -> Result:
        while self.status is None and self.number < len(self.lines):
            self.space = self._read()
            while (cycle := self._cycle()) is _Cycle.AGAIN:
                self.effort.spend()
            if cycle is _Cycle.PRINT and not self.quiet:
                self.output.line(self.space, self.ended)
        self._flush()
        written = {name: "".join(sink.pieces) for name, sink in self.sinks.items()}
        return Result("".join(self.output.pieces), written, self.status)

    def _read(self) -> str:
        self._flush()
        line, self.ended = self.lines[self.number]
        self.number += 1
        self.replaced = False
        return line

    def _flush(self) -> None:
        while self.appended:
            self.output.text(self.appended.pop(0))

    def _cycle(self) -> _Cycle:
        index = 0
        while index < len(self.commands):
            command = self.commands[index]
            self.effort.spend(1 + len(self.space) // 1024)
            selected = self._selects(index, command) != command.negated
            if command.name == "{" and not selected:
                index = command.number
            elif selected and command.name in "btT":
                index = command.number if self._jumps(command.name) else index
            elif selected and command.name in "cdDnNqQ":
                if cycle := self._steer(index, command):
                    return cycle
            elif selected:
                self._edit(command)
            index += 1
        return _Cycle.PRINT

    def _jumps(self, name: str) -> bool:
        if name == "b":
            return True
        replaced, self.replaced = self.replaced, False
        return replaced == (name == "t")

    def _steer(self, index: int, command: Command) -> _Cycle | None:
        """Carry out a command that may end the cycle."""
        name = command.name
        if name in "nN":
            if self.number == len(self.lines):
                return _Cycle.DELETE if self.bsd and name == "N" else _Cycle.PRINT
            if name == "n" and not self.quiet:
                self.output.line(self.space, self.ended)
            self.space = self._read() if name == "n" else self.space + self.end + self._read()
            return None
        if name == "c" and self.bsd and command.last:
            raise GaveUp("the two seds differ on `c` at the edges of a range")
        if name in "qQ":
            self._quit(command)
        elif name == "c" and self.ranges[index] is not _Range.OPEN:
            self.output.text(_text(command.text))
        elif name == "D" and self.end in self.space:
            self.space = self.space.partition(self.end)[2]
            return _Cycle.AGAIN
        return _Cycle.DELETE

    def _quit(self, command: Command) -> None:
        self.status = command.number % 256
        if command.name == "Q":
            self.appended = []
            return
        if not self.quiet:
            self.output.line(self.space, self.ended)
        if self.output.owed:
            raise GaveUp("versions of sed differ on whether `q` adds a missing newline")

    def _edit(self, command: Command) -> None:
        match command.name:
            case "s":
                self._substitute(command)
            case "p" | "w":
                self.sinks.get(command.text, self.output).line(self.space, self.ended)
            case "P" | "W":
                head, end, _ = self.space.partition(self.end)
                self.sinks.get(command.text, self.output).line(head, bool(end) or self.ended)
            case "a":
                self.appended.append(_text(command.text))
            case "r":
                self.appended.append(self.files[command.text])
            case "i":
                self.output.text(_text(command.text))
            case "=":
                self.output.text(f"{self.number}\n")
            case "y":
                self.space = self.space.translate(_transliteration(command.text, command.other))
            case "z":
                self.space = ""
            case "g":
                self.space, self.ended = self.hold
            case "G" | "H" if self.ended != self.hold[1]:
                raise GaveUp("versions of sed differ on joining a line that has no newline")
            case "G":
                self.space += self.end + self.hold[0]
            case "h":
                self.hold = self.space, self.ended
            case "H":
                self.hold = self.hold[0] + self.end + self.space, self.hold[1]
            case "x":
                (self.space, self.ended), self.hold = self.hold, (self.space, self.ended)
        bounded(len(self.space) + len(self.hold[0]))

    def _substitute(self, command: Command) -> None:
        assert command.substitution
        regex, written, occurrence, flags = command.substitution
        replacement = _replacement(written)
        result = substitute(self._pattern(regex), replacement, self.space, first=occurrence, every="g" in flags)
        if result is not None:
            self.space, self.replaced = result, True
            if "p" in flags:
                self.output.line(result, self.ended)
            if command.text:
                self.sinks[command.text].line(result, self.ended)

    def _pattern(self, regex: Regex) -> Pattern:
        if regex.source:
            if regex not in self.patterns:
                translation = _translation(regex, self.extended)
                self.patterns[regex] = Pattern(translation, ignore_case="i" in regex.flags, effort=self.effort)
            self.last_pattern = self.patterns[regex]
        if self.last_pattern is None:
            raise GaveUp("an empty pattern before any other")
        return self.last_pattern

    def _matches(self, address: Address) -> bool:
        if isinstance(address, Regex):
            return self._pattern(address).occurs_in(self.space)
        if address == LAST:
            return self.number == len(self.lines)
        if address.relative:
            raise GaveUp("`+0` as a first address")
        distance = self.number - address.number
        return distance >= 0 and distance % address.step == 0 if address.step else distance == 0

    def _selects(self, index: int, command: Command) -> bool:
        first, last = command.first, command.last
        if first is None or last is None:
            return first is None or self._matches(first)
        numbered = any(isinstance(each, Line) and each != LAST for each in (first, last))
        if self.bsd and numbered and self.visited.get(index, 0) != self.number - 1:
            raise GaveUp("the two seds differ on a numbered range that misses a line")
        if self.bsd and self.range_ends.get(index) == self.number - 1 and self._matches(first):
            raise GaveUp("the two seds differ on whether a `+N` range opens again at once")
        self.visited[index] = self.number
        opening = self.ranges[index] is not _Range.OPEN
        if opening:
            # A numbered start that `n` or a jump has passed over still opens the range, once.
            start = _line_number(first)
            if not (self._matches(first) if start is None else self.ranges[index] is _Range.WAITING):
                return False
            if self.number < (start or 0):
                return False
            self.ranges[index] = _Range.OPEN
            if isinstance(last, Regex):
                return True
            if last.relative:
                past = self.number % last.step if last.relative == "~" and last.step else 0
                self.range_ends[index] = self.number + last.step - past
        end = self.range_ends.get(index, _line_number(last))
        if self._matches(last) if end is None else self.number >= end:
            self.ranges[index] = _Range.CLOSED
        if end is None or index in self.range_ends or self.number <= end:
            return True
        return opening and self._matches(first)


def _line_number(address: Address) -> int | None:
    plain = isinstance(address, Line) and address != LAST and not address.step and not address.relative
    return address.number if plain and isinstance(address, Line) else None


# What backslashes mean in patterns, replacements and texts


def _coded(token: str) -> str | None:
    """The character that an escape such as `\\t` or `\\x27` stands for."""
    if token[0] != "\\":
        return None
    if len(token) > 2:
        code = int(token[2:], _BASES[token[1]])
        if not 0 < code < 128 or chr(code) == "\\":
            raise GaveUp(f"the escape {token}")
        return chr(code)
    if token[1:] in "cdox":
        raise GaveUp(f"the escape {token}")
    return _CONTROLS.get(token[1])


def _translation(regex: Regex, extended: bool) -> Translation:
    if "m" in regex.flags:
        raise GaveUp("a pattern for several lines")
    pieces = []
    for token in re.findall(_TOKEN, regex.source):
        character = _coded(token)
        if character and character in "$()*+.?[]^{|}-:":
            raise GaveUp("versions of sed differ on an operator that is given by its code")
        pieces.append(character or token)
    return translate("".join(pieces), extended, "i" in regex.flags)


@lru_cache(maxsize=64)
def _replacement(written: str) -> Replacement:
    parts: list[str | int | Case] = []
    for token in re.findall(_TOKEN, written):
        if token == "&":
            parts.append(0)
        elif token[0] != "\\":
            parts.append(token)
        elif character := _coded(token):
            parts.append(character)
        elif token[1] in "0123456789":
            parts.append(int(token[1]))
        else:
            parts.append(Case(token[1]) if token[1] in "ULEul" else token[1])
    return Replacement(parts)


@lru_cache(maxsize=64)
def _text(written: str) -> str:
    """What `a`, `i` or `c` prints."""
    if not written or (written[0] == "\\" and written[1:2] != "\n"):
        raise GaveUp("versions of sed differ on a text that is empty or starts with a backslash")
    tokens = re.findall(_TOKEN, written)
    return "".join(_coded(token) or token.removeprefix("\\") for token in tokens) + "\n"


@lru_cache(maxsize=64)
def _transliteration(old: str, new: str) -> dict[int, int]:
    sides = []
    for written in (old, new):
        tokens = re.findall(_TOKEN, written)
        if not written.isascii() or any(each[0] == "\\" and each != "\\\\" and not _coded(each) for each in tokens):
            raise GaveUp("`y` with an unknown escape, or with characters that depend on the locale")
        sides.append("".join("\\" if token == "\\\\" else _coded(token) or token for token in tokens))
    if len(sides[0]) != len(sides[1]):
        raise Invalid("the strings of `y` differ in length")
    if len(set(sides[0])) != len(sides[0]):
        raise GaveUp("`y` names a character twice")
    return str.maketrans(*sides)
