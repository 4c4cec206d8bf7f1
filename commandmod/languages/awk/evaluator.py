"""Runs the awk programs that only pick lines and fields, or substitute. Anything else raises `GaveUp`."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Mapping

from commandmod.languages.awk.parser import END, Token
from commandmod.languages.effort import Effort, GaveUp, Invalid
from commandmod.languages.matching import Alphabet, Pattern, Replacement, bounded, substitute
from commandmod.languages.posix_regex import translate

_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ENDS = (";", "\n", "}", "")
_MOST_TOKENS = 300

Test = Callable[[], bool]
Text = Callable[[], str]
Action = Callable[[], None]


def evaluate(tokens: list[Token], variables: Mapping[str, str], text: str, effort: Effort) -> str:
    """What the program prints for one input. `variables` are those set on the command line, such as FS."""
    if len(tokens) > _MOST_TOKENS or "\0" in text or any(name.isupper() for name in variables.keys() - {"FS", "OFS"}):
        raise GaveUp("an unusual program or input")
    machine = _Machine(variables, effort)
    machine.run(_Compiler(tokens, machine).rules(), text)
    return "".join(machine.printed)


def _recased(text: str, *, upper: bool) -> str:
    if not text.isascii():
        raise GaveUp("case depends on the locale")
    return text.upper() if upper else text.lower()


class _Machine:
    def __init__(self, variables: Mapping[str, str], effort: Effort) -> None:
        self.variables, self.effort = {"FS": " ", "OFS": " ", **variables}, effort
        self.line, self.number, self.size = "", 0, 0
        self.skipping = False
        self.printed: list[str] = []

    def run(self, rules: list[tuple[Test, list[Action]]], text: str) -> None:
        self.effort.spend(text.count("\n") * (1 + len(rules)))
        for line in text.removesuffix("\n").split("\n") if text else ():
            self.line, self.number, self.skipping = line, self.number + 1, False
            for test, actions in rules:
                for action in actions if not self.skipping and test() else ():
                    if not self.skipping:
                        action()

    def fields(self) -> list[str]:
        self.effort.spend(1 + len(self.line) // 64)
        separator = self.variables["FS"]
        if len(separator) != 1 or separator in "\\^t":
            raise GaveUp("fields that a pattern separates")
        if separator == " ":
            return re.findall("[^ \t\n]+", self.line)
        return self.line.split(separator) if self.line else []

    def field(self, number: int) -> str:
        return "".join(self.fields()[number - 1 : number]) if number else self.line

    def print(self, texts: list[Text]) -> None:
        self.printed.append(self.variables["OFS"].join([text() for text in texts] or [self.line]) + "\n")
        self.size = bounded(self.size + len(self.printed[-1]))

    def skip(self) -> None:
        self.skipping = True

    def replace(self, pattern: Pattern, replacement: Replacement, every: bool) -> None:
        result = substitute(pattern, replacement, self.line, every=every, empty="refuse")
        self.line = self.line if result is None else result


class _Compiler:
    """Turns tokens into functions over the machine's current line."""

    def __init__(self, tokens: list[Token], machine: _Machine) -> None:
        self.tokens, self.machine = tokens[::-1], machine

    def _peek(self) -> Token:
        return self.tokens[-1] if self.tokens else END

    def _take(self) -> Token:
        return self.tokens.pop() if self.tokens else END

    def _accept(self, *texts: str) -> bool:
        return self._peek().text in texts and bool(self._take())

    def _expect(self, text: str) -> None:
        if not self._accept(text):
            raise GaveUp(f"`{self._peek().text}` is not evaluated")

    def rules(self) -> list[tuple[Test, list[Action]]]:
        rules: list[tuple[Test, list[Action]]] = []
        while self.tokens:
            if self._accept("\n") or (rules and self._accept(";")):
                continue
            test = (lambda: True) if self._peek().text == "{" else self._any()
            if self._accept("{"):
                rules.append((test, self._block()))
            elif self._accept(";", "\n", ""):
                rules.append((test, [lambda: self.machine.print([])]))
            else:
                raise GaveUp("a pattern that is not evaluated")
        return rules

    def _block(self) -> list[Action]:
        actions = []
        while not self._accept("}"):
            if not self._accept(";", "\n"):
                actions.append(self._action())
                if self._peek().text not in _ENDS:
                    raise GaveUp("a statement that is not evaluated")
        return actions

    def _action(self) -> Action:
        name = self._take().text
        if name == "next":
            return self.machine.skip
        if name == "print":
            texts = [] if self._peek().text in _ENDS else [self._concatenation()]
            while self._accept(","):
                texts.append(self._concatenation())
            return lambda: self.machine.print(texts)
        if name not in ("sub", "gsub"):
            raise GaveUp(f"`{name}` is not evaluated")
        self._expect("(")
        pattern = self._pattern()
        self._expect(",")
        if (written := self._take().string) is None or "\\" in written:
            raise GaveUp("awks differ on backslashes in a replacement")
        self._expect(")")
        replacement = Replacement([0 if part == "&" else part for part in re.split("(&)", written)])
        return lambda: self.machine.replace(pattern, replacement, name == "gsub")

    def _concatenation(self) -> Text:
        texts = [self._text()]
        while self._peek().text not in (",", *_ENDS):
            texts.append(self._text())
        return lambda: "".join(text() for text in texts)

    def _text(self) -> Text:
        if self._accept("$"):
            number = self._number()
            return lambda: self.machine.field(number())
        if (name := self._peek().text) in ("toupper", "tolower"):
            self._take()
            self._expect("(")
            inner = self._text()
            self._expect(")")
            return lambda: _recased(inner(), upper=name == "toupper")
        token = self._peek()
        if (string := self.machine.variables.get(token.text, token.string)) is not None:
            self._take()
            return lambda: string
        count = self._number()
        return lambda: str(count())

    def _number(self) -> Callable[[], int]:
        text = self._take().text
        if text == "NR":
            return lambda: self.machine.number
        if text == "NF":
            return lambda: len(self.machine.fields())
        if not re.fullmatch("0|[1-9][0-9]{0,5}", text):
            raise GaveUp(f"`{text}` is not evaluated")
        return lambda: int(text)

    def _any(self) -> Test:
        alternatives = [[self._test()]]
        while (joiner := self._peek().text) in ("&&", "||"):
            self._take()
            if joiner == "||":
                alternatives.append([])
            alternatives[-1].append(self._test())
        return lambda: any(all(test() for test in tests) for tests in alternatives)

    def _test(self) -> Test:
        if (negated := self._accept("!")) or self._peek().kind == "regex":
            pattern = self._pattern()
            return lambda: pattern.occurs_in(self.machine.line) != negated
        if self._peek().text == "$":
            return self._field_test(self._text())
        left = self._number()
        if (compare := _COMPARISONS.get(self._peek().text)) is None:
            return lambda: bool(left())
        self._take()
        right = self._number()
        return lambda: compare(left(), right())

    def _field_test(self, field: Text) -> Test:
        sign = self._take().text
        if sign in ("~", "!~"):
            pattern = self._pattern()
            return lambda: pattern.occurs_in(field()) == (sign == "~")
        if sign not in ("==", "!=") or (string := self._take().string) is None:
            raise GaveUp("a comparison that may be of numbers, or depend on the locale")
        return lambda: (field() == string) == (sign == "==")

    def _pattern(self) -> Pattern:
        token = self._take()
        source = re.sub(r"\\(.)", lambda found: {"/": "/", "t": "\t"}.get(found[1], found[0]), token.text[1:-1])
        if (
            token.kind != "regex"
            or not source.isascii()
            or not source
            or re.search(r"\\[\w<>]|\{|[*+]\?|\[[^\]]*\\", source)
        ):
            raise GaveUp("a pattern on which awks differ")
        try:
            translation = translate(source, True)
        except Invalid as invalid:
            raise GaveUp(str(invalid)) from None
        if not translation.literal:  # mawk matches bytes, and gawk characters
            translation = translation._replace(alphabet=Alphabet.ASCII)
        return Pattern(translation, effort=self.machine.effort)
