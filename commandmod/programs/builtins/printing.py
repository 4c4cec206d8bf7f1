"""echo and printf."""

from __future__ import annotations

import re
from collections.abc import Sequence

from commandmod.expansion.store import Store, is_exact
from commandmod.model import content, values
from commandmod.model.content import Content
from commandmod.model.values import Outcome, Partial, Value
from commandmod.programs.builtins.formats import Dialect, NotExact, render, unescape
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.shell.streams import Edge


def _echo(call: Call) -> Outcome:
    stream = call.state.stream(1)
    call.out("" if isinstance(stream, Edge) else _echoed(call))
    return stream is not Edge.CLOSED


def _echoed(call: Call) -> Value:
    option, words = call.state.scope.option, list(call.words)
    escapes, newline = option("xpg_echo"), "\n"
    while words and isinstance(first := words[0], str) and first[:1] == "-" and set("neE").issuperset(first[1:] or "-"):
        if option("dash") is not False and (first != "-n" or not newline):
            if option("dash") is None:
                return values.UNKNOWN
            break
        newline = "" if "n" in first else newline
        escapes = first.replace("n", "")[-1] == "e" if first.strip("-n") else escapes
        del words[0]
    return echo_line(words, newline, escapes, "dash" if option("dash") else "echo")


def echo_line(words: list[Value], newline: str, escapes: Outcome, dialect: Dialect) -> Value:
    if not is_exact(words):  # to whatever splits it into words again, these are still what they were
        return Partial(values.UNKNOWN.parts, words=tuple(map(values.single, words)) if escapes is False else None)
    text = values.join(" ", words)
    if escapes is False or (isinstance(text, str) and "\\" not in text):
        return values.concat(text, newline)
    if escapes is None or not isinstance(text, str):
        return values.UNKNOWN
    text, stopped = unescape(text, dialect)
    return text if stopped else text + newline


def _printf(call: Call) -> Outcome:
    if not call.operands or call.options.undeclared:
        call.out("")
        return False
    name = call.options.value("v")
    if name is None and isinstance(call.state.stream(1), Edge) and not call.tested:
        return None
    data, outcome = _printed(call, call.operands[0], call.operands[1:])
    store = Store(call.context, call.state)
    if isinstance(name, str):
        store.put(name, data.text())
    elif name is not None:
        store.forget_all()
    call.out(data if name is None else "")
    return outcome


def _printed(call: Call, template: Value, arguments: Sequence[Value]) -> tuple[Content, Outcome]:
    if not isinstance(template, str) or (call.state.scope.option("dash") is not False and "\\x" in template):
        return content.UNKNOWN_CONTENT, None
    if call.zsh and re.search(r"%[-+ #\d.]*[diuoxX]", template) and any(map(_looks_octal, arguments)):
        return content.UNKNOWN_CONTENT, None
    if not is_exact(arguments):
        separator = {"%s\\n": "\n", "%s\n": "\n", "%s\\0": "\0"}.get(template)
        return content.SomeOf(arguments, separator) if separator else content.UNKNOWN_CONTENT, None
    try:
        return content.of(render(template, arguments, call.context.spend)), True
    except NotExact:
        return content.UNKNOWN_CONTENT, None


def _looks_octal(word: Value) -> bool:
    """To zsh it is decimal."""
    return re.match(r"\s*[-+]?0\d", values.prefix(word)) is not None


PROGRAMS = (
    Program("echo", order="none", run=_echo, inert=True, summary="Exact output, as bash, dash or zsh prints it."),
    Program("printf", "-v=NAME", order="first", run=_printf, lenient=True, summary="Exact output, also with `-v`."),
)
