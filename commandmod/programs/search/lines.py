"""Picks the lines of one file as grep and rg do, and formats them. Raises `GaveUp` unless the result is sure."""

from __future__ import annotations

import re
from collections.abc import Iterator

from commandmod.languages import perl_regex, posix_regex
from commandmod.languages.effort import Effort, GaveUp, Invalid
from commandmod.languages.matching import Alphabet, Pattern, Translation, bounded
from commandmod.model import values
from commandmod.programs.search.searching import Style, Wanted

_WORD = r"[\p{L}0-9_]"
_MOST_PATTERNS = 200


class Selector:
    def __init__(self, wanted: Wanted, effort: Effort) -> None:
        if len(wanted.patterns) > _MOST_PATTERNS:
            raise GaveUp("there are too many patterns")
        self.wanted, self.effort = wanted, effort
        self.patterns = [self._compile(pattern) for pattern in wanted.patterns]
        self.clues = [_clue(pattern, wanted) for pattern in wanted.patterns]

    def _compile(self, pattern: str) -> Pattern:
        wanted = self.wanted
        translation = _translation(pattern, wanted)
        if wanted.words and not wanted.whole_lines:
            unusual = wanted.syntax == "rust" or Pattern(translation, effort=self.effort).occurs_in("")
            if unusual and not re.fullmatch(r"\w+", pattern, re.ASCII):
                raise GaveUp("programs differ on what makes this match a whole word")
            source = f"(?<!{_WORD})(?:{translation.source})(?!{_WORD})"
            alphabet = min(translation.alphabet, Alphabet.LETTERS if wanted.posix else Alphabet.ASCII)
            translation = translation._replace(source=source, alphabet=alphabet, literal=False)
        return Pattern(translation, ignore_case=wanted.ignore_case and wanted.posix, effort=self.effort)

    def _may_match(self, text: str) -> bool:
        if self.wanted.ignore_case:
            text = text.upper().casefold()
        return any(clue in text for clue in self.clues)

    def selects(self, line: str) -> bool:
        whole = self.wanted.whole_lines
        found = self._may_match(line) and any(
            each.fullmatch(line) if whole else each.occurs_in(line) for each in self.patterns
        )
        return found != self.wanted.invert

    def search(self, text: str, style: Style, name: str | None) -> tuple[bool, str]:
        """Whether a line is selected, and what is printed. `name` is printed before each line, unless it is None."""
        lines: list[str] = []
        if self.wanted.invert or self._may_match(text):
            if "\0" in text or text.startswith(("\ufeff", "\udcff\udcfe", "\udcfe\udcff")):
                raise GaveUp("a binary file, or one with a byte order mark")
            self.effort.spend(text.count("\n") // 4)
            lines = text.removesuffix("\n").split("\n") if text else []
        chosen: list[int] = []
        most = style.most if style.mode in ("lines", "matches", "count") else min(1, style.most)
        for index, line in enumerate(lines):
            if len(chosen) < most and self.selects(line):
                chosen.append(index)
        if style.mode in ("lines", "matches"):
            return bool(chosen), self._listed(lines, chosen, style, name)
        if style.mode == "count":
            label = "" if name is None else name + (style.name_end or ":")
            return bool(chosen), f"{label}{len(chosen)}\n" if chosen or style.counts_none else ""
        listed = style.mode == ("with" if chosen else "without")
        return bool(chosen), f"{name}{style.name_end or chr(10)}" if listed else ""

    def _listed(self, lines: list[str], chosen: list[int], style: Style, name: str | None) -> str:
        if style.context and (style.mode == "matches" or len(chosen) == style.most):
            raise GaveUp("versions differ on context here")
        before, after = style.context or (0, 0)
        printed: list[str] = []
        selected, done, size = set(chosen), 0, 0
        for index in chosen:
            first = max(index - before, done)
            if style.context and printed and first > done:
                printed.append("--\n")
            done = max(done, min(index + after + 1, len(lines)))
            for number in range(first, done):
                mark = ":" if number in selected else "-"
                label = "" if name is None else name + (style.name_end or mark)
                label += f"{number + 1}{mark}" if style.numbered else ""
                for text in self._matches(lines[number]) if style.mode == "matches" else (lines[number],):
                    printed.append(f"{label}{text}\n")
                    size = bounded(size + len(printed[-1]))
        output = "".join(printed)
        if not output.isascii() and values.encode(output).decode(errors="replace") != output:
            raise GaveUp("a line that is not UTF-8 makes a file binary")
        return output

    def _matches(self, line: str) -> Iterator[str]:
        if len(self.patterns) != 1 or self.wanted.invert or self.wanted.whole_lines:
            raise GaveUp("-o with several patterns, -v or -x")
        start = 0
        while match := self.patterns[0].search(line, start):
            if not match[0]:
                raise GaveUp("programs differ on an empty match")
            yield match[0]
            start = match.end()


def _translation(pattern: str, wanted: Wanted) -> Translation:
    if wanted.fixed:
        pattern = re.sub(r"[\\.*\[^$]" if wanted.posix else r"[\\.*\[\]^$+?(){}|]", r"\\\g<0>", pattern)
    if not wanted.posix:
        return perl_regex.translate(pattern, "i" * wanted.ignore_case, rust=wanted.syntax == "rust")
    try:
        return posix_regex.translate(pattern, wanted.syntax == "extended" and not wanted.fixed, wanted.ignore_case)
    except Invalid as invalid:
        raise GaveUp(str(invalid)) from None


def _clue(pattern: str, wanted: Wanted) -> str:
    """Text that every match holds, so that most files and lines need no closer look."""
    runs = [pattern if wanted.fixed else ""]
    for token in () if wanted.fixed or "|" in pattern else re.findall(r"(?s)\\.?|.", pattern):
        if token[-1] in "*?+{":
            runs[-1] = runs[-1][:-1]
        if token[-1] in "({[" or token in (r"\x", r"\Q"):
            break
        if len(token) == 1 and token not in ".^$*?+":
            runs[-1] += token
        else:
            runs.append("")
    clue = max(runs, key=len)
    return clue.casefold() if wanted.ignore_case else clue
