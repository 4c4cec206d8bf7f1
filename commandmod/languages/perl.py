"""Perl one-liners that only filter their input: substitutions, `print` and `next`, each perhaps with a condition.

Perl works on bytes, so the script and the text are held as Latin-1.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from commandmod.languages.effort import Effort, GaveUp
from commandmod.languages.matching import Case, Empty, Pattern, Replacement, bounded, substitute
from commandmod.languages.perl_regex import CONTROLS, translate
from commandmod.model.tuples import NamedTuple

_CLOSERS = {"(": ")", "{": "}", "[": "]", "<": ">"}
_DELIMITERS = "/|#!,:;~%@^+({[<"
# Code inside a pattern or a string: `(?{…})`, `@{[…]}`, `${\…}`, and subscripts.
_CODE = (
    r"\((?:\?\??|\*)\{|(?<!\\)(?:\\\\)*[$@](?:\{(?!\d+\})|(?!ENV\{\w+\})(?:[$#]?[\w:']++|[^\s\\|)])(?:->)?[\[{]|\w+->)"
)
_CODE += r"|\\\d(?:->)?[\[{]"  # in a replacement, `\1` is `$1`
_VARIABLE = r"(?<!\\)(?:\\\\)*(?:\$[^|)]|@[\w{$:])"
_REPLACEMENT = r"(?s)\\x[0-9a-fA-F]{2}|\\[0-9]+|\\.?|\$[1-9](?![0-9])|\$\{[1-9]\}|\$&|\$|@[\w{$:+-]|."
_MOST_CHARACTERS = 20_000


class Match(NamedTuple):
    pattern: str
    flags: str


class Statement(NamedTuple):
    verb: str  # "s", "tr", "print", "next" or "clear"
    match: Match = Match("", "")
    replacement: str = ""
    condition: Match | int | None = None  # a number is that of a line
    negated: bool = False


class Loop(NamedTuple):
    """How the switches feed the input to the script."""

    prints: bool  # -p, not -n
    slurps: bool = False  # -0777
    separator: str = "\n"  # -0
    chomps: bool = False  # -l


def parse_filter(script: bytes) -> list[Statement] | None:
    """None if the script may do anything else."""
    try:
        return _Parser(script.decode("latin-1")).parse() if len(script) <= _MOST_CHARACTERS else None
    except GaveUp:
        return None


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.index = text, 0

    def _accept(self, expression: str) -> re.Match[str] | None:
        found = re.compile(rf"\s*(?:{expression})", re.ASCII).match(self.text, self.index)
        self.index = found.end() if found else self.index
        return found

    def parse(self) -> list[Statement]:
        statements = []
        while not self._accept(r"[;\s]*\Z"):
            statements.append(self._condition(self._action()))
            if not self._accept(r";|\Z"):
                raise GaveUp("more follows a statement")
        return statements

    def _action(self) -> Statement:
        if found := self._accept(r"(print|next)\b"):
            return Statement(found[1])
        if self._accept(r"""\$_\s*=\s*(?:""|'')"""):
            return Statement("clear")
        if not (found := self._accept("s|tr|y")):
            raise GaveUp("an unknown statement")
        delimiter, pattern = self._quoted()
        if delimiter in _CLOSERS:
            self._accept("(?=[^#])")
        else:
            self.index -= 1
        replacement = self._quoted()[1]
        return Statement("s" if found[0].strip() == "s" else "tr", Match(pattern, self._flags()), replacement)

    def _condition(self, statement: Statement) -> Statement:
        if not (found := self._accept(r"(if|unless)\b\s*(!?)")):
            return statement
        negated = (found[1] == "unless") != bool(found[2])
        if not found[2] and (line := self._accept(r"\$\.\s*([=!])=\s*([1-9][0-9]{0,8})")):
            return statement._replace(condition=int(line[2]), negated=negated != (line[1] == "!"))
        if not self._accept("m|(?=/)"):
            raise GaveUp("an unknown condition")
        return statement._replace(condition=Match(self._quoted()[1], self._flags()), negated=negated)

    def _flags(self) -> str:
        found = re.compile("[gimsxodca]*").match(self.text, self.index)
        assert found
        self.index = found.end()
        return found[0]

    def _quoted(self) -> tuple[str, str]:
        opener = self.text[self.index : self.index + 1]
        if not opener or opener not in _DELIMITERS:
            raise GaveUp("an unusual delimiter")
        closer, depth, start = _CLOSERS.get(opener, opener), 1, self.index + 1
        for found in re.finditer(r"(?s)\\.|.", self.text[start:]):
            depth += -1 if found[0] == closer else found[0] == opener
            if not depth:
                body = self.text[start : start + found.start()]
                # An escaped delimiter loses its backslash, and may then be an operator or start a variable.
                if re.search(_CODE, body) or (opener in "|^+@" and "\\" + opener in body):
                    raise GaveUp("a string may hold code")
                self.index = start + found.end()
                return opener, body
        raise GaveUp("an unterminated string")


def compiles(statements: Sequence[Statement]) -> bool:
    """Whether Perl surely accepts their patterns."""
    matches = [each.match for each in statements if each.verb == "s"]
    matches += [each.condition for each in statements if isinstance(each.condition, Match)]
    try:
        for match in matches:
            _pattern(match, Effort())
    except GaveUp:
        return False
    return not any(each.verb == "tr" and set(each.match.flags) - set("cds") for each in statements)


def run_filter(statements: Sequence[Statement], loop: Loop, data: bytes, effort: Effort) -> bytes:
    """What it prints for one file. Raises `GaveUp` unless that is sure."""
    text = data.decode("latin-1")
    effort.spend(text.count(loop.separator))
    *ended, rest = [text] if loop.slurps else text.split(loop.separator)
    if (loop.slurps and not text) or (loop.chomps and (loop.slurps or loop.separator != "\n")):
        raise GaveUp("an unusual way to read the input")
    records = (ended if loop.chomps else [record + loop.separator for record in ended]) + ([rest] if rest else [])
    steps = [_Step(statement, effort) for statement in statements]
    printed, size = [], 0
    for number, record in enumerate(records, 1):
        for line in _printed(steps, record, number, loop.prints):
            printed.append(line + "\n" * loop.chomps)
            size = bounded(size + len(line))
    return "".join(printed).encode("latin-1")


class _Step:
    def __init__(self, statement: Statement, effort: Effort) -> None:
        self.verb, match, written, condition, self.negated = statement
        if self.verb == "tr" or (isinstance(condition, Match) and "g" in condition.flags):
            raise GaveUp("a statement that is not evaluated")
        self.condition = _pattern(condition, effort) if isinstance(condition, Match) else condition
        self.pattern = _pattern(match, effort) if self.verb == "s" else None
        self.replacement = _replacement(written)
        self.every = "g" in match.flags
        # After an empty match Perl looks for a longer one at the same place, which only these can give.
        self.backs_off = self.every and re.search(r"\||[*+?}]\?", match.pattern) is not None

    def applies(self, record: str, number: int) -> bool:
        if isinstance(self.condition, Pattern):
            return self.condition.occurs_in(record) != self.negated
        return self.condition is None or (self.condition == number) != self.negated

    def edit(self, record: str) -> str:
        if self.pattern is None:
            return ""
        empty: Empty = "refuse" if self.backs_off else "anywhere"
        result = substitute(self.pattern, self.replacement, record, every=self.every, empty=empty)
        return record if result is None else result


def _printed(steps: list[_Step], record: str, number: int, prints: bool) -> list[str]:
    printed = []
    for step in steps:
        if not step.applies(record, number):
            continue
        if step.verb == "next":
            break
        if step.verb == "print":
            printed.append(record)
        else:
            record = step.edit(record)
    return [*printed, record] if prints else printed


def _pattern(match: Match, effort: Effort) -> Pattern:
    quoted_variable = re.search(r"\\Q[^\\]*[$@]", match.pattern)
    if not match.pattern or set(match.flags) - set("gimsoa") or quoted_variable or re.search(_VARIABLE, match.pattern):
        raise GaveUp("a pattern that is empty, holds a variable or has unusual flags")
    return Pattern(translate(match.pattern, match.flags, bytewise=True), effort=effort)


def _replacement(written: str) -> Replacement:
    parts: list[str | int | Case] = []
    for token in re.findall(_REPLACEMENT, written):
        if token[0] == "$" and len(token) > 1:
            parts.append(0 if token == "$&" else int(token.strip("${}")))
        elif token[0] != "\\" and len(token) == 1 and token != "$":
            parts.append(token)
        elif token[0] != "\\" or len(token) == 1:
            raise GaveUp("a variable in a replacement")
        elif token[1] == "x" and len(token) == 4:
            parts.append(chr(int(token[2:], 16)))
        elif token[1:] in set("123456789"):
            parts.append(int(token[1]))
        elif token[1] in "ULEul":
            parts.append(Case(token[1]))
        elif token[1] in CONTROLS or not token[1].isalnum():
            parts.append(CONTROLS.get(token[1], token[1]))
        else:
            raise GaveUp(f"the escape {token}")
    if sum(isinstance(part, Case) and part is not Case.END for part in parts) > 1:
        raise GaveUp("Perl nests changes of case")
    return Replacement(parts)
