"""awk, with gawk's `-i inplace`."""

from __future__ import annotations

import re

from commandmod.languages import markers
from commandmod.languages.awk.parser import Token, reaches, tokenize, unescaped
from commandmod.languages.effort import Effort, GaveUp
from commandmod.languages.host import Reach, follow
from commandmod.model import content, values
from commandmod.model.content import Content
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.editors.in_place import edited, given_script, rewrite
from commandmod.world.protocols import Kind

_IN_PLACE = ("inplace", "inplace.awk")
_SUFFIXES = ("inplace::suffix", "INPLACE_SUFFIX")
_PLAIN_OPTIONS = ("field-separator", "assign", "file", "source", "include")
# Even in what we take for a string or pattern: awks disagree on where those start and end.
_HARD_TO_FOLLOW = r"\b(?:system|getline|ENVIRON|SYMTAB)\b|(?:\blength|\+\+|--)\s*/|\[[^\]\n]*/[^\n]*[>|]"
_REASONS = {"write": "redirects", "append": "redirects", "run": "runs commands", "other": "is not plain"}


def _awk(call: Call) -> Outcome:
    options = call.options
    code, operands = given_script(call, "source", "file", "exec"), call.operands
    if code is None:
        if not operands:
            return None
        code, *operands = operands
    tokens = _tokens(code)
    if not values.is_numbered(code):
        call.incomplete("the program of awk is not fully known")
    elif re.search(_HARD_TO_FOLLOW, values.show(code)) or any(
        values.prefix(word).startswith("/inet") for word in operands
    ):
        call.incomplete("the program of awk may reach beyond its files")
    paths = [word for word in operands if word and not _assignment(word)]
    settings = dict(filter(None, map(_assignment, [*options.values("assign"), *operands])))
    if (separator := options.value("field-separator")) is not None:
        settings["FS"] = values.UNKNOWN if "FS" in settings else separator
    plain = isinstance(code, str) and options.only(*_PLAIN_OPTIONS) and len(paths) == len(operands)
    program = _Program(call, tokens if plain else None, settings)
    if any(name in _IN_PLACE for name in options.values("include")) and paths:
        outcome = program.edit(paths)
    else:
        outcome = program.filter(paths) if _reads_input(tokens) else None
    return outcome if _follow_reaches(call, tokens) else None


def _follow_reaches(call: Call, tokens: list[Token] | None) -> bool:
    """Whether it does no more than read and print."""
    options = call.options
    found = [Reach("other")] if tokens is None else list(reaches(tokens))
    if not options.only(*_PLAIN_OPTIONS, "mode") or any(name not in _IN_PLACE for name in options.values("include")):
        found.append(Reach("other"))
    follow(call, found)
    if reason := next((_REASONS[reach.kind] for reach in found if reach.kind != "read"), None):
        call.opaque(f"its program {reason}")
    return reason is None


def _tokens(code: Value) -> list[Token] | None:
    """An unknown part of a program is taken for a value, not for code."""
    if not isinstance(code, str) and not markers.filled(code, "").strip():
        return None
    try:
        # Inside a string this is an escape that we don't read, so the string is unknown too.
        return tokenize(markers.filled(code, "\\_"))
    except GaveUp:
        return None


def _assignment(word: Value) -> tuple[str, Value] | None:
    name, equals, _ = values.prefix(word).partition("=")
    return (name, values.drop_prefix(word, len(name) + 1)) if equals and name.replace("::", "").isidentifier() else None


def _reads_input(tokens: list[Token] | None) -> bool:
    """False for a program that is one BEGIN block."""
    texts = [token.text for token in tokens or () if token.text != "\n"]
    alone = texts[:2] == ["BEGIN", "{"] and texts.count("{") == 1 and texts[-1] == "}"
    return not alone or "getline" in texts


class _Program:
    def __init__(self, call: Call, tokens: list[Token] | None, settings: dict[str, Value]) -> None:
        """`tokens` is None if it can't be evaluated."""
        self.call, self.tokens, self.settings = call, tokens, settings

    def _run(self, data: bytes, effort: Effort) -> bytes:
        from commandmod.languages.awk.evaluator import evaluate

        variables: dict[str, str] = {}
        for name, value in self.settings.items():
            if not isinstance(value, str) or (text := unescaped(value)) is None:
                raise GaveUp("a variable is not known")
            variables |= {} if name in _SUFFIXES else {name: text}
        if self.tokens is None:
            raise GaveUp("the program is not known")
        return values.encode(evaluate(self.tokens, variables, values.decode(data), effort))

    def _compiles(self) -> bool:
        return edited(self.call, content.EMPTY, self._run).read() is not None

    def filter(self, paths: list[Value]) -> Outcome:
        call = self.call
        outcome, sources = call.inputs(paths) if paths else (True, [call.stdin(partly=True)])
        if outcome is False:  # awks differ on whether they go on
            return None
        lines = [content.derive(_ended, source) for source in sources]
        call.out(edited(call, content.concatenate(*lines), self._run))
        return outcome if call.tested and self._compiles() else None

    def edit(self, paths: list[Value]) -> Outcome:
        call = self.call
        suffix = next((self.settings[name] for name in _SUFFIXES if name in self.settings), None)
        sure = self._compiles()  # if not, it may be refused, or exit before a later file
        counts = len(paths) > 1 and any(token.text == "NR" for token in self.tokens or ())
        outcomes: list[Outcome] = [sure or None]
        for path in paths:
            info, old = call.stat(path), call.read(path)
            if info.exists is False:
                return False
            if not info.sure or info.kind is Kind.FILE:
                new: Content = content.derive(lambda _: None, old) if counts else edited(call, old, self._run)
                backup = values.concat(path, suffix) if suffix else None
                outcomes.append(rewrite(call, path, new, backup=backup, optional=not sure))
        return values.all_succeed(outcomes)


def _ended(data: bytes) -> bytes:
    return data if data[-1:] in (b"", b"\n") else data + b"\n"


PROGRAMS = (
    Program(
        "awk gawk mawk nawk",
        "-F --field-separator=FS, -v --assign=VARIABLE, -f --file=READ, -e --source=PROGRAM, -E --exec=READ,"
        "-i --include=LIBRARY, -l --load=LIBRARY, -W=OPTION, -d --dump-variables[=FILE], -o --pretty-print[=FILE],"
        "-p --profile[=FILE], -D --debug[=FILE], --mode -b --characters-as-bytes -c --traditional -M --bignum "
        "-n --non-decimal-data -N --use-lc-numeric -O --optimize -P --posix -r --re-interval -S --sandbox -k --csv",
        "PROGRAM READ...",
        order="first",
        run=_awk,
        lenient=True,
        summary="Reads its files, and rewrites them with `-i inplace`. Exact output for programs that pick lines or "
        "fields, or substitute. Opaque if it redirects, pipes or calls `system`.",
    ),
)
