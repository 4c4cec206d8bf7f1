"""A client's script: SQL, among lines that are commands of the client's own (`\\i file`, `.read file`)."""

from __future__ import annotations

import re
from collections.abc import Iterable

from commandmod.languages.databases.sql import Session
from commandmod.languages.databases.statements import CHARACTERS, NOT_UNDERSTOOD, Statement, name_of, with_holes
from commandmod.model.actions import Does
from commandmod.model.values import Value
from commandmod.programs.call import Call
from grounding.decoding import without_mark

_OWN_LINE = {
    "postgres": re.compile(r"^[ \t]*(\\[a-z_+]+|\\[!?])(.*)$", re.MULTILINE | re.IGNORECASE),
    "sqlite": re.compile(r"^(\.[a-z]\w*)(.*)$", re.MULTILINE),
    "duckdb": re.compile(r"^(\.[a-z]\w*)(.*)$", re.MULTILINE),
    "mysql": re.compile(r"(^(?:source|system|\\[.!])(?= )|\\G$)(.*)$", re.MULTILINE | re.IGNORECASE),
    "tsql": re.compile(r"^[ \t]*(GO|:r)\b(.*)$", re.MULTILINE | re.IGNORECASE),
}
_SHOWING = re.compile(
    r"\\(?:d\w*\+?|l\+?|list|x|a|t|q|timing|conninfo|echo|pset|z|sf)|go|"
    r"\.(?:tables?|schema|fullschema|indexes|indices|databases|dump|headers?|mode|width|timer|print|nullvalue|quit|exit)"
)
_INCLUDING = ("\\i", "\\include", ".read", "source", "\\.", ":r")
_SHELLS = ("\\!", ".shell", ".system", "system")
_COPIED_ROWS = re.compile(r"(?<=FROM stdin;)\n.*?(?:^\\\.$|\Z)", re.DOTALL | re.MULTILINE)
_MOST_FILES = 20  # that the scripts of one run include


def statements(call: Call, dialect: str, scripts: Iterable[Value]) -> list[Statement]:
    reader = _Reader(call, dialect)
    for script in scripts:
        reader.read(script)
    return reader.session.statements


class _Reader:
    def __init__(self, call: Call, dialect: str) -> None:
        self.session = Session(dialect)
        self._call, self._own_line, self._files = call, _OWN_LINE.get(dialect), 0

    def read(self, script: Value) -> None:
        text = without_mark(with_holes(script))
        if len(text) > CHARACTERS:  # whole statements only, since a part of one can mean something else
            text = text[: text.rfind(";\n", 0, CHARACTERS) + 1]
            self.session.statements.append(NOT_UNDERSTOOD)
        text, start = _COPIED_ROWS.sub("", text.replace("\r\n", "\n")), 0
        for line in self._own_line.finditer(text) if self._own_line else ():
            self.session.read(text[start : line.start()])
            self._command(line[1], line[2].strip())
            start = line.end()
        self.session.read(text[start:])

    def _command(self, name: str, rest: str) -> None:
        session, plain = self.session, not {"`", "\\"} & set(rest)  # these bring in a shell, or another command
        name, argument = name if name == "\\G" else name.lower(), name_of(rest.rstrip(";").strip("'\""))
        if name in _INCLUDING and self._files < _MOST_FILES and not rest.startswith(("|", "'|", '"|')):
            self._files += 1
            self.read(self._call.read(argument).text())
            return
        if name in _SHELLS:
            self._call.run_shell(name_of(rest))
        elif name in ("\\c", "\\connect") and rest:
            session.database = name_of(rest.split()[0].strip('";'))
        if plain and (name == "\\G" or _SHOWING.fullmatch(name)) and isinstance(argument, str):
            session.statements.append(Statement(Does.READ, database=session.database))
        else:
            session.statements.append(NOT_UNDERSTOOD._replace(database=session.database))
