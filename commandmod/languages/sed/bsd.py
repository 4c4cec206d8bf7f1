"""Where BSD's sed reads a script in another way than GNU's."""

from __future__ import annotations

import re

from commandmod.languages.effort import GaveUp, Invalid
from commandmod.languages.posix_regex import is_portable
from commandmod.languages.sed.parser import Address, Command, Line, Parser, Regex, Script

_COMMANDS = "{}#:=abcdDgGhHilnNpPqrstwxy"
_LONGEST_LINE = 2000  # of a script; it takes the rest of a longer one for another line


class BsdParser(Parser):
    label_ends = "\n"
    command_ends = "\n;"
    substitution_flags = "iI"

    def parse(self) -> None:
        if any(len(line.encode(errors="replace")) > _LONGEST_LINE for line in self.text.split("\n")):
            raise Invalid("a line that is too long")
        super().parse()

    def _address(self) -> Address | None:
        start, address = self.index, super()._address()
        written = self.text[start : self.index].strip()
        if isinstance(address, Line) and not re.fullmatch(r"\$|\+?[1-9][0-9]*", written):
            raise Invalid("a step, or line 0")
        if isinstance(address, Regex) and (len(address.flags) > 1 or written.endswith(("M", " I", "\tI"))):
            raise Invalid("a flag other than `I`")
        return address

    def _arguments(self, command: Command) -> Command:
        if command.name not in _COMMANDS:
            raise Invalid(f"an unknown command `{command.name}`")
        if command.last and command.name in "air=":
            raise Invalid("a range where one address belongs")
        if command.name in "ql" and self._skip().isdigit():
            raise Invalid("extra characters after a command")
        return super()._arguments(command)

    def _text(self, *, required: bool) -> str:
        if not self._accept("\\") or not self._accept("\n"):
            raise Invalid("a text that does not start on the line after a backslash")
        return self._escaped_line()

    def _substitution(self, command: Command) -> Command:
        if self._peek() == "\\":
            raise Invalid("a backslash as a delimiter")
        command = super()._substitution(command)
        if command.substitution and command.substitution.occurrence > 1 and "g" in command.substitution.flags:
            raise Invalid("both a number and `g`")
        return command


def check_portable(script: Script, text: str, *, extended: bool) -> None:
    """Raise `GaveUp` unless its patterns and texts mean to BSD's sed what they do to GNU's."""
    if text.startswith("#n") and not script.quiet:
        raise GaveUp("a comment that turns printing off")
    for command in script.commands:
        for regex in (command.first, command.last, command.substitution and command.substitution.regex):
            if isinstance(regex, Regex) and not is_portable(regex.source, extended=extended, escapes="nrt"):
                raise GaveUp("a pattern with GNU's extensions")
        written = command.substitution.replacement if command.substitution else ""
        if any(each.isalnum() and each not in "123456789nrt" for each in re.findall(r"(?s)\\(.)", written)):
            raise GaveUp("a replacement with GNU's escapes")
        if command.name in "aic" and re.search(r"\\\w|(?:^|\n)[ \t]|\\$", command.text):
            raise GaveUp("a text with escapes or indentation")
        if command.name == "y" and re.search(r"\\[^n\\]", command.text + command.other):
            raise GaveUp("`y` with GNU's escapes")
