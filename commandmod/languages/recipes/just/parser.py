"""Reads a justfile. Nothing is evaluated here."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable
from typing import TypeAlias

from commandmod.languages.effort import GaveUp
from commandmod.languages.recipes.host import HOLE, Budget
from commandmod.model.tuples import NamedTuple


class Operation(NamedTuple):
    """An operator, a function, `if`, a backtick (`` ` ``), or the variable (`$`) that its operand names."""

    name: str
    operands: tuple[Expression, ...]


Expression: TypeAlias = str | Operation


class Parameter(NamedTuple):
    name: str
    default: Expression | None
    variadic: str  # `+`, `*` or nothing
    exported: bool


class Dependency(NamedTuple):
    name: str
    arguments: list[Expression]


class Recipe(NamedTuple):
    name: str
    parameters: list[Parameter]
    before: list[Dependency]
    after: list[Dependency]
    lines: list[list[Expression]]
    attributes: dict[str, list[Expression]]
    file: str


class Justfile:
    """What a file and its imports declare."""

    def __init__(self) -> None:
        self.recipes: dict[str, list[Recipe]] = {}  # several, if they are for different systems
        self.aliases: dict[str, str] = {}
        self.variables: dict[str, Expression] = {}
        self.exported: set[str] = set()
        self.settings: dict[str, list[Expression]] = {}
        self.imports: list[tuple[str, bool]] = []  # each with whether it may be missing
        self.modules: dict[str, str | None] = {}  # each with its path, if that is given


_NAME = r"[A-Za-z_][\w-]*+"
_PATH = rf"{_NAME}(?:::{_NAME})*+"
_STRING = r"""[xf]?(?:'''.*?'''|\"\"\"(?:\\.|[^\\])*?\"\"\"|'[^']*+'|"(?:\\.|[^"\\])*+")"""
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\", "\n": ""}
_INLINE_SPACE = re.compile(r"(?:[ \t]|\\\n)*+")
_ANY_SPACE = re.compile(r"(?:\s|\\\n|#[^\n]*+)*+")


def parse(text: str, file: str, justfile: Justfile, budget: Budget) -> None:
    _Parser(text.replace("\r\n", "\n") + "\n", file, justfile, budget).items()


class _Parser:
    def __init__(self, text: str, file: str, justfile: Justfile, budget: Budget) -> None:
        self.text, self.file, self.justfile, self.budget = text, file, justfile, budget
        self.position = 0
        self.brackets = 0  # within them, a line end is only space

    def take(self, pattern: str) -> str:
        """The next token if it matches, or else nothing."""
        self.budget.afford(16)
        space = (_ANY_SPACE if self.brackets else _INLINE_SPACE).match(self.text, self.position)
        self.position = space.end() if space else self.position
        found = re.compile(pattern, re.DOTALL).match(self.text, self.position)
        self.position = found.end() if found else self.position
        return found[0] if found else ""

    def expect(self, pattern: str) -> str:
        if token := self.take(pattern):
            return token
        raise GaveUp(f"line {self.text.count(chr(10), 0, self.position) + 1} is not understood")

    def items(self) -> None:
        attributes: dict[str, list[Expression]] = {}
        while self.take(r"(?:\s|#[^\n]*+)++") or self.position < len(self.text):
            if self.position == len(self.text):
                break
            if self.take(r"\["):
                attributes |= self.attributes()
                continue
            if not self.declaration():
                self.recipe(attributes)
            attributes = {}

    def attributes(self) -> dict[str, list[Expression]]:
        found: dict[str, list[Expression]] = {}
        while not self.take(r"\]"):
            name = self.expect(_NAME)
            found[name] = self.listed(r"\)") if self.take(r"\(") else [self.value()] if self.take(":") else []
            self.take(",")
        return found

    def declaration(self) -> bool:
        justfile = self.justfile
        if self.take(rf"alias(?=[ \t]+{_NAME}[ \t]*:=)"):
            name, _ = self.expect(_NAME), self.expect(":=")
            justfile.aliases[name] = self.expect(_PATH)
        elif self.take(rf"set(?=[ \t]+{_NAME}[ \t]*(?::=|#|\n))"):
            name = self.expect(_NAME)
            justfile.settings[name] = self.setting()
        elif word := self.take(r"import\??(?=[ \t]*x?['\"])"):
            justfile.imports.append((self.string(self.expect(_STRING)), word.endswith("?")))
        elif self.take(rf"mod\??(?=[ \t]+{_NAME}[ \t]*(?:x?['\"]|#|\n))"):
            name = self.expect(_NAME)
            justfile.modules[name] = self.string(path) if (path := self.take(_STRING)) else None
        elif word := self.take(rf"(?:(?:export|eager)[ \t]+)?{_NAME}(?=[ \t]*:=)"):
            self.expect(":=")
            *modifiers, name = word.split()
            justfile.variables[name] = self.expression()
            justfile.exported.update([name] if "export" in modifiers else [])
        elif not self.take(rf"unexport[ \t]+{_NAME}(?=[ \t]*(?:#|\n))"):
            return False
        self.expect(r"(?:#[^\n]*+)?\n")
        return True

    def setting(self) -> list[Expression]:
        """No value is false."""
        if not self.take(":=") or self.take(r"true\b"):
            return ["true"]
        if self.take(r"false\b"):
            return []
        return self.listed(r"\]") if self.take(r"\[") else [self.expression()]

    def recipe(self, attributes: dict[str, list[Expression]]) -> None:
        self.take("@")
        name, parameters = self.expect(_NAME), []
        while not self.take(":"):
            variadic, exported, parameter = self.take("[+*]"), self.take(r"\$"), self.expect(_NAME)
            parameters.append(Parameter(parameter, self.value() if self.take("=") else None, variadic, bool(exported)))
        before = self.dependencies()
        after = self.dependencies() if self.take("&&") else []
        self.expect(r"(?:#[^\n]*+)?\n")
        recipe = Recipe(name, parameters, before, after, self.body(), attributes, self.file)
        self.justfile.recipes.setdefault(name, []).append(recipe)

    def dependencies(self) -> list[Dependency]:
        found = []
        while token := self.take(rf"\(|{_PATH}"):
            found.append(Dependency(self.expect(_PATH), self.listed(r"\)")) if token == "(" else Dependency(token, []))
        return found

    def body(self) -> list[list[Expression]]:
        lines: list[list[Expression]] = []
        indent = ""
        while self.text.startswith((" ", "\t", "\n"), self.position):
            self.budget.spend()
            line = self.text[self.position : self.text.index("\n", self.position)]
            if not line.strip():
                self.position += len(line) + 1
                lines += [[""]] if lines else []
                continue
            indent = indent or line.removesuffix(line.lstrip(" \t"))
            if not line.startswith(indent):
                raise GaveUp("the lines of a recipe are not indented alike")
            self.position += len(indent)
            lines.append(self.line())
        return lines

    def line(self) -> list[Expression]:
        pieces: list[Expression] = []
        while found := re.compile(r"\{\{\{\{|\{\{|\n").search(self.text, self.position):
            self.budget.spend()
            pieces.append(self.text[self.position : found.start()])
            self.position = found.end()
            if found[0] == "\n":
                break
            pieces.append("{{" if found[0] == "{{{{" else self.enclosed(r"\}\}"))
        return pieces

    # Expressions

    def expression(self) -> Expression:
        with self.budget.deeper():
            return self.chain(r"\|\|", lambda: self.chain("&&", self.comparison))

    def chain(self, operator: str, operand: Callable[[], Expression]) -> Expression:
        operands, name = [operand()], ""
        while token := self.take(operator):
            name = token
            operands.append(operand())
        return Operation(name, tuple(operands)) if name else operands[0]

    def comparison(self) -> Expression:
        left = self.sum()
        return Operation(name, (left, self.sum())) if (name := self.take("[=!][=~]")) else left

    def sum(self) -> Expression:
        pieces: list[Expression] = ["/", self.value()] if self.take("/") else [self.value()]
        while operator := self.take("[+/]"):
            pieces += ["/", self.value()] if operator == "/" else [self.value()]
        return Operation("+", tuple(pieces)) if len(pieces) > 1 else pieces[0]

    def value(self) -> Expression:
        if token := self.take(_STRING):
            return self.string(token)
        if token := self.take(r"```.*?```|`[^`]*+`"):
            return Operation("`", (_unindented(token[3:-3]) if token.startswith("```") else token[1:-1],))
        if self.take(r"\("):
            return self.enclosed(r"\)")
        name = self.expect(_NAME)
        if name == "if":
            return self.conditional()
        return Operation(name, tuple(self.listed(r"\)"))) if self.take(r"\(") else Operation("$", (name,))

    def conditional(self) -> Expression:
        with self.budget.deeper():
            test = self.enclosed(r"\{")
            then = self.enclosed(r"\}")
            self.expect(r"\s*else\b")
            if self.take(r"if\b"):
                return Operation("if", (test, then, self.conditional()))
            self.expect(r"\{")
            return Operation("if", (test, then, self.enclosed(r"\}")))

    def enclosed(self, end: str) -> Expression:
        self.brackets += 1
        inside = self.expression()
        self.expect(end)
        self.brackets -= 1
        return inside

    def listed(self, end: str) -> list[Expression]:
        found = []
        self.brackets += 1
        while not self.take(end):
            self.take(rf"{_NAME}[ \t]*=(?![=~])")  # an attribute's keyword
            found.append(self.expression())
            self.take(",")
        self.brackets -= 1
        return found

    def string(self, token: str) -> str:
        quoted = token.lstrip("xf")
        text = _unindented(quoted[3:-3]) if quoted.startswith(("'''", '"""')) else quoted[1:-1]
        if quoted.startswith('"'):
            text = re.sub(r"\\(u\{\w*\}|.)", lambda found: _ESCAPES.get(found[1], HOLE), text, flags=re.DOTALL)
        expands = ("{{" in text) if token[0] == "f" else token[0] == "x" and ("$" in text or text.startswith("~"))
        return HOLE if expands else text


def _unindented(text: str) -> str:
    return textwrap.dedent(text).removeprefix("\n")
