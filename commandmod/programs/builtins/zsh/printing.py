"""echo and print, which both read escapes unless they are told not to."""

from __future__ import annotations

import re

from commandmod.expansion.store import Store, is_exact
from commandmod.model import content, values
from commandmod.model.values import Outcome, Value
from commandmod.programs.builtins.printing import echo_line
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.shell.streams import Edge


def _echo(call: Call) -> Outcome:
    stream, words = call.state.stream(1), list(call.words)
    escapes, newline = values.negate(call.state.scope.option("bsdecho")), "\n"
    letters = ""
    while words and isinstance(first := words[0], str) and re.fullmatch("-[neE]*", first):
        letters += first
        del words[0]
        if first == "-":
            break
    if "e" in letters or "E" in letters:
        escapes = "e" in letters
    newline = "" if "n" in letters else newline
    call.out("" if isinstance(stream, Edge) else echo_line(words, newline, escapes, "zsh"))
    return True


def _print(call: Call) -> Outcome:
    options, words = call.options, call.operands
    words = words[1:] if words[:1] == ["-"] and options.separator is None else words
    text: Value = values.join("\n" if options.has("l") else " ", words)
    plain = is_exact(words) and (options.has("r") or (isinstance(text, str) and "\\" not in text))
    known = plain and options.only("r", "l", "n", "u", "v")
    if (name := options.value("v")) is not None:
        store = Store(call.context, call.state)
        if isinstance(name, str):
            store.put(name, values.UNKNOWN)
        else:
            store.forget_all()
        return call.finish(0)
    line = values.concat(text, "" if options.has("n") else "\n") if known else None
    descriptor = values.natural(options.value("u") or "1")
    if descriptor == 1:
        call.out(line)
    elif descriptor is not None:
        call.out("")
        call.state.write(call.state.stream(descriptor), content.of(line))
    return True if descriptor in (1, 2) else None


PROGRAMS = (
    Program("echo", order="none", run=_echo, inert=True),
    Program(
        "print",
        "-r, -l, -n, -N, -a, -c, -C=COLUMNS, -o, -O, -i, -f=FORMAT, -u=FD, -v=NAME, -P",
        order="first",
        run=_print,
        lenient=True,
        omits="P f",
    ),
)
