"""Parses Python, also where it is newer than the interpreter that we run in."""

from __future__ import annotations

import ast
import re
import warnings

from commandmod.languages.inline import HOLE

_FILE_NAME = "<guarded inline code>"
_MOST_REPAIRS = 8
_START = r"""(?P<comment>\#[^\n]*)|(?P<prefix>(?<!\w)[a-zA-Z]{1,2})?(?P<quote>\"\"\"|'''|"|')"""
_PARAMETERS = r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]"
_NEWER = (
    (r"(?m)((?:^|[;:])[ \t]*)lazy[ \t]+(?=(?:import|from)\b)", r"\1"),
    (rf"(?m)((?:^|[;:])[ \t]*)type[ \t]+(\w+)[ \t]*(?:{_PARAMETERS})?[ \t]*=", r"\1\2 ="),
    (rf"\b((?:def|class)[ \t]+\w+)[ \t]*{_PARAMETERS}", r"\1"),
    (r"(?m)^([ \t]*except\*?)[ \t]+([\w.]+(?:[ \t]*,[ \t]*[\w.]+)+)[ \t]*:", r"\1 (\2):"),
)


def parse(code: str | bytes) -> ast.Module | None:
    """As it stands."""
    try:
        return _parse(code)
    except SyntaxError:
        return None


def parse_newer(code: str) -> ast.Module | None:
    """In the older syntax that means the same. A line that is still not understood is left out."""
    fields = _Fields(code)
    text = fields.take_out(0, "")[0]
    for pattern, older in _NEWER:
        text = re.sub(pattern, older, text)
    lines = text.split("\n")
    for _ in range(_MOST_REPAIRS):
        try:
            return fields.put_back(_parse("\n".join(lines)))
        except SyntaxError as error:
            if not 0 < (number := error.lineno or 0) <= len(lines):
                break
            lines[number - 1] = _repaired(lines[number - 1], error)
    return None


def _repaired(line: str, error: SyntaxError) -> str:
    column = (error.offset or 1) - 1
    if "comprehension" in error.msg and line[column:].startswith("*"):  # `[*x for x in y]`, whose items we don't know
        return f"{line[:column]}{HOLE} + {line[column:].lstrip('*')}"
    indent = line[: len(line) - len(line.lstrip())]
    return indent + (f"if {HOLE}:" if line.rstrip().endswith(":") else "pass")


def _parse(code: str | bytes) -> ast.Module:
    warnings.filterwarnings("ignore", module=_FILE_NAME)  # odd escapes in it are not ours to warn of
    try:
        return ast.parse(code, _FILE_NAME)
    except (ValueError, MemoryError, RecursionError) as error:
        raise SyntaxError from error


class _Fields(ast.NodeTransformer):
    """Since Python 3.12 the fields of an f-string may hold any quote, so a name stands in for each while we parse."""

    def __init__(self, code: str) -> None:
        self._code = code
        self._expressions: dict[str, str] = {}

    def take_out(self, index: int, ends: str) -> tuple[str, int]:
        """The code up to one of `ends` outside brackets and strings, and where that is."""
        code, start, depth = self._code, re.compile(_START), 0
        pieces: list[str] = []
        while index < len(code) and (depth or code[index] not in ends or code.startswith("!=", index)):
            if found := start.match(code, index):
                piece, index = ("", found.end()) if found["comment"] else self._string(found)
            else:
                piece, index = code[index], index + 1
                depth = max(0, depth + (piece in "([{") - (piece in ")]}"))
            pieces.append(piece)
        return "".join(pieces), index

    def _string(self, start: re.Match[str]) -> tuple[str, int]:
        code, index, quote = self._code, start.end(), start["quote"]
        prefix = (start["prefix"] or "").lower()
        formatted = prefix in ("f", "fr", "rf", "t", "tr", "rt")
        pieces = [prefix.replace("t", "f") + quote if formatted else start[0]]
        plain = re.compile(r"(?s)\\N\{[^}]*\}|\\[^{]|\{\{|.")
        while not code.startswith(quote, index) and (found := plain.match(code, index)):
            piece, index = self._field(index + 1) if formatted and found[0] == "{" else (found[0], found.end())
            pieces.append(piece)
        return "".join(pieces) + quote, index + len(quote)

    def _field(self, index: int) -> tuple[str, int]:
        expression, index = self.take_out(index, "}!:")
        name = f"{HOLE}{len(self._expressions)}"
        self._expressions[name] = expression
        return "{" + name, index

    def put_back(self, module: ast.Module) -> ast.Module:
        self.visit(module)
        return module

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id not in self._expressions:
            return node
        parsed = parse(f"({self._expressions[node.id]}\n)")
        match parsed and self.put_back(parsed).body:
            case [ast.Expr(value)]:
                return value
        return ast.Name(HOLE, ast.Load())
